"""Sums over all alignments of two words.

An alignment is a rising sequence of matches. Its weight is the product of theirs, of a factor
for where the first match stands in each word, one for the last, and one for each match that a
gap follows. A match's score is IWSA's, the similarity of two sounds times their combined
information, plus a term for the features and contexts of both.
"""

from typing import NamedTuple

import numpy as np

from ..jit import fast_kernel, kernel
from .pairwise import combined_information, longest_word

DIMENSIONS = 16
BIAS, INFORMATION = DIMENSIONS, DIMENSIONS + 1
FIRST, LAST, BEFORE_GAP = range(3)
MAX_SCORE = 14.0


class Trellis(NamedTuple):
    sounds: np.ndarray
    offsets: np.ndarray
    vectors: np.ndarray  # per sound of a word: its embedding, BIAS and INFORMATION
    factors: np.ndarray  # per sound of a word: FIRST, LAST and BEFORE_GAP
    scores: np.ndarray  # per pair of sounds: a plain score and one to be weighted by information


@kernel
def workspace(size: int) -> np.ndarray:
    """Planes for words of up to `size` sounds: weights, forward, backward, running sums."""
    return np.zeros((4, size + 1, size + 1))


@fast_kernel
def forward(trellis: Trellis, one: int, other: int, work: np.ndarray) -> float:
    """The total weight of all alignments, with scores flattened if a float could not hold it."""
    scale = 1.0
    while True:
        total = _forward(trellis, one, other, work, np.float32(scale))
        if total < 1e250 or scale < 0.01:
            return total
        scale *= 0.7


@fast_kernel
def _forward(trellis: Trellis, one: int, other: int, work: np.ndarray, scale: np.float32) -> float:
    sounds, offsets, vectors, factors, scores = trellis
    a, b = offsets[one], offsets[other]
    n, m = offsets[one + 1] - a, offsets[other + 1] - b
    for i in range(n):
        for j in range(m):
            score = vectors[a + i, BIAS] + vectors[b + j, BIAS]
            for k in range(DIMENSIONS):
                score += vectors[a + i, k] * vectors[b + j, k]
            both = combined_information(vectors[a + i, INFORMATION], vectors[b + j, INFORMATION])
            x, y = sounds[a + i], sounds[b + j]
            score += scores[x, y, 0] + both * scores[x, y, 1]
            work[0, i, j] = np.exp(min(score, np.float32(MAX_SCORE)) * scale)
    for j in range(m + 1):
        work[3, 0, j] = work[3, 1, j] = 0
    total = 1e-200
    for i in range(n):
        in_row = diagonal = 0.0
        for j in range(m):
            match = work[0, i, j] * (factors[a + i, FIRST] * factors[b + j, FIRST] + diagonal)
            diagonal = work[3, 1, j]
            work[1, i, j] = match
            total += match * factors[a + i, LAST] * factors[b + j, LAST]
            work[3, 1, j] = match + work[3, 0, j] + in_row  # all ways into the match (i+1, j+1)
            in_row += match * factors[a + i, BEFORE_GAP] * factors[b + j, BEFORE_GAP]
            work[3, 0, j] += in_row
    return total


@fast_kernel
def posteriors(trellis: Trellis, one: int, other: int, work: np.ndarray, out: np.ndarray) -> float:
    """Set `out[i, j]` to the probability that the two sounds match; returns the total weight."""
    total = forward(trellis, one, other, work)
    offsets, factors = trellis.offsets, trellis.factors
    a, b = offsets[one], offsets[other]
    n, m = offsets[one + 1] - a, offsets[other + 1] - b
    for j in range(m + 1):
        work[3, 0, j] = work[3, 1, j] = work[2, n, j] = 0
    share = 1 / total
    for i in range(n - 1, -1, -1):
        in_row = beyond_gap = work[2, i, m] = 0.0
        for j in range(m - 1, -1, -1):
            rest = factors[a + i, LAST] * factors[b + j, LAST] + work[2, i + 1, j + 1]
            rest += factors[a + i, BEFORE_GAP] * factors[b + j, BEFORE_GAP] * beyond_gap
            out[i, j] = work[1, i, j] * rest * share
            work[2, i, j] = work[0, i, j] * rest
            beyond_gap = work[3, 1, j]
            work[3, 1, j] = work[3, 0, j] + in_row
            in_row += work[2, i, j]
            work[3, 0, j] += in_row
    return total


@kernel
def log_totals(trellis: Trellis, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    work = workspace(longest_word(trellis.offsets, first, second))
    totals = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        totals[pair] = np.log(forward(trellis, first[pair], second[pair], work))
    return totals
