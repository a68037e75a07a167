"""One unrooted tree for a family, from many trees over resampled concepts.

Neighbours are joined by the mean number of branches between them, so that no single close call
decides the shape.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import CognateSets, Wordlist
from .distances import Kinship
from .joining import Edges, join, oriented
from .resampling import resampled_distances

_MOST_RESAMPLED = 400  # languages of one family
_MOST_TREES, _FEWEST_TREES, _LEAVES_IN_ALL = 100, 20, 5_000


@dataclass(frozen=True, eq=False)
class Unrooted:
    """A branch has the number of its lower node, as seen from leaf 0. So there is no branch 0."""

    languages: Sequence[int]  # of the first nodes, which are the leaves
    edges: Edges
    support: np.ndarray  # per branch: the share of resampled trees that have it, or NaN

    @cached_property
    def orientation(self) -> tuple[list[int], dict[int, int]]:
        return oriented(self.edges)


def leaves_below(edges: Edges, leaves: np.ndarray) -> np.ndarray:
    """Shape (branches, leaves): which of them a branch parts from leaf 0."""
    order, parent = oriented(edges)
    below = np.arange(len(edges))[:, None] == leaves
    for node in reversed(order[1:]):
        below[parent[node]] |= below[node]
    return below


def consensus(
    wordlist: Wordlist, sets: CognateSets, languages: Sequence[int], kinship: Kinship, seed: int
) -> Unrooted:
    """Of three or more languages. A very large family gets one tree by its `kinship` instead."""
    size = len(languages)
    if size > _MOST_RESAMPLED:
        edges = join(kinship.distance[np.ix_(languages, languages)])
        return Unrooted(languages, edges, np.full(len(edges), np.nan))
    count = int(np.clip(_LEAVES_IN_ALL // size, _FEWEST_TREES, _MOST_TREES))
    distances = resampled_distances(wordlist, sets, languages, count, seed)
    distance, leaves = next(distances), np.arange(size)
    apart, seen = np.zeros((size, size)), Counter[bytes]()
    for resampled in distances:
        # A branch without length only records how a tie was broken.
        edges = join(resampled)
        below, parent = leaves_below(edges, leaves), oriented(edges)[1]
        real = below[[node for node in range(1, len(edges)) if edges[node][parent[node]] > 1e-6]]
        seen.update(map(np.ndarray.tobytes, real))
        apart += real.T.astype(np.float32) @ ~real
    edges = join(distance, (apart + apart.T) / count)
    support = np.array([seen[row.tobytes()] / count for row in leaves_below(edges, leaves)])
    support[[*leaves, *edges[0]]] = np.nan  # every tree has the branches of the leaves
    return Unrooted(languages, edges, support)
