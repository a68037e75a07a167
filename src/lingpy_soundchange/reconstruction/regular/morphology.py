"""Affixes, reduplication and compounding: blocks gained or lost at the edges of a word."""

import numpy as np

from ...data import CognateSets, Ragged, Wordlist
from ...jit import lean_kernel
from ..branches import branches_of
from ..subtrees import History
from .parameters import GAIN, GAIN_MORE, LOSE, LOSE_MORE

STEM, GAINED, LOST, NOTHING = range(4)
"""What a branch does in a column: sound change (or none), morphology, or it has no sound there."""
EVENTS = 4
BEFORE, GAINING_FRONT, LOSING_FRONT, INSIDE, GAINING_BACK, LOSING_BACK = range(6)
"""The phases that a branch goes through from the first column to the last."""
PHASES = 6
IN_PREFIX, IN_SUFFIX, OPENS_MORPHEME, KEPT_COPY, LOST_COPY = range(5)
"""Cues of a sound: the log of how much likelier than usual it is to play each part."""
CUES = 5

FIRST_AFFIXATION = 0.25
_AFFIX_BONUS = 2.0  # affixes recur, so their sounds cost less than those of a new stem
_AFFIX_DEPTH = 6
_FAMILIARITY = 0.5  # how far a beginning or ending that is common in its language suggests an affix
_AT_A_BOUNDARY, _LOSING_A_COPY = 1.5, 1.0


def affix_cues(wordlist: Wordlist, sets: CognateSets) -> np.ndarray:
    """Shape (sounds of the members, CUES), from `+`, repetition, and the language's other words."""
    words = sets.words(wordlist)
    owner = words.row_of_value
    language = wordlist.language[sets.form].astype(np.int64)
    size = len(wordlist.inventory)
    shares = (np.bincount(words.values, minlength=size) / len(words.values))[words.values]
    # A form that stands in several sets must not vouch for its own affixes.
    _, same, copies = np.unique(
        sets.form.astype(np.int64) * 1024 + sets.start, return_inverse=True, return_counts=True
    )
    cues = np.zeros((len(words.values), CUES))
    for cue, direction in ((IN_PREFIX, 1), (IN_SUFFIX, -1)):
        member, history = np.arange(len(words)), language
        for depth in range(_AFFIX_DEPTH):
            longer = words.lengths[member] > depth
            member, history = member[longer], history[longer]
            at = (
                words.offsets[member] + depth
                if direction > 0
                else words.offsets[member + 1] - 1 - depth
            )
            weight = 1 / copies[same[member]]
            others = np.bincount(history, weight)[history] - 1
            _, history = np.unique(history * size + words.values[at], return_inverse=True)
            alike = np.bincount(history, weight)[history] - 1
            chance = (np.maximum(alike, 0) + 10 * shares[at]) / (np.maximum(others, 0) + 10)
            cues[at, cue] = _FAMILIARITY * np.log(chance / shares[at])
    repeated = _repeated(words)
    for cue in (IN_PREFIX, IN_SUFFIX):
        cues[repeated, cue] = np.maximum(cues[repeated, cue], np.log(0.5 / shares[repeated]))
    cues[repeated, KEPT_COPY] = np.log(0.5 / shares[repeated])
    cues[repeated, LOST_COPY] = _LOSING_A_COPY

    morpheme = wordlist.morpheme[sets.positions(wordlist).values]
    inside = np.diff(owner, prepend=-1) == 0
    opens = inside & (np.diff(morpheme, prepend=0) != 0)
    marked = np.bincount(language[owner], opens) / np.maximum(np.bincount(language), 1)
    unmarked = np.log(np.maximum(1 - 2 * marked, 0.2))[language[owner]]
    cues[:, OPENS_MORPHEME] = np.where(opens, _AT_A_BOUNDARY, unmarked)
    return cues


def affixation_odds(history: History, nodes: int) -> np.ndarray:
    """Per branch: how readily it adds something at an edge of a word."""
    cells = branches_of(history)
    outermost = (np.diff(cells.branch, prepend=-1) != 0) | (np.diff(cells.branch, append=-1) != 0)
    outermost &= cells.lower[cells.branch] < 0
    node, gained = cells.node[cells.branch[outermost]], cells.source[outermost] == 0
    overall = (gained.sum() + 20 * FIRST_AFFIXATION) / (len(gained) + 20)
    rate = (np.bincount(node, gained, nodes) + 50 * overall) / (
        np.bincount(node, minlength=nodes) + 50
    )
    return _AFFIX_BONUS * rate


