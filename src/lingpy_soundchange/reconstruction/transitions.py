"""Counts of sound changes, in reconstructed histories (Rubehn 3.1.2) and in experts' sets."""

import numpy as np

from ..data import Alignments
from .branches import branches_of
from .subtrees import History, Subtrees

_DAMPING_FROM = 5.0
_BRANCH_WEIGHTS = (0.25, 4.0)
_FULL_EVIDENCE = 5.0  # cognate sets


def count_transitions(
    history: History, size: int, *, weigh_branches: bool = True, screen: bool = True
) -> np.ndarray:
    """Shape (size, size), from source to target. Gap to gap counts the places without insertion.

    `weigh_branches` counts a change for more on a conservative branch, and keeps a branch with
    many words from drowning the others. `screen` leaves out what cannot show a sound change or
    its direction: runs of gained or lost sounds, and the two branches below a bare root.
    """
    cells, trees = branches_of(history), history.subtrees
    daughters = np.bincount(cells.upper, cells.weight, len(trees.node))
    # A node with one daughter only repeats its parent, so the branch above it shows nothing.
    telling = (cells.lower < 0) | (daughters[cells.lower] > 1.5)
    if screen:
        telling &= (trees.parent[cells.upper] >= 0) | (daughters[cells.upper] > 2.5)
    keep = telling[cells.branch] & ~(screen & cells.in_run)
    branch, weight = cells.node[cells.branch[keep]], cells.weight[cells.branch[keep]]
    source, target = cells.source[keep], cells.target[keep]
    places = weight * (source > 0)
    if weigh_branches and len(branch):
        changed = source != target
        usual = max((weight * changed).sum(), 1) / weight.sum()
        rate = (np.bincount(branch, weight * changed) + 50 * usual) / (
            np.bincount(branch, weight) + 50
        )
        _, row = np.unique(branch * size + source, return_inverse=True)
        words = np.bincount(row, weight)[row]
        words = np.where(source > 0, words, np.bincount(branch, places)[branch] / 20)
        weight = weight / np.sqrt(1 + words / _DAMPING_FROM)
        places = weight * (source > 0)
        weight = np.where(changed, weight * np.clip(usual / rate[branch], *_BRANCH_WEIGHTS), weight)
    counts = np.bincount(source * size + target, weight, size * size).reshape(size, size)
    counts = counts.astype(np.float64)
    counts[0, 0] = places.sum()
    return counts


def expert_changes(trees: Subtrees, alignments: Alignments, size: int) -> np.ndarray:
    """Shape (size, size): how well each change from a given proto-sound to a reflex is attested.

    A change counts about once per dataset, and less where few of the reflexes show it.
    """
    counts = np.zeros((size, size))
    for index in range(len(alignments)):
        members = slice(*alignments.offsets[index : index + 2])
        given, matrix = trees.given[members], alignments.matrix(index)
        if given.any() and not given.all():
            old, new = np.broadcast_arrays(matrix[given][0], matrix[~given])
            indel = np.pad((old == 0) != (new == 0), ((0, 0), (1, 1)))
            alone = ~(indel[:, 1:-1] & (indel[:, :-2] | indel[:, 2:]))  # runs are morphology
            np.add.at(counts, (old[alone], new[alone]), 1 / len(new))
    counts[0, 0] = counts.sum() / 20
    share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    attested = share * np.minimum(counts / _FULL_EVIDENCE, 1)
    np.fill_diagonal(attested, 0)
    return attested
