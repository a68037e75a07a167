"""The families' results, and the given forms, as one history of all sets."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...data import Alignments, Ragged
from ...data.ragged import offsets_of, spans
from ..subtrees import Doubts, History, Subtrees, empty_states
from .constraints import GivenForm
from .family import Settlement

_ROOM = 2**20  # between two columns, for the sounds that have none


def assemble(
    settlements: Sequence[Settlement],
    trees: Subtrees,
    alignments: Alignments,
    given: Sequence[GivenForm],
    nodes: int,
) -> tuple[History, Doubts]:
    """`trees` and `alignments` are those of all members, given forms included."""
    set_of_row = np.repeat(np.arange(len(alignments)), np.diff(trees.offsets))
    row_keys, words = set_of_row * nodes + trees.node, alignments.words
    # A place orders the columns of a set. Each cell is a row, a place, a sound and its doubts.
    member_place = alignments.columns.astype(np.int64) * _ROOM
    cells: list[tuple[np.ndarray, ...]] = []
    for settlement in settlements:
        columns, (states, _) = settlement.columns, settlement.descended
        at = spans(words.offsets[columns.members], columns.alignments.words.lengths)
        member_place[at] = columns.alignments.columns.astype(np.int64) * _ROOM
        own_sets = np.repeat(columns.sets, np.diff(columns.trees.offsets))
        row = row_keys.searchsorted(own_sets * nodes + columns.trees.node)[states.row_of_value]
        place = (np.arange(len(row)) - states.offsets[states.row_of_value]) * _ROOM
        cells.append((row, place, states.values, *settlement.doubts()))
        cells += _extras(settlement, row_keys, nodes)

    filled = np.zeros(len(row_keys), bool)
    for each in cells:
        filled[each[0]] = True
    reflexless = [form for form in given if not filled[trees.offsets[form.set_index]]]
    for form in sorted(reflexless, key=lambda form: -form.node):
        rows = row_keys.searchsorted(form.set_index * nodes + np.array([0, form.node + 1]))
        rows = np.arange(*rows)
        for row in rows[~filled[rows] | (trees.node[rows] == form.node)]:
            size, filled[row] = len(form.sounds), True
            cells.append(
                (
                    np.full(size, row),
                    np.arange(size) * _ROOM,
                    np.array(form.sounds),
                    np.ones(size),
                    np.zeros(size),
                    np.zeros(size),
                )
            )
    row, place, sound, *doubts = map(np.concatenate, zip(*cells))
    row = row.astype(np.int64)
    cells.clear()  # hundreds of megabytes in the largest families
    row, place, sound, *doubts = _with_missing_rows(
        trees, set_of_row, filled, (row, place, sound, *doubts)
    )

    order = np.lexsort((place[sound > 0], row[sound > 0]))
    spoken_row, spoken_place = row[sound > 0][order], place[sound > 0][order]
    for form in (form for form in given if form.member >= 0):
        first = spoken_row.searchsorted(row_keys.searchsorted(form.set_index * nodes + form.node))
        member_place[words.offsets[form.member] : words.offsets[form.member + 1]] = spoken_place[
            first : first + len(form.sounds)
        ]

    stride = _ROOM * 2**14
    member_set = alignments.set_index[words.row_of_value]
    keys = member_set * stride + member_place, set_of_row[row] * stride + place
    used = np.unique(np.append(keys[0], keys[1][place % _ROOM != 0]))
    widths = np.bincount((used + _ROOM) // stride, minlength=len(alignments)).astype(np.int32)
    starts = offsets_of(widths)
    columns = (used.searchsorted(keys[0]) - starts[member_set]).astype(np.int32)
    states = empty_states(trees, widths)
    at = states.offsets[row] + used.searchsorted(keys[1]) - starts[set_of_row[row]]
    found = Doubts(
        np.ones(len(states.values), "f4"),
        np.zeros_like(states.values),
        np.zeros(len(states.values), "f4"),
    )
    for values, own in zip((states.values, *found), (sound, *doubts)):
        values[at] = own
    _fill_empty_words(states, trees, set_of_row, found)
    projected = trees.projected.copy()
    for form in given:
        projected[
            row_keys.searchsorted(form.set_index * nodes + form.node) : trees.offsets[
                form.set_index + 1
            ]
        ] = False
    return History(
        trees._replace(projected=projected),
        Alignments(alignments.offsets, words, columns, widths),
        states,
    ), found


def _extras(
    settlement: Settlement, row_keys: np.ndarray, nodes: int
) -> Iterator[tuple[np.ndarray, ...]]:
    """Sounds that all reflexes have lost. The nodes above have them too, unless they are given."""
    columns, tree, found = settlement.columns, settlement.columns.tree, []
    for number, (node, ancestor) in enumerate(settlement.ancestors.items()):
        above = [each for each in range(node) if tree.end[each] > node]
        above = above[
            len(above)
            * any(
                settlement.ancestors[each].known for each in above if each in settlement.ancestors
            ) :
        ]
        for (column, follows), sounds in ancestor.extras.items():
            own, sure = columns.set_of[column], 1.0 if ancestor.fixed[column] else 0.6
            first = (column - columns.offsets[own]) * _ROOM + (2 * follows - 1) * 1024 * (
                number + 1
            )
            keys = columns.sets[own] * nodes + np.array([node, *above])
            rows = row_keys.searchsorted(keys)
            if rows[0] < len(row_keys) and row_keys[rows[0]] == keys[0]:
                found += [
                    (row, first + at, sound, sure, 0, 1 - sure)
                    for row in rows
                    for at, sound in enumerate(sounds)
                ]
    if found:
        yield tuple(map(np.array, zip(*found)))


def _with_missing_rows(
    trees: Subtrees, set_of_row: np.ndarray, filled: np.ndarray, cells: tuple
) -> tuple:
    """A node that only a given form below it reaches has no evidence, and repeats its parent."""
    for row in np.flatnonzero(~filled):
        own = cells[0] == trees.offsets[set_of_row[row]] + trees.parent[row]
        cells = tuple(
            np.append(each, np.full(own.sum(), row) if each is cells[0] else each[own])
            for each in cells
        )
    return cells


def _fill_empty_words(
    states: Ragged, trees: Subtrees, set_of_row: np.ndarray, doubts: Doubts
) -> None:
    lengths = np.bincount(states.row_of_value, states.values > 0, len(states))
    for row in np.flatnonzero(lengths == 0).tolist():
        states[row][:] = states[trees.offsets[set_of_row[row]] + trees.parent[row]]
        doubts.chance[states.offsets[row] : states.offsets[row + 1]] = 0.3