def _repeated(words: Ragged) -> np.ndarray:
    """The sounds of any stretch of two to six that stands twice in a row."""
    sounds, owner = words.values, words.row_of_value
    repeated = np.zeros(len(sounds), bool)
    for period in range(2, min(7, len(sounds) // 2 + 1)):
        equal = (sounds[period:] == sounds[:-period]) & (owner[period:] == owner[:-period])
        runs = np.cumsum(np.append(0, equal))
        starts = np.flatnonzero(runs[period:] - runs[:-period] == period)
        repeated[(starts[:, None] + np.arange(2 * period)).ravel()] = True
    return repeated


@lean_kernel
def phase_moves(block: np.ndarray, branch: int, cues: np.ndarray, row: int, column: int) -> tuple:
    """The weights of the moves from phase to phase by a sound in one column."""
    prefix, suffix = cues[row, column, IN_PREFIX], cues[row, column, IN_SUFFIX]
    return (
        block[branch, GAIN] * prefix,
        block[branch, GAIN_MORE] * prefix,
        block[branch, LOSE] * cues[row, column, LOST_COPY],
        block[branch, LOSE_MORE],
        block[branch, GAIN] * suffix * cues[row, column, OPENS_MORPHEME],
        block[branch, GAIN_MORE] * suffix,
        block[branch, LOSE] * cues[row, column, LOST_COPY],
        cues[row, column, OPENS_MORPHEME],
    )


@lean_kernel
def entering(moves: tuple, before: np.ndarray, row: int) -> tuple:
    """The weight of reaching each phase after BEFORE by a sound in this column."""
    gain_front, more_front, lose_front, lose_more, gain_back, more_back, lose_back, leave = moves
    start, inside = before[row, BEFORE], before[row, INSIDE]
    gaining, losing = before[row, GAINING_FRONT], before[row, LOSING_FRONT]
    return (
        (start + losing) * gain_front + gaining * more_front,
        (start + gaining) * lose_front + losing * lose_more,
        start + gaining * leave + losing + inside,
        (inside + before[row, LOSING_BACK]) * gain_back + before[row, GAINING_BACK] * more_back,
        (inside + before[row, GAINING_BACK]) * lose_back + before[row, LOSING_BACK] * lose_more,
    )


@lean_kernel
def look_back(
    block: np.ndarray, branch: np.ndarray, cues: np.ndarray, events: np.ndarray, after: np.ndarray
) -> None:
    """Fill `after[row, column]`: the weight of all later columns for each phase."""
    width = events.shape[1]
    for row in range(1, len(events)):
        for phase in range(PHASES):
            after[row, width - 1, phase] = 1.0 if phase >= INSIDE else 1e-3
        for column in range(width - 1, 0, -1):
            moves = phase_moves(block, branch[row], cues, row, column)
            (
                gain_front,
                more_front,
                lose_front,
                lose_more,
                gain_back,
                more_back,
                lose_back,
                leave,
            ) = moves
            stem = events[row, column, STEM] * after[row, column, INSIDE]
            gained, lost = events[row, column, GAINED], events[row, column, LOST]
            prefixed, cut_front = (
                gained * after[row, column, GAINING_FRONT],
                lost * after[row, column, LOSING_FRONT],
            )
            suffixed, cut_back = (
                gained * after[row, column, GAINING_BACK],
                lost * after[row, column, LOSING_BACK],
            )
            weights = (
                stem + gain_front * prefixed + lose_front * cut_front,
                stem * leave + more_front * prefixed + lose_front * cut_front,
                stem + gain_front * prefixed + lose_more * cut_front,
                stem + gain_back * suffixed + lose_back * cut_back,
                more_back * suffixed + lose_back * cut_back,
                gain_back * suffixed + lose_more * cut_back,
            )
            total = 0.0
            for phase in range(PHASES):
                weight = (
                    weights[phase]
                    + events[row, column, NOTHING] * after[row, column, phase]
                    + 1e-30
                )
                after[row, column - 1, phase] = weight
                total += weight
            for phase in range(PHASES):
                after[row, column - 1, phase] /= total
