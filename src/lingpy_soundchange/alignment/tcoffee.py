"""T-Coffee (Notredame et al. 2000) on the match probabilities of all pairs of words.

The sounds of a group of words are numbered in one run, word `w` holding
`bounds[w]:bounds[w + 1]`, and an alignment is the column of each.
"""

import numpy as np

from ..jit import fast_kernel, kernel
from .lattice import Lattice, posteriors, workspace
from .linkage import average_linkage

_NEGLIGIBLE = 0.02
_REFINEMENTS = 2


@kernel
def primary_library(lattice: Lattice, words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For every two sounds: the probability that pairwise alignment matches them."""
    longest = 0
    for w in range(len(words)):
        longest = max(longest, bounds[w + 1] - bounds[w])
    work, match = workspace(longest), np.zeros((longest, longest))
    library = np.zeros((bounds[-1], bounds[-1]), np.float32)
    for w in range(len(words)):
        for at in range(bounds[w], bounds[w + 1]):
            library[at, at] = 1
        for v in range(w):
            posteriors(lattice, words[w], words[v], work, match)
            for a in range(bounds[w], bounds[w + 1]):
                for b in range(bounds[v], bounds[v + 1]):
                    probability = match[a - bounds[w], b - bounds[v]]
                    if probability > 1e-6:
                        library[a, b] = library[b, a] = probability
    return library


@fast_kernel
def extended_library(library: np.ndarray, words: int, share: float) -> np.ndarray:
    """Mix in, with the given share, the support that two sounds have through any third word."""
    extended = np.zeros_like(library)
    for a in range(len(library)):
        row = extended[a]
        for through in range(len(library)):
            if library[a, through] > _NEGLIGIBLE:
                weight = np.float32(
                    library[a, through] * share / words + (1 - share) * (a == through)
                )
                onward = library[through]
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
def _join(
    library: np.ndarray, bounds: np.ndarray, side: np.ndarray, columns: np.ndarray, least: float
) -> None:
    """Align the words of side 0 with those of side 1, each side keeping its own columns.

    Two columns gain by the support between their sounds, beyond `least` for each two.
    """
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
        row, support = gain[columns[members[0, k]]], library[members[0, k]]
        for other in range(counts[1]):
            row[columns[members[1, other]]] += support[members[1, other]] - least
    best_path(gain, held[0], held[1])
    for each in range(2):
        for k in range(counts[each]):
            columns[members[each, k]] = held[each, columns[members[each, k]]]


@kernel
def align_library(library: np.ndarray, bounds: np.ndarray, least: float) -> np.ndarray:
    """Join along a guide tree, then realign each word and each subtree with all the rest."""
    count = len(bounds) - 1
    columns, distances = np.empty(bounds[-1], np.int64), np.zeros((count, count), np.float32)
    for w in range(count):
        for a in range(bounds[w], bounds[w + 1]):
            columns[a] = a - bounds[w]
        for v in range(w):
            sure = 0.0
            for a in range(bounds[w], bounds[w + 1]):
                for b in range(bounds[v], bounds[v + 1]):
                    sure += library[a, b] ** 2
            longer = max(bounds[w + 1] - bounds[w], bounds[v + 1] - bounds[v])
            distances[w, v] = distances[v, w] = 1 - sure / longer
    merges = average_linkage(distances, np.inf)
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
            _join(library, bounds, side, columns, least)
        for alone in range(count * (count > 2)):
            for w in range(count):
                side[w] = w != alone
            _join(library, bounds, side, columns, least)
        changed = False
        for at in range(len(columns)):
            changed |= before[at] != columns[at]
        if not changed:
            break
    return columns
