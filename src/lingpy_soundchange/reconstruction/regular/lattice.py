"""The working arrays for one cognate set, and the states that each node may take in each column."""

from typing import NamedTuple

import numpy as np

from ...jit import kernel
from ..parsimony import aligned_matrix
from ..subtrees import Rows, Subtrees
from .morphology import CUES, EVENTS, GAINED, LOST, LOST_COPY, NOTHING, STEM

OPTIONS = 12
_LOCAL = 3  # of them are a node's own commonest sounds; the others serve the whole column
_PROPOSED = 2  # of those are chosen for what they would explain, attested or not
_MINOR = 0.1  # the share of members below which a column is not traced into empty subtrees


class Lattice(NamedTuple):
    """Rows are the inner nodes, then the members. Option 0 is always the gap."""

    parent: np.ndarray
    branch: np.ndarray
    weight: np.ndarray
    given: np.ndarray
    words: np.ndarray  # (rows, columns): the best state so far
    options: np.ndarray  # (rows, columns, OPTIONS)
    counts: np.ndarray  # (rows, columns): the number of options
    cues: np.ndarray  # (rows, columns, CUES), as factors
    events: np.ndarray  # (rows, columns, EVENTS): the evidence for each, from the column alone
    beliefs: np.ndarray  # (rows, columns, OPTIONS); for a member, its parent's without it
    inner: int


@kernel
def build_lattice(
    index: int, trees: Subtrees, rows: Rows, sound_cues: np.ndarray, plausibility: np.ndarray
) -> Lattice:
    matrix = aligned_matrix(rows, index)
    top, first = trees.offsets[index], rows.offsets[index]
    inner, width = trees.offsets[index + 1] - top, matrix.shape[1]
    size = inner + len(matrix)
    parent, branch = np.zeros(size, np.int32), np.zeros(size, np.int32)
    weight, given = np.ones(size), np.zeros(size, np.bool_)
    words, counts = np.zeros((size, width), np.int32), np.ones((size, width), np.int32)
    options = np.zeros((size, width, OPTIONS), np.int32)
    cues, events = np.zeros((size, width, CUES)), np.zeros((size, width, EVENTS))
    present = np.zeros((size, width))
    for row in range(inner):
        parent[row], branch[row] = trees.parent[top + row], trees.node[top + row]
    for row in range(inner, size):
        member = first + row - inner
        parent[row], branch[row] = trees.above[member], trees.leaf[member]
        weight[row], given[row] = trees.weight[member], trees.given[member]
        for at in range(rows.starts[member], rows.starts[member + 1]):
            column = rows.columns[at]
            words[row, column] = options[row, column, 1] = rows.sounds[at]
            counts[row, column], present[row, column] = 2, 1.0
            for cue in range(CUES):
                cues[row, column, cue] = sound_cues[at, cue]

    # Each node shares its vote equally among its branches, so big subgroups do not dominate.
    branches, share = np.zeros(size), np.ones(size)
    for row in range(1, size):
        share[row] = weight[row] * (100.0 if given[row] else 1.0)
        branches[parent[row]] += share[row]
    for row in range(size - 1, 0, -1):
        share[row] /= max(branches[parent[row]], 1e-9)
        for column in range(width):
            present[parent[row], column] += share[row] * present[row, column]
            for cue in range(CUES):
                cues[parent[row], column, cue] += share[row] * cues[row, column, cue]
    for row in range(size):
        for column in range(width):
            old, new = present[max(parent[row], 0), column], present[row, column]
            for cue in range(CUES):
                cues[row, column, cue] = np.exp(cues[row, column, cue] / new) if new else 1.0
            cues[row, column, LOST_COPY] = cues[0, column, LOST_COPY]
            old = 0.02 + 0.96 * old
            events[row, column, STEM] = old * new + 0.03 * (old + new)
            events[row, column, GAINED] = (1 - old) * new
            events[row, column, LOST] = old * (1 - new)
            events[row, column, NOTHING] = (1 - old) * (1 - new)

    beliefs = np.zeros((size, width, OPTIONS))
    lattice = Lattice(
        parent, branch, weight, given, words, options, counts, cues, events, beliefs, inner
    )
    for column in range(width):
        _choose_options(lattice, column, share, present, plausibility)
    return lattice


@kernel
def _choose_options(
    lattice: Lattice, column: int, share: np.ndarray, present: np.ndarray, plausibility: np.ndarray
) -> None:
    parent, words, options, counts = lattice.parent, lattice.words, lattice.options, lattice.counts
    size, inner, sounds = len(parent), lattice.inner, len(plausibility)
    local, votes = np.zeros((size, _LOCAL), np.int32), np.zeros((size, _LOCAL))
    support, reach, filled = np.zeros(sounds), np.ones(size), 0
    for row in range(1, size):
        reach[row] = reach[parent[row]] * share[row]
        if row >= inner and words[row, column] and share[row]:
            local[row, 0], votes[row, 0] = words[row, column], 1.0
            support[words[row, column]] += reach[row] + 1 / (size - inner)
            filled += 1
    for row in range(size - 1, 0, -1):
        above = parent[row]
        for own in range(_LOCAL):
            place = 0
            for other in range(_LOCAL):
                if local[above, other] == local[row, own]:
                    place = other
                    break
                place = other if votes[above, other] < votes[above, place] else place
            if local[above, place] == local[row, own]:
                votes[above, place] += share[row] * votes[row, own]
            elif share[row] * votes[row, own] > votes[above, place]:
                local[above, place], votes[above, place] = (
                    local[row, own],
                    share[row] * votes[row, own],
                )

    total = 1e-9
    for sound in range(sounds):
        total += support[sound]
    minor = filled < _MINOR * (size - inner) and total < 2 * _MINOR
    score = plausibility[0].copy()
    for sound in range(1, sounds):
        if support[sound]:
            for source in range(1, sounds):
                score[source] += 3 * support[sound] / total * plausibility[sound, source]
    shared = np.zeros(OPTIONS, np.int32)
    count = 1
    for step in range(3 if minor else OPTIONS - _LOCAL - 1):
        by_score = step >= OPTIONS - _LOCAL - 1 - _PROPOSED
        ranking = score if by_score else support
        best = 1
        for sound in range(1, sounds):
            best = sound if ranking[sound] > ranking[best] else best
        if ranking[best] > (-1e9 if by_score else 0):
            shared[count], support[best], score[best] = best, 0, -np.inf
            count += 1

    for row in range(inner):
        if minor and row and not present[parent[row], column]:
            continue
        for option in range(count):
            options[row, column, option] = shared[option]
        own_count, best = count, 0
        for own in range(_LOCAL):
            best = own if votes[row, own] > votes[row, best] else best
            known = False
            for option in range(own_count):
                known |= options[row, column, option] == local[row, own]
            if not known:
                options[row, column, own_count] = local[row, own]
                own_count += 1
        counts[row, column] = own_count
        words[row, column] = local[row, best] if present[row, column] >= 0.5 else 0
