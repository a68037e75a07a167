"""A history as a list of what each branch did in each column."""

from dataclasses import dataclass

import numpy as np

from ..data.ragged import offsets_of
from .subtrees import History


@dataclass(frozen=True, eq=False)
class Branches:
    """The branches of all sets, and their cells in order. Cells with two gaps are left out."""

    upper: np.ndarray  # per branch: the inner node above it, counted over all sets
    lower: np.ndarray  # per branch: the inner node below it, or -1 where that is a member
    member: np.ndarray  # per branch: that member, or -1
    node: np.ndarray  # per branch: the tree node below it
    weight: np.ndarray  # per branch
    branch: np.ndarray  # per cell
    place: np.ndarray  # per cell: where its source stands in the history's states
    source: np.ndarray
    target: np.ndarray

    @property
    def in_run(self) -> np.ndarray:
        """Per cell: one of several neighbouring gains or losses, as morphology makes them."""
        indel = (self.source == 0) | (self.target == 0)
        run = indel[1:] & indel[:-1] & (self.branch[1:] == self.branch[:-1])
        return (np.append(run, False) | np.append(False, run))[: len(indel)]


def branches_of(history: History) -> Branches:
    """Only branches below the common ancestor of a set's members show anything."""
    trees, alignments, states = history.subtrees, history.alignments, history.states
    member_set = alignments.set_index
    members = np.flatnonzero((np.diff(trees.offsets) > 0)[member_set] & ~trees.given)
    holders = trees.offsets[member_set[members]] + trees.above[members]
    inner = np.flatnonzero(trees.parent >= 0)
    parents = trees.offsets[history.set_index[inner]] + trees.parent[inner]
    members, inner = members[~trees.projected[holders]], inner[~trees.projected[parents]]
    upper = np.append(parents, holders)
    upper = upper[~trees.projected[upper]]

    starts = offsets_of(states.lengths[upper])
    target = np.append(states.take(inner).values, alignments.rows(members).values)
    source = states.take(upper).values
    cells = np.flatnonzero(source | target)
    branch = np.searchsorted(starts, cells, "right") - 1
    return Branches(
        upper,
        np.append(inner, np.full(len(members), -1)),
        np.append(np.full(len(inner), -1), members),
        np.append(trees.node[inner], trees.leaf[members]).astype(np.int64),
        np.append(np.ones(len(inner)), trees.weight[members]),
        branch,
        cells + (states.offsets[upper] - starts[:-1])[branch],
        source[cells].astype(np.int64),
        target[cells].astype(np.int64),
    )
