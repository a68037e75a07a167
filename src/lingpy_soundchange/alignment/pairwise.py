"""Information-weighted sequence alignment and distance (Dellert 2019: 4.3.3)."""

from dataclasses import dataclass

import numpy as np

from ..data import Ragged
from ..data.ragged import offsets_of
from ..jit import chunks, kernel, parallel_map

_BATCH = 100_000
_LANES = 16
_UP, _LEFT, _BOTH = 1, 2, 3  # a step back in the first word, in the second, and in both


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
    """The recurrence of `paths`, for _LANES pairs at once so that the compiler vectorises it.

    It does so only on arrays that this very function has made.
    """
    (sounds, offsets, information), (first, second, distance, partner) = words, pairs
    size, written = longest_word(offsets, first, second) + 1, 0
    # By side, place and lane. What earlier words leave beyond the end of a word does no harm.
    sound, weight = np.zeros((2, size, _LANES), np.uint32), np.zeros((2, size, _LANES), np.float32)
    length, heavier = np.zeros((2, _LANES), np.int64), np.zeros(_LANES, np.float32)
    best, step = (
        np.zeros((size, size, _LANES), np.float32),
        np.empty((size, size, _LANES), np.int32),
    )
    insertion = np.empty((size, _LANES), np.float32)
    deletion, unlike = np.empty(_LANES, np.float32), np.empty(_LANES, np.float32)
    for start in range(0, len(first), _LANES):
        lanes, n, m = min(_LANES, len(first) - start), 0, 0
        for lane in range(lanes):
            heavier[lane] = 1e-9
            for side in range(2):
                word, total = second[start + lane] if side else first[start + lane], np.float32(0)
                length[side, lane] = offsets[word + 1] - offsets[word]
                for i in range(length[side, lane]):
                    at = np.uint64(offsets[word] + i)  # unsigned is faster
                    sound[side, i, lane], weight[side, i, lane] = sounds[at], information[at]
                    total += information[at]
                heavier[lane] = max(heavier[lane], total)
            n, m = max(n, length[0, lane]), max(m, length[1, lane])
        for j in range(m):
            for k in range(_LANES):
                insertion[j, k] = weight[1, j, k] * distances[0, sound[1, j, k]]
                best[0, j + 1, k] = best[0, j, k] + insertion[j, k]
        for i in range(n):
            for k in range(_LANES):
                deletion[k] = weight[0, i, k] * distances[sound[0, i, k], 0]
                best[i + 1, 0, k], step[i + 1, 0, k] = best[i, 0, k] + deletion[k], _UP
            for j in range(m):
                for k in range(_LANES):
                    unlike[k] = distances[sound[0, i, k], sound[1, j, k]]
                for k in range(_LANES):
                    match = combined_information(weight[0, i, k], weight[1, j, k]) * unlike[k]
                    up, left = best[i, j + 1, k] + deletion[k], best[i + 1, j, k] + insertion[j, k]
                    cost = best[i + 1, j + 1, k] = min(min(best[i, j, k] + match, up), left)
                    step[i + 1, j + 1, k] = _LEFT if cost == left else _UP if cost == up else _BOTH
        for lane in range(lanes):
            i, j = length[0, lane], length[1, lane]
            distance[start + lane] = best[i, j, lane] / heavier[lane]
            while i and len(partner):
                taken = step[i, j, lane]
                partner[written + i - 1] = j - 1 if taken == _BOTH else -1
                i, j = i - (taken & _UP), j - (taken >> 1)
            written += length[0, lane]
