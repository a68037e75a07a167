"""The share of a known tree's resolved quartets, or of its rooted triples, that another lacks."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from math import comb

import numpy as np

# Of the fourteen known trees, these had no part in any choice or fit.
HELD_OUT = ("crossandean", "iecor", "saenkoromance", "sidwellbahnaric", "wichmannmixezoquean")


def shared_ancestors(paths: Sequence[Sequence[Hashable]]) -> np.ndarray:
    """Per pair of leaves, from the ancestors of each."""
    above = list(map(set, paths))
    return np.array([[len(one & other) for other in above] for one in above])


class Questions:
    """The groups of three or four leaves in which the known tree has a closest pair."""

    def __init__(self, shared: np.ndarray, size: int, most: int = 200_000) -> None:
        if comb(len(shared), size) <= most:
            groups = np.array(list(combinations(range(len(shared)), size)))
        else:
            groups = np.random.default_rng(1).integers(len(shared), size=(most, size))
            groups = groups[np.diff(np.sort(groups)).all(axis=1)]
        answers = _closest(shared, groups)
        self.groups, self.answers = groups[answers >= 0], answers[answers >= 0]

    def error(self, shared: np.ndarray) -> float:
        return float((_closest(shared, self.groups) != self.answers).mean())


def _closest(shared: np.ndarray, groups: np.ndarray) -> np.ndarray:
    a, b, c, *fourth = groups.T
    sums = np.array([shared[a, b], shared[a, c], shared[b, c]])
    if fourth:
        sums += shared[[c, b, a], fourth[0]]
    return np.where((sums == sums.max(axis=0)).sum(axis=0) == 1, sums.argmax(axis=0), -1)
