"""For each cognate set, the part of the tree that leads to its members."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..data import Alignments, Ragged, Tree
from ..data.ragged import offsets_of


class Subtrees(NamedTuple):
    """The inner nodes of set `s` are `offsets[s]:offsets[s + 1]`, each after its parent.

    `parent` and `above` count from the set's first node. A set with one language has no nodes.
    """

    offsets: np.ndarray
    node: np.ndarray  # per inner node: its index in the tree
    parent: np.ndarray  # per inner node; -1 for the top
    projected: np.ndarray  # per inner node: it lies above the common ancestor of the members
    leaf: np.ndarray  # per member: the tree node of its language
    above: np.ndarray  # per member: the inner node that it hangs from
    given: np.ndarray  # per member: it is the form of that very node, a known ancestor
    weight: np.ndarray  # per member: the members of one language share a weight of 1


def subtrees(tree: Tree, offsets: np.ndarray, leaf: np.ndarray, to_root: bool = False) -> Subtrees:
    """Each set from its common ancestor down, or from the family's root where `to_root`."""
    count, size = len(offsets) - 1, len(tree)
    member_set = np.repeat(np.arange(count), np.diff(offsets))
    first, last = (f.reduceat(leaf, offsets[:-1]) for f in (np.minimum, np.maximum))
    given = ~tree.is_leaf[leaf]
    holder = np.where(given, leaf, tree.parent[leaf])

    levels = [np.unique((member_set * size + holder)[holder >= 0])]
    while len(levels[-1]):
        sets, nodes = np.divmod(levels[-1], size)
        levels.append(np.unique((sets * size + tree.parent[nodes])[tree.parent[nodes] >= 0]))
    keys = np.unique(np.concatenate(levels))
    sets, nodes = np.divmod(keys, size)
    covers = (nodes <= first[sets]) & (tree.end[nodes] > last[sets])
    has_lower_cover = np.append(covers[1:] & (sets[1:] == sets[:-1]), False)
    projected = covers & (has_lower_cover | ((first == last) & tree.is_leaf[first])[sets])
    keep = ~projected | to_root
    keys, sets, nodes = keys[keep], sets[keep], nodes[keep]

    starts = offsets_of(np.bincount(sets, minlength=count))
    parent = np.searchsorted(keys, sets * size + tree.parent[nodes]) - starts[sets]
    parent[starts[:-1][np.diff(starts) > 0]] = -1
    above = np.searchsorted(keys, member_set * size + holder) - starts[member_set]
    _, language, sizes = np.unique(
        member_set * size + leaf, return_inverse=True, return_counts=True
    )
    return Subtrees(
        starts,
        nodes.astype(np.int32),
        parent.astype(np.int32),
        projected[keep],
        leaf.astype(np.int32),
        above.astype(np.int32),
        given,
        1 / sizes[language],
    )


class Rows(NamedTuple):
    """`Alignments` as kernels take them."""

    offsets: np.ndarray
    starts: np.ndarray
    sounds: np.ndarray
    columns: np.ndarray
    widths: np.ndarray

    @classmethod
    def of(cls, alignments: Alignments) -> Rows:
        words = alignments.words
        cells = (
            each.astype(np.int32) for each in (words.values, alignments.columns, alignments.widths)
        )
        return cls(alignments.offsets, words.offsets, *cells)


class Doubts(NamedTuple):
    """Per value of a history's states."""

    chance: np.ndarray  # that the chosen state is right
    rival: np.ndarray  # the next-best state
    rival_chance: np.ndarray


@dataclass(frozen=True, eq=False)
class History:
    """What a method has reconstructed."""

    subtrees: Subtrees
    alignments: Alignments
    states: Ragged  # per inner node: a sound or the gap in each column of its set

    @property
    def set_index(self) -> np.ndarray:
        """Per inner node: its cognate set."""
        return np.repeat(np.arange(len(self.alignments)), np.diff(self.subtrees.offsets))


def empty_states(trees: Subtrees, widths: np.ndarray) -> Ragged:
    offsets = offsets_of(np.repeat(widths, np.diff(trees.offsets)))
    return Ragged(np.zeros(offsets[-1], np.int32), offsets)


def balanced_ranges(
    trees: Subtrees, rows: Rows | Alignments, cells: int = 100_000
) -> list[tuple[int, int]]:
    """Runs of sets with about equal work, the same for any number of threads."""
    work = np.cumsum((np.diff(trees.offsets) + np.diff(rows.offsets)) * rows.widths)
    cuts = [0, *(np.flatnonzero(np.diff(work // cells)) + 1).tolist(), len(work)]
    return list(pairwise(cuts))
