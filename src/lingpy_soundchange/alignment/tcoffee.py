"""T-Coffee (Notredame et al. 2000) on the match probabilities of all pairs of words.

The sounds of a group of words are numbered in one run, word `w` holding
`bounds[w]:bounds[w + 1]`, and an alignment is the column of each.
"""

from typing import NamedTuple

import numpy as np

from ..jit import fast_kernel, kernel, lean_kernel
from ..sounds import CONSONANT, TONE
from .pairwise import longest_word
from .paths import best_path, set_columns
from .trellis import Trellis, posteriors, workspace
from .upgma import average_linkage

CONSISTENCY = 0.2  # the share of a match's support that comes through third words
_NEGLIGIBLE = 0.02
_REFINEMENTS = 2


class SoundTraits(NamedTuple):
    kinds: np.ndarray
    distances: np.ndarray  # by features


@kernel
def matches(
    trellis: Trellis,
    sounds: SoundTraits,
    one: int,
    other: int,
    work: np.ndarray,
    out: np.ndarray,
) -> float:
    """Set `out` to the probabilities of matches; returns how alike the words are, from 0 to 1.

    Two tones match as far as their syllables do.
    """
    posteriors(trellis, one, other, work, out)
    left = trellis.sounds[trellis.offsets[one] : trellis.offsets[one + 1]]
    right = trellis.sounds[trellis.offsets[other] : trellis.offsets[other + 1]]
    alike, top = 0.0, 0
    for i in range(len(left)):
        if sounds.kinds[left[i]] == TONE:
            begin = 0
            for j in range(len(right)):
                if sounds.kinds[right[j]] == TONE:
                    if i > top and j > begin:
                        out[i, j] = 0
                        for a in range(top, i):
                            for b in range(begin, j):
                                out[i, j] += out[a, b] / min(i - top, j - begin)
                    begin = j + 1
            top = i + 1
        for j in range(len(right)):
            alike += out[i, j] * (1 - sounds.distances[left[i], right[j]])
    return max(alike / max(len(left), len(right)), 0.05)


@lean_kernel
def gain_of(sounds: SoundTraits, x: int, y: int, support: float, alike: float) -> float:
    """What it is worth to put two sounds in one column.

    Unlike sounds need more support, consonants anchor, and similar words are the better judges.
    """
    if sounds.kinds[x] != sounds.kinds[y]:
        return (support - 0.55) * alike * alike
    weight = 1.5 if sounds.kinds[x] == CONSONANT else 1.0
    return (support - 0.03 - 0.3 * sounds.distances[x, y]) * weight * alike * alike


@kernel
def align_all(trellis: Trellis, sounds: SoundTraits, words: np.ndarray) -> np.ndarray:
    """The columns of the sounds of `words`."""
    offsets, bounds = trellis.offsets, np.zeros(len(words) + 1, np.int64)
    for w in range(len(words)):
        bounds[w + 1] = bounds[w] + offsets[words[w] + 1] - offsets[words[w]]
    longest = longest_word(offsets, words, words)
    work, match = workspace(longest), np.zeros((longest, longest))
    library = np.zeros((bounds[-1], bounds[-1]), np.float32)
    distances = np.zeros((len(words), len(words)), np.float32)
    for w in range(len(words)):
        for v in range(w):
            alike = matches(trellis, sounds, words[w], words[v], work, match)
            distances[w, v] = distances[v, w] = 1 - alike
            for a in range(bounds[w], bounds[w + 1]):
                for b in range(bounds[v], bounds[v + 1]):
                    if match[a - bounds[w], b - bounds[v]] > 1e-6:  # tiny floats are slow
                        library[a, b] = library[b, a] = match[a - bounds[w], b - bounds[v]]
    gains = extended_library(library, len(words))
    for w in range(len(words)):
        for v in range(w):
            for a in range(bounds[w], bounds[w + 1]):
                x = trellis.sounds[offsets[words[w]] + a - bounds[w]]
                for b in range(bounds[v], bounds[v + 1]):
                    y = trellis.sounds[offsets[words[v]] + b - bounds[v]]
                    gain = gain_of(sounds, x, y, gains[a, b], 1.0 - distances[w, v])
                    gains[a, b] = gains[b, a] = gain
    return _align_by_gains(gains, bounds, average_linkage(distances, np.inf))


@fast_kernel
def extended_library(library: np.ndarray, words: int) -> np.ndarray:
    """Below the diagonal: the library mixed with the mean support through a third word."""
    share = CONSISTENCY if words > 2 else 0.0
    extended = np.zeros_like(library)
    for a in range(len(library)):
        row = extended[a, :a]
        for through in range(len(library)):
            if through == a or library[a, through] > _NEGLIGIBLE:
                indirect = library[a, through] * share / max(words - 2, 1)
                weight, onward = (
                    np.float32(1 - share if through == a else indirect),
                    library[through],
                )
                for b in range(len(row)):
                    row[b] += weight * onward[b]
    return extended


@kernel
def _join(gains: np.ndarray, bounds: np.ndarray, side: np.ndarray, columns: np.ndarray) -> None:
    """Align the words of side 0 with those of side 1, each side keeping its own columns."""
    members = np.empty((2, len(columns)), np.int64)
    held = np.zeros((2, len(columns)), np.int64)
    counts, widths = np.zeros(2, np.int64), np.zeros(2, np.int64)
    for w in range(len(side)):
        if side[w] >= 0:
            for at in range(bounds[w], bounds[w + 1]):
                members[side[w], counts[side[w]]] = at
                counts[side[w]] += 1
                held[side[w], columns[at]] = 1
    for each in range(2):  # close the columns that only the other side filled
        for column in range(len(columns)):
            used = held[each, column]
            held[each, column] = widths[each]
            widths[each] += used
        for at in members[each, : counts[each]]:
            columns[at] = held[each, columns[at]]
    costs = np.zeros((widths[0] + 1, widths[1] + 1))
    for a in members[0, : counts[0]]:
        row, support = costs[columns[a] + 1], gains[a]
        for b in members[1, : counts[1]]:
            row[columns[b] + 1] -= support[b]
    partner = np.empty(widths[0], np.int64)
    best_path(costs, widths[0], widths[1], np.empty_like(costs), partner)
    set_columns(partner, widths[1], held[0], held[1])
    for each in range(2):
        for at in members[each, : counts[each]]:
            columns[at] = held[each, columns[at]]


@kernel
def _align_by_gains(gains: np.ndarray, bounds: np.ndarray, merges: np.ndarray) -> np.ndarray:
    """Join along a guide tree, then realign each subtree and each word with all the rest."""
    count, columns = len(bounds) - 1, np.empty(bounds[-1], np.int64)
    for w in range(count):
        for a in range(bounds[w], bounds[w + 1]):
            columns[a] = a - bounds[w]
    side = np.empty(count, np.int64)
    for sweep in range(1 + _REFINEMENTS * (count > 2)):
        cluster, before = np.arange(count), columns.copy()
        for step in range(count - 1):
            kept, absorbed = merges[step, 0], merges[step, 1]
            for w in range(count):
                if sweep:
                    side[w] = cluster[w] != absorbed
                else:
                    side[w] = 0 if cluster[w] == kept else 1 if cluster[w] == absorbed else -1
                if cluster[w] == absorbed:
                    cluster[w] = kept
            _join(gains, bounds, side, columns)
        for alone in range(count * (count > 2)):
            for w in range(count):
                side[w] = w != alone
            _join(gains, bounds, side, columns)
        if (before == columns).all():
            break
    return columns
