"""The length of a reconstruction, as a code for the attested words.

The code spells out the oldest form of each set, the laws, and wherever a word is not what the laws
make of its parent. Each chance is estimated from all other cases, so no case pays for itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data import Ragged
from ...laws.notation import Rule
from ..subtrees import History
from .columns import tally
from .sound_laws import BranchLaws

_BITS_PER_ITEM, _BITS_PER_RULE = 6.0, 8.0


@dataclass(frozen=True, eq=False)
class Fit:
    of_sets: np.ndarray  # in bits
    of_laws: float
    of_branches: dict[int, float]  # by node: the part of both that falls on the branch above it
    sounds: int  # attested

    @property
    def bits_per_sound(self) -> float:
        return float(self.of_sets.sum() + self.of_laws) / self.sounds


def _bits(outcome: np.ndarray, options: float, *contexts: np.ndarray) -> np.ndarray:
    """Per case. Each context, from the widest on, is drawn towards the one before."""
    ones, size = np.ones(len(outcome), np.float32), int(outcome.max(initial=0)) + 1
    chance = ones / options
    for context in (np.zeros(len(outcome), np.int8), *contexts):
        chance = tally(context.astype(np.int64) * size + outcome, ones) - 1 + 4 * chance
        chance /= tally(context, ones) + 3
    return -np.log2(chance)


def _length(rule: Rule) -> float:
    change = sum(1 if item.name else len(item.sounds) for item in rule.source + rule.target)
    return _BITS_PER_RULE + _BITS_PER_ITEM * (change + len(rule.left + rule.right))


def measure_fit(history: History, branches: Sequence[BranchLaws]) -> Fit:
    trees, alignments, set_of = history.subtrees, history.alignments, history.set_index
    above = trees.offsets[set_of] + trees.parent
    tops = np.flatnonzero(~trees.projected & ((trees.parent < 0) | trees.projected[above]))
    alone = np.flatnonzero(
        np.bincount(set_of[tops], minlength=len(alignments))[alignments.set_index] == 0
    )
    oldest, lone = history.states.take(tops), alignments.words.take(alone)
    words = Ragged.from_rows(
        [
            *(oldest[at][oldest[at] > 0] for at in range(len(tops))),
            *map(lone.__getitem__, range(len(alone))),
        ]
    )
    size = len(np.unique(alignments.words.values)) + 1
    spelled = np.insert(words.values, words.offsets[1:], 0)
    owner = np.repeat(np.append(set_of[tops], alignments.set_index[alone]), words.lengths + 1)
    bits = np.bincount(owner, _bits(spelled, size, np.roll(spelled, 1)), len(alignments))
    laws = np.array([sum(map(_length, branch.rules)) for branch in branches], float)
    by_branch = laws.copy()
    if branches:
        number, owner, of_edits = _of_edits(branches, size)
        bits += np.bincount(owner, of_edits, len(bits))
        by_branch += np.bincount(number, of_edits)
    of_branches = dict(zip((branch.node for branch in branches), by_branch.tolist()))
    return Fit(bits, laws.sum(), of_branches, int(alignments.words.lengths[~trees.given].sum()))


def _cells(number: int, branch: BranchLaws) -> np.ndarray:
    """Shape (4, cells): the branch, set, derived and real sound. -1 ends each word."""
    word, old, new = branch.edits
    cells = np.array([np.full(len(word), number), branch.sets[word], old, new], np.int32)
    ends = np.flatnonzero(np.diff(word, append=-1)) + 1
    closing = cells[:, ends - 1]
    closing[2:] = -1
    return np.insert(cells, ends, closing, axis=1)


def _of_edits(branches: Sequence[BranchLaws], size: int) -> tuple[np.ndarray, ...]:
    """Per cell: its branch, set and bits, for whether it is an insertion and for its outcome."""
    node, owner, old, new = np.hstack([_cells(*each) for each in enumerate(branches)])
    event = np.select([old < 0, old == 0, old == new, new == 0], [0, 1, 2, 3], 4).astype(np.int8)
    last, stride = np.roll(event, 1).astype(np.int32), int(old.max()) + 1
    at_the_end = (
        old[np.minimum.accumulate(np.where(old, np.arange(len(old)), len(old))[::-1])[::-1]] < 0
    )
    place = last * 2 + at_the_end
    bits = _bits(event == 1, 2, place, node * 10 + place)
    spoken, written = np.flatnonzero(old > 0), np.flatnonzero((event == 1) | (event == 4))
    bits[spoken] += _bits(
        event[spoken] - 2,
        3,
        last[spoken],
        node[spoken] * 5 + last[spoken],
        (node[spoken] * np.int64(stride) + old[spoken]) * 5 + last[spoken],
    )
    bits[written] += _bits(
        new[written], size, old[written], node[written] * np.int64(stride) + old[written]
    )
    return node, owner, bits
