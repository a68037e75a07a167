"""Pairs of words from the same group, as many as estimating correspondences needs."""

import numpy as np

from ..data.ragged import offsets_of, spans


def pairs_within(
    group: np.ndarray, language: np.ndarray, limit: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of indices with one `group` (none if negative) and two languages.

    All of them if there are no more than `limit`, else about that many, drawn at random.
    """
    order = np.flatnonzero(group >= 0)
    order = order[np.argsort(group[order], kind="stable")]
    sizes = np.bincount(group[order])
    starts, place = offsets_of(sizes), np.arange(len(order))
    later = starts[group[order] + 1] - place - 1
    if later.sum() <= limit:
        one, other = np.repeat(place, later), spans(place + 1, later)
    else:
        one = random.integers(len(order), size=limit)
        other = starts[group[order[one]]] + random.integers(sizes[group[order[one]]])
    first, second = order[one], order[other]
    differ = language[first] != language[second]
    return first[differ].astype(np.int32), second[differ].astype(np.int32)
