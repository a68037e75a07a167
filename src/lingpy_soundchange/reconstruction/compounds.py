"""A compound that is judged, as a whole, to be in the sets of its parts."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..data import Alignments, CognateSets, Ragged
from ..data.ragged import offsets_of, spans
from ..sounds import Inventory
from ..sounds.distance import feature_distances

_ALIKE = 0.35  # the distance up to which a sound matches


def cut_into_parts(
    sets: CognateSets, alignments: Alignments, inventory: Inventory, free: np.ndarray
) -> CognateSets:
    """Each `free` set keeps the stretch that matches its other words, if the stretches lie
    apart."""
    _, word, copies = np.unique(
        (sets.form * np.int64(1024) + sets.start) * 1024 + sets.stop,
        return_inverse=True,
        return_counts=True,
    )
    shared, words = copies[word] > 1, alignments.words
    if not shared.any():
        return sets
    owner = words.row_of_value
    column = np.append(0, np.cumsum(alignments.widths))[sets.set_index][owner] + alignments.columns
    alone = ~shared[owner]
    keys, counts = np.unique(
        column[alone] * len(inventory) + words.values[alone], return_counts=True
    )
    usual, ranked = np.zeros(column.max() + 1, int), keys[np.argsort(counts, kind="stable")]
    usual[ranked // len(inventory)] = ranked % len(inventory)
    company = np.bincount(sets.set_index, ~shared)[sets.set_index][owner]
    filled = 2 * np.bincount(column[alone], minlength=len(usual))[column] >= np.maximum(company, 1)
    matches = np.flatnonzero(
        ~alone
        & free[sets.set_index][owner]
        & filled
        & (feature_distances(inventory)[words.values, usual[column]] < _ALIKE)
    )
    stretches: dict[int, list[int]] = {}
    for member, place in zip(
        owner[matches].tolist(), (matches - words.offsets[owner[matches]]).tolist()
    ):
        stretches.setdefault(member, []).append(place)
    parts: dict[int, list[tuple[int, int, int]]] = {}
    for member, places in stretches.items():
        if len(places) > 1:
            parts.setdefault(word[member], []).append((places[0], places[-1], member))
    start, stop = sets.start.copy(), sets.stop.copy()
    for own in map(sorted, parts.values()):
        for (_, last, before), (first, _, after) in (
            pairwise(own) if all(a[1] < b[0] for a, b in pairwise(own)) else ()
        ):
            stop[before] = start[after] = sets.start[after] + (last + first + 1) // 2
    return replace(sets, start=start, stop=stop)


def trimmed(alignments: Alignments, skipped: np.ndarray, lengths: np.ndarray) -> Alignments:
    """With a stretch of each member."""
    at = spans(alignments.words.offsets[:-1] + skipped, lengths)
    words = Ragged(alignments.words.values[at], offsets_of(lengths))
    return Alignments.compact(alignments.offsets, words, alignments.columns[at])
