"""The aligned reflexes below one node, as columns of cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data import Alignments, Tree
from ...data.ragged import offsets_of, spans
from ..subtrees import Subtrees, subtrees


def tally(keys: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Per item: the weight of all that have its key."""
    if keys.max(initial=0) > 8 * len(keys) + 100_000:
        keys = np.unique(keys, return_inverse=True)[1]
    return np.bincount(keys, weights).astype(np.result_type(weights, np.float32))[keys]


def rate(
    keys: np.ndarray, hits: np.ndarray, trials: np.ndarray, prior: np.ndarray | float, weight: float
) -> np.ndarray:
    """Per item: hits per trial among the others with its key, drawn towards `prior`."""
    return (tally(keys, hits) - hits + weight * prior) / (tally(keys, trials) - trials + weight)


def nearest_marked(marked: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per place: the last marked one before it in its group, and the next one; -1 for none."""
    places, count = np.arange(len(marked), dtype=np.int32), len(marked)
    last = np.append(-1, np.maximum.accumulate(np.where(marked, places, -1)))[:-1]
    ahead = np.append(np.minimum.accumulate(np.where(marked, places, count)[::-1])[-2::-1], count)
    padded, ahead = np.append(group, -1), ahead[:count]
    return np.where(padded[last] == group, last, -1), np.where(padded[ahead] == group, ahead, -1)


def sums_around(values: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per place: the sum of the values before it in its row, and of those after it."""
    total, lengths = np.append(0, np.cumsum(values, dtype=float)), np.diff(offsets)
    before = total[:-1] - np.repeat(total[offsets[:-1]], lengths)
    return before, np.repeat(total[offsets[1:]], lengths) - total[1:]


@dataclass(frozen=True, eq=False)
class Columns:
    """Columns are numbered through all sets. Cells run member by member, gaps included."""

    tree: Tree
    alignments: Alignments
    leaf: np.ndarray  # per member: the node of its language
    morpheme: np.ndarray  # per sound of the members: which morpheme of its word it is in
    sets: np.ndarray  # per set: its index among those of all families
    members: np.ndarray  # per member: likewise

    @classmethod
    def of(
        cls,
        tree: Tree,
        alignments: Alignments,
        leaf: np.ndarray,
        morpheme: np.ndarray,
        members: np.ndarray,
    ) -> Columns:
        """Of some `members` alone, without the columns in which they have no sound."""
        sets, sizes = np.unique(alignments.set_index[members], return_counts=True)
        words = alignments.words.take(members)
        at = spans(alignments.words.offsets[members], words.lengths)
        own = Alignments.compact(offsets_of(sizes), words, alignments.columns[at])
        return cls(tree, own, leaf[members], morpheme[at], sets, members)

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def offsets(self) -> np.ndarray:
        """Per set: its first column."""
        return offsets_of(self.alignments.widths)

    @cached_property
    def set_of(self) -> np.ndarray:
        """Per column."""
        return np.repeat(np.arange(len(self.alignments)), self.alignments.widths)

    @cached_property
    def trees(self) -> Subtrees:
        return subtrees(self.tree, self.alignments.offsets, self.leaf, to_root=True)

    @cached_property
    def leaves(self) -> np.ndarray:
        """The node of each language. Languages are numbered in this order."""
        return np.unique(self.leaf)

    @cached_property
    def member_language(self) -> np.ndarray:
        return np.searchsorted(self.leaves, self.leaf)

    @cached_property
    def cell_offsets(self) -> np.ndarray:
        """Per member: its first cell."""
        return offsets_of(self.alignments.widths[self.alignments.set_index])

    @cached_property
    def member(self) -> np.ndarray:
        """Per cell, as are `column`, `language` and `sound`."""
        return np.repeat(np.arange(len(self.leaf), dtype=np.int32), np.diff(self.cell_offsets))

    @cached_property
    def column(self) -> np.ndarray:
        first = self.offsets[self.alignments.set_index]
        return spans(first, np.diff(self.cell_offsets)).astype(np.int32)

    @cached_property
    def language(self) -> np.ndarray:
        return self.member_language.astype(np.int32)[self.member]

    @cached_property
    def sound(self) -> np.ndarray:
        return self.alignments.rows(np.arange(len(self.leaf))).values

    @cached_property
    def ends_morpheme(self) -> np.ndarray:
        """Per sound of the members: another morpheme of the word follows."""
        inside = np.diff(self.alignments.words.row_of_value, append=-1) == 0
        return inside & (np.diff(self.morpheme, append=0) != 0)

    @cached_property
    def by_language(self) -> np.ndarray:
        """Per member: its share of its set, if each language has one vote."""
        return self.shares(self.trees.weight)

    @cached_property
    def by_branch(self) -> np.ndarray:
        """Per member: its share of its set, if each node divides its vote among its daughters."""
        trees = self.trees
        first = np.repeat(trees.offsets[:-1], np.diff(trees.offsets))
        holder, parent = (
            trees.offsets[self.alignments.set_index] + trees.above,
            trees.parent + first,
        )
        daughters = np.bincount(holder, trees.weight, len(first))
        daughters += np.bincount(parent[trees.parent >= 0], minlength=len(first))
        vote, depth = 1 / daughters, self.tree.depth[trees.node]
        order = np.argsort(depth, kind="stable")
        for level in np.split(order, np.flatnonzero(np.diff(depth[order])) + 1)[1:]:
            vote[level] *= vote[parent[level]]
        return vote[holder] * trees.weight

    @cached_property
    def vote(self) -> np.ndarray:
        """Per member: between the two, as neither languages nor branches are independent."""
        return self.shares(np.sqrt(self.by_language * self.by_branch))

    @cached_property
    def language_vote(self) -> np.ndarray:
        """Per language: its `vote` in a set that all languages have."""
        parent = self.tree.parent
        daughters, share = np.bincount(parent + 1)[parent + 1], np.ones(len(self.leaves))
        node = self.leaves
        while (parent[node] >= 0).any():
            share /= np.where(parent[node] >= 0, daughters[node], 1)
            node = np.where(parent[node] >= 0, parent[node], node)
        return np.sqrt(share) / np.sqrt(share).sum()

    @cached_property
    def witnesses(self) -> np.ndarray:
        """Per column: the number of languages in its set."""
        return np.bincount(self.alignments.set_index, self.trees.weight)[self.set_of]

    def shares(self, weights: np.ndarray) -> np.ndarray:
        """Weights of members, scaled to a sum of 1 in each set."""
        return weights / tally(self.alignments.set_index, weights)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Per column: the sum over its cells."""
        return np.bincount(self.column, values, len(self))
