"""The nodes between the root and the languages.

A law happens once, so each pattern gets one regular history. A column then follows that of its
pattern, unless the reflexes show that a whole subgroup has gone another way in this word.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...data import Ragged
from ...jit import kernel, lean_kernel, parallel_map
from ...sounds import GAP
from ...trees.sankoff import pass_down, pass_up
from ..subtrees import Subtrees, balanced_ranges, empty_states
from .patterns import one_hot
from .survey import Survey, largest
from .tones import stray_tones

FREE = -1
_OUTCOMES = 10  # the states tried for a pattern
_REVERSAL, _RETURN = 2.0, 5.0  # times the cost of another change
_SHARED = 0.3  # more for an irregular change above one language, so that one word is not enough
_APART = 0.1  # the share of languages that must tell two sounds apart to disprove their merger
_MOVED_ON = 0.25  # what such a language counts if its reflex is less like the older sound
_NEVER = 1e4


@dataclass(frozen=True, eq=False)
class InnerNodes:
    survey: Survey
    pinned: Mapping[int, np.ndarray]  # by node, the root first: a state per column, or FREE

    @cached_property
    def _groups(self) -> tuple[np.ndarray, np.ndarray]:
        """Per group: its pattern and its pinned states. Per column: its group."""
        group = self.survey.patterns.of_column
        for labels in self.pinned.values():
            _, first, group = np.unique(group * (labels.max() + 2) + labels + 1, True, True)
        return np.column_stack([labels[first] for labels in self.pinned.values()]).astype(
            np.int64
        ), group

    @cached_property
    def _main(self) -> dict[int, int]:
        """By sound of the root: its largest group, if that recurs."""
        (pins, group), coverage = self._groups, self.survey.patterns.coverage
        sizes = np.bincount(group, coverage)
        order = np.argsort(sizes, kind="stable").tolist()
        return {int(pins[each, 0]): each for each in order if pins[each, 0] and sizes[each] >= 2}

    @cached_property
    def regular(self) -> np.ndarray:
        """Shape (groups, nodes from the root on): the regular state."""
        survey, (pins, group), root = self.survey, self._groups, next(iter(self.pinned))
        tree, reflexes, size = survey.columns.tree, survey.reflexes, len(survey.phonetics.inventory)
        counts = sparse.csr_array(one_hot(group, survey.patterns.coverage).T @ reflexes.matrix)
        votes = (
            counts @ one_hot(reflexes.sound, survey.columns.language_vote[reflexes.language], size)
        ).toarray()
        options = np.hstack([pins.clip(0), largest(votes, min(_OUTCOMES, size))]).astype(np.int32)
        leaf = survey.columns.leaves[reflexes.language[counts.indices]] - root
        seen = (
            counts.indptr.astype(np.int64),
            leaf.astype(np.int64),
            reflexes.sound[counts.indices],
            counts.data.astype(float),
        )
        parent = (tree.parent[root : tree.end[root]] - root).clip(-1).astype(np.int32)
        states = np.empty((len(pins), len(parent)), np.int32)
        pinned, costs = (np.array(list(self.pinned)) - root, pins), survey.directed_costs
        becomes = np.full((size, len(parent)), FREE, np.int32)
        _regular_histories(parent, seen, pinned, options, costs, becomes, states)
        # Where a language has a law already, a second source for the same reflex costs nothing.
        is_leaf, first = tree.is_leaf[root : tree.end[root]], states.copy()
        for label, main in self._main.items():
            becomes[label] = np.where(is_leaf & (first[main, parent] == label), first[main], FREE)
        _regular_histories(parent, seen, pinned, options, costs, becomes, states)
        owner = np.repeat(np.arange(len(pins)), np.diff(counts.indptr))
        states[owner, leaf] = first[owner, leaf]
        attested = np.zeros(states.shape, bool)
        sure = (counts.data >= 1.5) & (states[owner, leaf] == seen[2])
        attested[owner[sure], leaf[sure]] = True
        self._undo_mergers(states, attested, parent, tree.end[root : tree.end[root]] - root)
        return states

    def _undo_mergers(
        self, states: np.ndarray, attested: np.ndarray, parent: np.ndarray, end: np.ndarray
    ) -> None:
        """Two sounds cannot have merged above languages that keep them apart."""
        (pins, group), nodes = self._groups, np.arange(len(parent))
        sizes = np.bincount(group, self.survey.patterns.coverage)
        distance = self.survey.phonetics.distance
        free = (end > nodes + 1) & ~np.isin(
            nodes, np.array(list(self.pinned)) - next(iter(self.pinned))
        )
        for own in np.flatnonzero((sizes >= 3) & (pins[:, 0] > 0)):
            row, merged = states[own], np.zeros(len(parent), bool)
            for sound in np.unique(row[free & (row != pins[own, 0])]).tolist():
                if (other := self._main.get(sound)) is not None:
                    both, kin = attested[own] & attested[other], pins[:, 0] == sound
                    # A later law may have split the merged sound, by its surroundings.
                    alike = ((states[kin] == row) & attested[kin]).any(axis=0)
                    retained = distance[pins[own, 0], row] <= distance[sound, row]
                    weight = (both & ~alike) * np.where(retained, 1, _MOVED_ON)
                    surplus = np.append(0, np.cumsum(weight - _APART * both))
                    disproved = surplus[end] - surplus[nodes] > 1e-6
                    merged |= (row == sound) & (states[other] == sound) & disproved
            for node in np.flatnonzero(merged & free):
                row[node] = row[parent[node]]

    def states(self) -> tuple[Ragged, np.ndarray]:
        """Per inner node of the sets, as in a history. Also, the share of the reflexes below that
        have each state, with one more word counted that has not.
        """
        survey, columns = self.survey, self.survey.columns
        states = empty_states(columns.trees, columns.alignments.widths)
        support = np.zeros(len(states.values), np.float32)
        root, pinned = next(iter(self.pinned)), np.zeros(len(columns.tree), bool)
        pinned[list(self.pinned)] = True
        cells = columns.alignments.offsets, columns.cell_offsets, columns.sound, columns.offsets
        regular = self.regular, self._groups[1], root, pinned
        costs = 0.4 + 0.6 * survey.phonetics.distance.astype(float) ** 0.5
        costs[1:, GAP], costs[GAP] = 0.9, 1.1
        np.fill_diagonal(costs, 0)
        irregular = np.ascontiguousarray(survey.top), (survey.share > 0).sum(axis=1)

        def settle(span: tuple[int, int]) -> None:
            _settle(
                span,
                columns.trees,
                cells,
                regular,
                irregular,
                costs,
                (states.values, states.offsets, support),
            )

        parallel_map(settle, balanced_ranges(columns.trees, columns.alignments))
        set_of_row = np.repeat(np.arange(len(columns.sets)), np.diff(columns.trees.offsets))
        row, cell = stray_tones(survey, states, set_of_row)
        stray = cell[~pinned[columns.trees.node[row]]]
        states.values[stray], support[stray] = GAP, 0
        return states, support


@lean_kernel
def _cost(costs: np.ndarray, old: int, new: int, label: int) -> float:
    """What the root had seldom comes back, and hardly ever once it is lost."""
    if label and not old:
        return costs[old, new] * _RETURN
    return costs[old, new] * (_REVERSAL if new == label else 1.0)


@kernel
def _regular_histories(
    parent: np.ndarray,
    seen: tuple,
    pinned: tuple,
    options: np.ndarray,
    costs: np.ndarray,
    becomes: np.ndarray,
    states: np.ndarray,
) -> None:
    starts, leaf, sound, count = seen
    (nodes, pins), size = pinned, options.shape[1]
    below, step = np.empty((len(parent), size)), np.empty((size, size))
    fixed = np.zeros(len(parent), np.bool_)
    for group in range(len(options)):
        below[:], own = 0, options[group]
        for source in range(size):
            for target in range(size):
                step[target, source] = _cost(costs, own[source], own[target], own[0])
            for at in range(starts[group], starts[group + 1]):
                lawful = own[source] != own[0] and becomes[own[source], leaf[at]] == sound[at]
                if own[source] != sound[at]:
                    below[leaf[at], source] += 0.01 if lawful else 1.5 * count[at]
            for at in range(len(nodes)):
                if pins[group, at] != FREE and pins[group, at] != own[source]:
                    below[nodes[at], source] += _NEVER
        pass_up(parent, below, step, fixed)
        chosen = pass_down(parent, below, step, fixed, np.zeros(size))
        for node in range(len(parent)):
            states[group, node] = own[chosen[node]]


@kernel
def _settle(
    span: tuple,
    trees: Subtrees,
    cells: tuple,
    regular: tuple,
    irregular: tuple,
    costs: np.ndarray,
    found: tuple,
) -> None:
    """State 0 is to be regular, whatever sound that is at a node."""
    members, starts, sounds, columns = cells
    usual, group, root, pinned = regular
    values, offsets, support = found
    attested, counts = irregular
    for index in range(span[0], span[1]):
        first, last = trees.offsets[index], trees.offsets[index + 1]
        parent, nodes = trees.parent[first:last], trees.node[first:last]
        fixed = np.zeros(last - first, np.bool_)
        for column in range(columns[index], columns[index + 1]):
            expected, others, size = usual[group[column]], attested[column], 1 + counts[column]
            below, votes = np.empty((last - first, size)), np.empty((last - first, size))
            step = np.zeros((size, size))
            place, label = column - columns[index], expected[0]
            for state in range(size):
                for node in range(last - first):
                    below[node, state] = _NEVER * (state > 0 and pinned[nodes[node]])
                    votes[node, state] = 0
            for state in range(1, size):
                own = others[state - 1]
                step[state, 0] = _SHARED + max(costs[label, own], 2 * _SHARED)
                step[0, state] = 1.5 * (_RETURN if label and not own else 1)
                for target in range(1, size):
                    step[target, state] = _cost(costs, own, others[target - 1], label)
            for member in range(members[index], members[index + 1]):
                sound, above = sounds[starts[member] + place], trees.above[member]
                older, lawful = expected[nodes[above] - root], expected[trees.leaf[member] - root]
                weight = trees.weight[member]
                votes[above, 0] += weight
                if sound != lawful:
                    below[above, 0] += weight * min(
                        _cost(costs, older, sound, label) + 0.5, _cost(costs, lawful, sound, label)
                    )
                for state in range(1, size):
                    own = others[state - 1]
                    if own != older or sound != lawful:
                        below[above, state] += weight * _cost(costs, own, sound, label)
                    votes[above, state] += weight * (own == sound)
            pass_up(parent, below, step, fixed)
            chosen = pass_down(parent, below, step, fixed, np.zeros(size))
            for node in range(last - first - 1, -1, -1):
                at, state = offsets[first + node] + place, chosen[node]
                values[at] = others[state - 1] if state else expected[nodes[node] - root]
                for state in range(size):
                    if state and others[state - 1] == values[at]:
                        support[at] = max(support[at], votes[node, state] / (votes[node, 0] + 1))
                    if node:
                        votes[parent[node], state] += votes[node, state]
