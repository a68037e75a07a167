"""Multiple alignment of groups of distinct words, of any size."""

import numpy as np

from ..data.ragged import offsets_of, spans
from ..jit import kernel
from .lattice import Lattice, posteriors, workspace
from .pairwise import longest_word
from .tcoffee import align_library, best_path, extended_library, primary_library

CORE_WORDS = 40
CORE_SOUNDS = 2_000  # the library is quadratic in these
LEAST_SUPPORT = 0.15
CONSISTENCY = 0.2
_KINDS = 5


def align_group(lattice: Lattice, kinds: np.ndarray, start: int, counts: np.ndarray) -> np.ndarray:
    """The columns of the distinct words from `start` on, which occur `counts` times each.

    A core of them is aligned in full. Each further word is then fitted to the core alone, so
    that time grows with the number of words and not with its square.
    """
    offsets = lattice.offsets[start : start + len(counts) + 1]
    if len(counts) == 1:
        return np.arange(offsets[1] - offsets[0])
    if len(counts) <= CORE_WORDS and offsets[-1] - offsets[0] <= CORE_SOUNDS:
        return _align_core(lattice, np.arange(start, start + len(counts)), offsets - offsets[0])
    lengths = np.diff(offsets)
    core = _choose_core(counts, lengths)
    rest = np.delete(np.arange(len(counts)), core)
    known = _align_core(lattice, core + start, offsets_of(lengths[core]))
    slots = _fit_to_core(lattice, kinds, core + start, known, rest + start, LEAST_SUPPORT)
    places = np.empty(offsets[-1] - offsets[0], np.int64)
    places[spans(offsets[core] - offsets[0], lengths[core])] = _slot_of_column(known)
    places[spans(offsets[rest] - offsets[0], lengths[rest])] = slots
    return np.unique(places, return_inverse=True)[1]


def _align_core(lattice: Lattice, words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    library = primary_library(lattice, words, bounds)
    if len(words) > 2:
        library = extended_library(library, len(words), CONSISTENCY)
    return align_library(library, bounds, LEAST_SUPPORT)


def _choose_core(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The commonest words, which tend to be bare stems, and others spread over the group."""
    by_count = np.argsort(-counts, kind="stable")
    common, others = by_count[: CORE_WORDS // 2], np.sort(by_count[CORE_WORDS // 2 :])
    spread = min(len(others), CORE_WORDS - len(common))
    core = np.append(common, others[np.arange(spread) * len(others) // max(spread, 1)])
    return np.sort(core[np.cumsum(lengths[core]) <= CORE_SOUNDS])


@kernel
def _slot_of_column(column: np.ndarray | int) -> np.ndarray | int:
    """Slots leave room between the core's columns for any run of further sounds."""
    return (column + 1) * 2**16


@kernel
def _fit_to_core(
    lattice: Lattice,
    kinds: np.ndarray,
    core: np.ndarray,
    columns: np.ndarray,
    words: np.ndarray,
    least: float,
) -> np.ndarray:
    """The slot of each sound of `words`: a column of the core, or a place beside one.

    Sounds beside the core share places by kind, and keep close to the sounds that fit.
    """
    offsets, width, total = lattice.offsets, 0, 0
    for column in columns:
        width = max(width, column + 1)
    for word in words:
        total += offsets[word + 1] - offsets[word]
    longest = max(longest_word(offsets, core, core), longest_word(offsets, words, words))
    work, match = workspace(longest), np.zeros((longest, longest))
    mine, theirs = np.empty(longest, np.int64), np.empty(width, np.int64)
    slots, done = np.empty(total, np.int64), 0
    for word in words:
        start, size = offsets[word], offsets[word + 1] - offsets[word]
        gain, at = np.zeros((size, width)), 0
        for other in core:
            posteriors(lattice, word, other, work, match)
            for j in range(offsets[other + 1] - offsets[other]):
                for i in range(size):
                    gain[i, columns[at]] += match[i, j] - least
                at += 1
        best_path(gain, mine, theirs)
        column, anchor = 0, -1
        for i in range(size):
            while column < width - 1 and theirs[column] < mine[i]:
                column += 1
            if theirs[column] == mine[i]:
                slots[done + i] = _slot_of_column(column)
                anchor = i if anchor < 0 else anchor
            elif anchor >= 0 or i == size - 1:
                slots[done + i] = slots[done + i - 1] if anchor >= 0 else _slot_of_column(width)
                anchor = i if anchor < 0 else anchor
                kind = kinds[lattice.sounds[start + i]]
                slots[done + i] += 1 + (kind - slots[done + i] - 1) % _KINDS
        for i in range(anchor - 1, -1, -1):
            kind = kinds[lattice.sounds[start + i]]
            slots[done + i] = slots[done + i + 1] - 1 - (slots[done + i + 1] - 1 - kind) % _KINDS
        done += size
    return slots
