"""What the other words of a concept say about a pair.

A word's circle is the words that are likely cognate with it, itself included. Two words gain
if their circles are alike, are found in related languages, and seldom meet in one language.
"""

import numpy as np

from ..jit import fast_kernel, kernel, lean_kernel

# Planes of a concept's matrix, each 0 where two words were not compared.
_COMPARED, _PROBABILITY, _LOG_ODDS, _KINSHIP, _SAME_LANGUAGE, _PLANES = range(6)
_PAIR = (
    *("log-odds", "circles' probability", "circles' log-odds", "circles' kinship", "circles meet"),
    *("probability", "kinship", "same language", "concept's mean", "concept's excess", "words"),
    *("bridge", "ratio of circles"),
)
_SIDE = (
    *("fit to circle", "log-odds in circle", "fit to kin", "synonym"),
    *("isolation", "share in circle", "best link", "mean kinship"),
)
MEASURES = (*_PAIR, *(f"{side} {name}" for side in ("smaller", "larger") for name in _SIDE))
_OF_PAIR, _OF_SIDE = len(_PAIR), len(_SIDE)
_OUTSIDE_CIRCLE = 0.02


@kernel
def measure_neighbourhoods(
    forms: tuple, pairs: tuple, language: np.ndarray, kinship: np.ndarray, out: np.ndarray
) -> None:
    """Fill the first columns of `out` with the MEASURES, a row for each pair of a run of concepts.

    `kinship` is the share of cognates between two languages.
    """
    members, bounds, place = forms
    offsets, first, second, log_odds = pairs
    for concept in range(len(offsets) - 1):
        size = bounds[concept + 1] - bounds[concept]
        width = (size + 7) // 8 * 8
        planes = np.zeros((size, _PLANES * width), np.float32)
        circle, kin = np.zeros((size, width), np.float32), np.zeros((size, width), np.float32)
        mean = excess = 0.0
        for pair in range(offsets[concept], offsets[concept + 1]):
            a, b = language[first[pair]], language[second[pair]]
            likely = 1 / (1 + np.exp(-log_odds[pair]))
            mean += likely
            excess += likely - kinship[a, b]
            for i, j in ((first[pair], second[pair]), (second[pair], first[pair])):
                row = planes[place[i]]
                row[_COMPARED * width + place[j]] = 1
                row[_PROBABILITY * width + place[j]] = likely
                row[_LOG_ODDS * width + place[j]] = min(max(log_odds[pair], -8.0), 8.0)
                row[_KINSHIP * width + place[j]] = kinship[a, b]
                row[_SAME_LANGUAGE * width + place[j]] = a == b
                if likely * likely > _OUTSIDE_CIRCLE:
                    circle[place[i], place[j]] = likely * likely
                kin[place[i], place[j]] = (a != b) * kinship[a, b] ** 6 + 1e-6
        words = np.zeros((size, 3), np.float32)  # size of the circle, best link, mean kinship
        for i in range(size):
            circle[i, i], compared = 1, 1e-3
            for j in range(size):
                words[i, 0] += circle[i, j]
                words[i, 1] = max(words[i, 1], planes[i, _PROBABILITY * width + j])
                words[i, 2] += planes[i, _KINSHIP * width + j]
                compared += planes[i, _COMPARED * width + j]
            words[i, 2] /= compared
        by_circle = _product(circle, planes, _PLANES * width)
        by_kin = _product(kin, planes, 2 * width)
        speaker = language[members[bounds[concept] : bounds[concept + 1]]]
        order = planes.view(np.int32)  # positive floats order as their bits do, which is faster

        count = offsets[concept + 1] - offsets[concept]
        for pair in range(offsets[concept], offsets[concept + 1]):
            row, i, j = out[pair - offsets[0]], place[first[pair]], place[second[pair]]
            if words[i, 0] > words[j, 0]:
                i, j = j, i
            _between_circles(by_circle[i], circle[j], width, row)
            for plane in (_PROBABILITY, _LOG_ODDS, _KINSHIP):
                row[plane] /= row[_COMPARED]
            row[_SAME_LANGUAGE] /= words[i, 0]
            row[_COMPARED] = planes[i, _LOG_ODDS * width + j]
            row[5] = planes[i, _PROBABILITY * width + j]
            row[6] = planes[i, _KINSHIP * width + j]
            row[7] = speaker[i] == speaker[j]
            row[8], row[9] = mean / count, excess / count
            row[10] = np.log(np.float32(min(size, 100)))
            row[11], row[12] = _best_bridge(order, i, j, width), words[i, 0] / words[j, 0]
            for side in range(2):
                at = _OF_PAIR + side * _OF_SIDE
                _from_one_side((planes[i], by_circle[i], by_kin[i]), speaker, j, width, row[at:])
                row[at + 4], row[at + 5] = 1 / np.sqrt(words[i, 0]), words[i, 0] / size
                row[at + 6], row[at + 7] = words[i, 1], words[i, 2]
                i, j = j, i


@fast_kernel
def _product(weights: np.ndarray, planes: np.ndarray, columns: int) -> np.ndarray:
    product = np.zeros((len(planes), columns), np.float32)
    for i in range(len(planes)):
        total = product[i]
        for k in range(len(planes)):
            weight, row = weights[i, k], planes[k]
            if weight:
                for j in range(len(total)):
                    total[j] += weight * row[j]
    return product


@fast_kernel
def _between_circles(sums: np.ndarray, circle: np.ndarray, width: int, out: np.ndarray) -> None:
    """Each plane, summed over all pairs from the one circle and the other."""
    for plane in range(_PLANES):
        total, of_plane = np.float32(0), sums[plane * width :]
        for k in range(len(circle)):
            total += of_plane[k] * circle[k]
        out[plane] = total


@lean_kernel
def _best_bridge(order: np.ndarray, i: int, j: int, width: int) -> np.float32:
    """The weaker link of the best path through a third word."""
    one, other = order[i, width : 2 * width], order[j, width : 2 * width]
    best = np.int32(0)
    for k in range(len(one)):
        best = max(best, min(one[k], other[k]))
    return np.int32(best).view(np.float32)


@lean_kernel
def _from_one_side(word: tuple, speaker: np.ndarray, j: int, width: int, out: np.ndarray) -> None:
    """How word `j` fits a word's circle and its next of kin, and whether a synonym fits better."""
    planes, by_circle, by_kin = word
    likely = _PROBABILITY * width
    others = by_circle[j] - 1
    out[0] = (by_circle[likely + j] - planes[likely + j]) / (others + 0.3)
    out[1] = by_circle[_LOG_ODDS * width + j] / by_circle[j]
    out[2] = by_kin[likely + j] / (by_kin[j] + 1e-6)
    out[3] = 0
    for step in (-1, 1):
        k = j + step
        while 0 <= k < len(speaker) and speaker[k] == speaker[j]:
            out[3] = max(out[3], planes[likely + k])
            k += step
