"""T-Coffee (Notredame et al. 2000) on the match probabilities of all pairs of words.

The sounds of a group of words are numbered in one run, word `w` holding
`bounds[w]:bounds[w + 1]`, and an alignment is the column of each.
"""

from typing import NamedTuple

import numpy as np

from ..jit import fast_kernel, kernel, lean_kernel
from ..sounds import CONSONANT, TONE
from .lattice import Lattice, posteriors, workspace
from .linkage import average_linkage
from .pairwise import longest_word

CONSISTENCY = 0.2  # the share of a match's support that comes through third words
_NEGLIGIBLE = 0.02
_REFINEMENTS = 2


class Sounds(NamedTuple):
    kinds: np.ndarray
    distances: np.ndarray  # by features


@kernel
def matches(
    lattice: Lattice, sounds: Sounds, one: int, other: int, work: np.ndarray, out: np.ndarray
) -> float:
    """Set `out` to the probabilities of matches; returns how alike the words are, from 0 to 1.

    Two tones match as far as their syllables do.
    """
    posteriors(lattice, one, other, work, out)
    left = lattice.sounds[lattice.offsets[one] : lattice.offsets[one + 1]]
    right = lattice.sounds[lattice.offsets[other] : lattice.offsets[other + 1]]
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
def gain_of(sounds: Sounds, x: int, y: int, support: float, alike: float) -> float:
    """What it is worth to put two sounds in one column.

    Unlike sounds need more support, consonants anchor, and similar words are the better judges.
    """
    if sounds.kinds[x] != sounds.kinds[y]:
        return (support - 0.55) * alike * alike
    weight = 1.5 if sounds.kinds[x] == CONSONANT else 1.0
    return (support - 0.03 - 0.3 * sounds.distances[x, y]) * weight * alike * alike


@kernel
def align_all(lattice: Lattice, sounds: Sounds, words: np.ndarray) -> np.ndarray:
    """The columns of the sounds of `words`."""
    offsets, bounds = lattice.offsets, np.zeros(len(words) + 1, np.int64)
    for w in range(len(words)):
        bounds[w + 1] = bounds[w] + offsets[words[w] + 1] - offsets[words[w]]
    longest = longest_word(offsets, words, words)
    work, match = workspace(longest), np.zeros((longest, longest))
    library = np.zeros((bounds[-1], bounds[-1]), np.float32)
    distances = np.zeros((len(words), len(words)), np.float32)
    for w in range(len(words)):
        for v in range(w):
            alike = matches(lattice, sounds, words[w], words[v], work, match)
            distances[w, v] = distances[v, w] = 1 - alike
            for a in range(bounds[w], bounds[w + 1]):
                for b in range(bounds[v], bounds[v + 1]):
                    if match[a - bounds[w], b - bounds[v]] > 1e-6:  # tiny floats are slow
                        library[a, b] = library[b, a] = match[a - bounds[w], b - bounds[v]]
    gains = extended_library(library, len(words))
    for w in range(len(words)):
        for v in range(w):
            for a in range(bounds[w], bounds[w + 1]):
                x = lattice.sounds[offsets[words[w]] + a - bounds[w]]
                for b in range(bounds[v], bounds[v + 1]):
                    y = lattice.sounds[offsets[words[v]] + b - bounds[v]]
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
def best_path(gain: np.ndarray, left: np.ndarray, right: np.ndarray) -> int:
    """Merge two rows of columns for the greatest gain; sets their new places, returns the width."""
    n, m = gain.shape
    best = np.zeros((n + 1, m + 1))
    for i in range(n - 1, -1, -1):
        for j in range(m - 1, -1, -1):
            best[i, j] = max(best[i + 1, j + 1] + gain[i, j], best[i + 1, j], best[i, j + 1])
    i = j = width = 0
    while i < n or j < m:
        both = i < n and j < m and best[i, j] == best[i + 1, j + 1] + gain[i, j]
        if both or (i < n and (j == m or best[i, j] == best[i + 1, j])):
            left[i] = width
            i += 1
            if both:
                right[j] = width
                j += 1
        else:
            right[j] = width
            j += 1
        width += 1
    return width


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
        for k in range(counts[each]):
            columns[members[each, k]] = held[each, columns[members[each, k]]]
    gain = np.zeros((widths[0], widths[1]))
    for k in range(counts[0]):
        row, support = gain[columns[members[0, k]]], gains[members[0, k]]
        for other in range(counts[1]):
            row[columns[members[1, other]]] += support[members[1, other]]
    best_path(gain, held[0], held[1])
    for each in range(2):
        for k in range(counts[each]):
            columns[members[each, k]] = held[each, columns[members[each, k]]]


@kernel
def _align_by_gains(gains: np.ndarray, bounds: np.ndarray, merges: np.ndarray) -> np.ndarray:
    """Join along a guide tree, then realign each subtree and each word with all the rest."""
    count, columns = len(bounds) - 1, np.empty(bounds[-1], np.int64)
    for w in range(count):
        for a in range(bounds[w], bounds[w + 1]):
            columns[a] = a - bounds[w]
    cluster, side = np.empty(count, np.int64), np.empty(count, np.int64)
    before = np.empty_like(columns)
    for sweep in range(1 + _REFINEMENTS * (count > 2)):
        for w in range(count):
            cluster[w] = w
        for at in range(len(columns)):
            before[at] = columns[at]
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
        changed = False
        for at in range(len(columns)):
            changed |= before[at] != columns[at]
        if not changed:
            break
    return columns
