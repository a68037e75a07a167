"""The E-step: words at every node of every set, and the changes that they imply."""

from dataclasses import dataclass

import numpy as np

from ...data import Alignments, Ragged
from ...jit import kernel, parallel_map
from ..parsimony import fill_empty
from ..subtrees import Doubts, History, Rows, Subtrees, balanced_ranges, empty_states
from .changes import Changes
from .lattice import build_lattice
from .parameters import Parameters
from .propagation import DRAWS, Tally, propagate
from .realignment import SPACING, realign


@dataclass(frozen=True, eq=False)
class Expectation:
    history: History
    doubts: Doubts
    changes: Changes
    realigned: Alignments


def expect(
    trees: Subtrees,
    alignments: Alignments,
    cues: np.ndarray,
    parameters: Parameters,
    moving: np.ndarray,
    offset: float,
    *,
    final: bool,
) -> Expectation:
    """Members where `moving` is true are aligned anew. `offset` in [0, 1) seeds the counting.

    A `final` pass takes one sweep more.
    """
    rows = Rows.of(alignments)
    states: Ragged = empty_states(trees, rows.widths)
    size = len(states.values)
    doubts = Doubts(
        np.zeros(size, np.float32), np.zeros(size, np.int32), np.zeros(size, np.float32)
    )
    columns = (rows.columns + 1) * SPACING
    work = np.append(0, np.cumsum((np.diff(trees.offsets) + np.diff(rows.offsets)) * rows.widths))

    def run(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        room = (DRAWS + 1) * (work[span[1]] - work[span[0]])
        tally = Tally(
            np.empty(room, np.int64), np.empty(room), np.zeros(1, np.int64), np.array([offset])
        )
        _expect(
            *span,
            trees,
            rows,
            cues,
            parameters,
            moving,
            states.values,
            states.offsets,
            doubts,
            columns,
            tally,
            3 if final else 2,
        )
        return tally.keys[: tally.used[0]].copy(), tally.counts[: tally.used[0]].copy()

    keys, draws = map(np.concatenate, zip(*parallel_map(run, balanced_ranges(trees, rows, 20_000))))
    realigned = (
        Alignments.compact(alignments.offsets, alignments.words, columns)
        if moving.any()
        else alignments
    )
    changes = Changes.from_keys(keys, draws, len(parameters.kinds))
    return Expectation(History(trees, alignments, states), doubts, changes, realigned)


@kernel
def _expect(
    start: int,
    stop: int,
    trees: Subtrees,
    rows: Rows,
    cues: np.ndarray,
    parameters: Parameters,
    moving: np.ndarray,
    states: np.ndarray,
    state_offsets: np.ndarray,
    doubts: Doubts,
    columns: np.ndarray,
    tally: Tally,
    sweeps: int,
) -> None:
    for index in range(start, stop):
        top, first = trees.offsets[index], rows.offsets[index]
        if trees.offsets[index + 1] == top:
            continue
        lattice = build_lattice(index, trees, rows, cues, parameters.plausibility)
        parent, inner, words = lattice.parent, lattice.inner, lattice.words
        counted = np.zeros(len(parent), np.bool_)
        for row in range(1, len(parent)):
            counted[row] = not (lattice.given[row] or trees.projected[top + parent[row]])
        propagate(lattice, parameters, sweeps, counted, tally)

        for row in range(inner, len(parent)):
            member = first + row - inner
            if moving[member]:
                a, b = rows.starts[member], rows.starts[member + 1]
                realign(lattice, parameters, row, rows.sounds[a:b], cues[a:b], columns[a:b])
        fill_empty(words[:inner], words[inner:], parent[:inner], parent[inner:])
        for row in range(inner):
            for column in range(words.shape[1]):
                at = state_offsets[top + row] + column
                states[at] = words[row, column]
                for option in range(lattice.counts[row, column]):
                    sound, belief = (
                        lattice.options[row, column, option],
                        lattice.beliefs[row, column, option],
                    )
                    if sound == words[row, column]:
                        doubts.chance[at] = belief
                    elif belief > doubts.rival_chance[at]:
                        doubts.rival[at], doubts.rival_chance[at] = sound, belief
