"""Where the sounds of a known proto-form stand among the columns of its reflexes."""

import numpy as np

from ...alignment.paths import best_path
from ...data import Ragged
from ...sounds import GAP, TONE, UNKNOWN
from .survey import Survey

_UNMATCHED, _SKIPPED = 0.55, 0.35  # a sound that no reflex has; a column that every reflex has
_COVER_SYMBOL = 0.7  # such as *K, from any sound: less than these two, so that its place decides


def place(survey: Survey, sets: np.ndarray, words: Ragged) -> np.ndarray:
    """Per sound of the `words`, one for each of the `sets`: its column, or -1.

    They are aligned by likeness, and then again with the correspondences that this shows.
    """
    distance = survey.phonetics.distance.copy()
    unknown = survey.phonetics.inventory.kinds == UNKNOWN
    distance[unknown] = distance[unknown].clip(max=_COVER_SYMBOL)
    columns = _aligned(survey, sets, words, distance)
    counts, found = np.zeros(distance.shape, np.float32), columns[columns >= 0]
    np.add.at(counts, (words.values[columns >= 0, None], survey.top[found]), survey.share[found])
    counts[:, GAP] = 0
    known = np.maximum(
        counts / (counts.sum(axis=1)[:, None] + 3), counts / (counts.sum(axis=0) + 3)
    )
    return _aligned(survey, sets, words, distance * (1 - 0.7 * known))


def _aligned(survey: Survey, sets: np.ndarray, words: Ragged, distance: np.ndarray) -> np.ndarray:
    kinds = survey.phonetics.inventory.kinds
    share = survey.share * (survey.top != GAP) / survey.presence[:, None]
    size = max(words.lengths.max(initial=0), survey.columns.alignments.widths.max()) + 1
    costs, best = np.zeros((2, size, size), np.float32)
    partner, found = np.empty(size, np.int16), np.empty(len(words.values), np.int64)
    for at, index in enumerate(sets.tolist()):
        word, (start, stop) = words[at], survey.columns.offsets[index : index + 2]
        apart, votes = distance[word[:, None, None], survey.top[start:stop]], share[start:stop]
        cost = 0.6 * (apart * votes).sum(2) + 0.4 * np.where(votes > 0, apart, 1).min(2)
        cost += 9 * (
            (kinds[word] == TONE)[:, None] != (kinds[survey.commonest[start:stop]] == TONE)
        )
        costs[1 : len(word) + 1, 1 : stop - start + 1] = cost
        costs[1 : len(word) + 1, 0] = _UNMATCHED
        costs[0, 1 : stop - start + 1] = _SKIPPED * survey.presence[start:stop]
        best_path(costs, len(word), stop - start, best, partner)
        own = partner[: len(word)]
        found[words.offsets[at] : words.offsets[at + 1]] = np.where(own >= 0, own + start, -1)
    return found
