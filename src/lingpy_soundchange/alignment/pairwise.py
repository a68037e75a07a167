"""Information-weighted sequence alignment and distance (Dellert 2019: 4.3.3)."""

from dataclasses import dataclass

import numpy as np

from ..data import Ragged
from ..data.ragged import offsets_of
from ..jit import chunks, kernel, parallel_map
from .paths import best_path, least_cost

_BATCH = 100_000


@dataclass(frozen=True, eq=False)
class PairAlignments:
    distance: np.ndarray  # per pair: its cost over the information in the heavier word
    partner: Ragged  # per pair and sound of its first word: the place in the second, or -1


def align_pairs(
    words: Ragged,
    information: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    distances: np.ndarray,
    partners: bool = True,
) -> PairAlignments:
    """Align `words[first[k]]` with `words[second[k]]` for every k.

    `information` is parallel to `words.values`; ones give a plain weighted edit distance.
    `distances[a, b]` is the cost of a in the first word against b in the second, 0 the gap.
    Without `partners` only the distances are found, which is faster.
    """
    first, second = (np.ascontiguousarray(each, np.int32) for each in (first, second))
    offsets = offsets_of((words.offsets[first + 1] - words.offsets[first]) * partners)
    partner, distance = np.empty(offsets[-1], np.int16), np.empty(len(first), np.float32)
    weights, costs = (np.ascontiguousarray(each, np.float32) for each in (information, distances))

    def align(span: tuple[int, int]) -> None:
        part = slice(*span)
        pairs = (first[part], second[part], distance[part], partner[offsets[span[0]] :])
        _align((words.values, words.offsets, weights), costs, pairs)

    if len(first) > _BATCH:
        parallel_map(align, chunks(len(first), _BATCH))
    else:
        align((0, len(first)))
    return PairAlignments(distance, Ragged(partner, offsets))


def edit_distances(sounds: int) -> np.ndarray:
    """The `distances` under which weights of one give the normalised Levenshtein distance."""
    return 1 - np.eye(sounds, dtype=np.float32)


@kernel
def combined_information(one: float, other: float) -> float:
    return np.sqrt((one * one + other * other) * np.float32(0.5))


@kernel
def longest_word(offsets: np.ndarray, first: np.ndarray, second: np.ndarray) -> int:
    longest = 0
    for pair in range(len(first)):
        longest = max(longest, offsets[first[pair] + 1] - offsets[first[pair]])
        longest = max(longest, offsets[second[pair] + 1] - offsets[second[pair]])
    return longest


@kernel
def _align(words: tuple, distances: np.ndarray, pairs: tuple) -> None:
    (sounds, offsets, information), (first, second, distance, partner) = words, pairs
    size = longest_word(offsets, first, second) + 1
    costs, best = np.zeros((size, size), np.float32), np.zeros((size, size), np.float32)
    written = 0
    for pair in range(len(first)):
        a, b = offsets[first[pair]], offsets[second[pair]]
        n, m = offsets[first[pair] + 1] - a, offsets[second[pair] + 1] - b
        others, weights = sounds[b : b + m], information[b : b + m]
        weight_a = weight_b = np.float32(0)
        for j in range(m):
            costs[0, j + 1] = weights[j] * distances[0, np.uint32(others[j])]
            weight_b += weights[j]
        for i in range(n):
            sound, weight = np.uint32(sounds[a + i]), information[a + i]  # unsigned is faster
            costs[i + 1, 0] = weight * distances[sound, 0]
            weight_a += weight
            for j in range(m):
                both = combined_information(weight, weights[j])
                costs[i + 1, j + 1] = both * distances[sound, np.uint32(others[j])]
        if len(partner):
            cost = best_path(costs, n, m, best, partner[written:])
        else:
            cost = least_cost(costs, n, m, best)
        distance[pair] = cost / max(weight_a, weight_b, np.float32(1e-9))
        written += n
