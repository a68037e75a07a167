"""Distances between languages under random weights of the concepts."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..data import CognateSets, Wordlist
from .distances import from_counts

_MOST_CELLS = 4_000_000  # of one kind of count. Beyond them, concepts share a weight.


def resampled_distances(
    wordlist: Wordlist, sets: CognateSets, languages: Sequence[int], count: int, seed: int
) -> Iterator[np.ndarray]:
    """First the distances with all concepts alike, then `count` under random weights."""
    counts = _counts_by_concept(wordlist, sets, languages)
    weights = np.random.default_rng(seed).exponential(size=(count + 1, len(counts)))
    weights[0] = 1
    for each in weights.astype(np.float32):
        yield from_counts(*np.tensordot(each, counts, 1).astype(np.float64)).distance


def _counts_by_concept(
    wordlist: Wordlist, sets: CognateSets, languages: Sequence[int]
) -> np.ndarray:
    """Shape (groups of concepts, 4, languages, languages), as `from_counts` takes them."""
    size, place = len(languages), np.full(len(wordlist.languages), -1)
    place[languages] = np.arange(size)
    sets = sets.select(~wordlist.loan[sets.form] & (place[wordlist.language[sets.form]] >= 0))
    language, member_set = place[wordlist.language[sets.form]], sets.set_index
    rank = np.argsort(np.argsort([each.id for each in wordlist.concepts]))
    used, concept = np.unique(rank[wordlist.concept[sets.form]], return_inverse=True)
    counts = np.zeros((min(len(used), _MOST_CELLS // size**2), 4, size, size), np.float32)

    def incidence(rows: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distinct, column = np.unique(keys, return_inverse=True)
        matrix = np.zeros((size, len(distinct)), np.float32)
        matrix[rows, column] = 1
        return matrix, distinct

    for at, members in _groups(concept):
        present = incidence(language[members], member_set[members])[0]
        fewer = np.minimum.outer(*[present.sum(axis=1)] * 2)  # synonyms do not count against a pair
        counts[at % len(counts), :2] += present @ present.T / np.maximum(fewer, 1), fewer > 0

    # The sounds of a set that has several meanings are all compared under the first.
    home = np.full(len(sets), len(used))
    np.minimum.at(home, member_set, concept)
    words, kinds = sets.words(wordlist), len(wordlist.inventory)
    owner = words.row_of_value
    cell = member_set[owner] * kinds + words.values
    for at, chosen in _groups(home[member_set[owner]]):
        sounds, cells = incidence(language[owner[chosen]], cell[chosen])
        per_set = np.add.reduceat(sounds, np.unique(cells // kinds, return_index=True)[1], axis=1)
        counts[at % len(counts), 2:] += sounds @ sounds.T, per_set @ np.sign(per_set).T
    return counts


def _groups(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts[1:]))
