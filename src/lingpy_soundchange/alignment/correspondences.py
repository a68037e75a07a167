"""Sound correspondences as permutation PMI on information-weighted counts (Dellert 2019: 4.4)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import Ragged
from ..jit import kernel
from ..sounds import GAP, TONE, Inventory
from ..sounds.distance import feature_distances
from .pairwise import align_pairs, combined_information, edit_distances
from .shuffling import passed_on

CANDIDATE_DISTANCE = 0.5
ROUNDS = 3
PERMUTATIONS = 10
_NEVER = 1e6  # the distance between a tone and any other sound
_PRIOR_WEIGHT = 1.0  # in expected cases
Counts = list[tuple[np.ndarray, np.ndarray]]  # observed and expected: flat cells and their counts
Trials = list[
    tuple[int, np.ndarray, np.ndarray]
]  # true and shuffled pairs, and how many times over


@dataclass(frozen=True, eq=False)
class Correspondences:
    """Arrays of shape (sounds of the first words, sounds of the second); index 0 is the gap."""

    pmi: np.ndarray  # minus infinity for sounds that never align
    distances: np.ndarray  # what IWSA charges, from 0 to 1
    cells: np.ndarray  # the flat indices of the pairs of sounds that were counted
    counts: np.ndarray  # (2, cells): `observed` and `expected`

    @cached_property
    def observed(self) -> np.ndarray:
        """Information-weighted counts in likely cognates."""
        return np.bincount(self.cells, self.counts[0], self.pmi.size).reshape(self.pmi.shape)

    @cached_property
    def expected(self) -> np.ndarray:
        """The same, after shuffling these words."""
        return np.bincount(self.cells, self.counts[1], self.pmi.size).reshape(self.pmi.shape)


def distances_of(pmi: np.ndarray) -> np.ndarray:
    """The book's mapping: a PMI of 2 and more is free, and -1 and less costs 1."""
    distances = ((2 - pmi.clip(-1, 2)) / 3).astype(np.float32)
    distances[pmi == -np.inf] = _NEVER
    return distances


def assumed(pmi: np.ndarray) -> Correspondences:
    """Correspondences that rest on no counts."""
    return Correspondences(pmi, distances_of(pmi), np.zeros(0, int), np.zeros((2, 0)))


def feature_correspondences(inventory: Inventory) -> Correspondences:
    """What to expect of two sounds before any data: the fallback for rare sounds."""
    pmi = np.maximum(1.7 - 5 * feature_distances(inventory), -2)
    np.fill_diagonal(pmi, 2.5)
    tone = inventory.kinds == TONE
    pmi[tone[:, None] != tone] = -np.inf
    pmi[GAP] = pmi[:, GAP] = 0
    return assumed(pmi)


@dataclass(frozen=True, eq=False)
class WordPairs:
    """Pairs of words with one meaning, to learn correspondences from."""

    words: Ragged
    information: np.ndarray
    pairs: np.ndarray  # (2, pairs): indices into `words`
    random: np.random.Generator
    permutations: int = PERMUTATIONS
    hashes: np.ndarray | None = None  # per word; with these, chance has no part in shuffling

    def overall(self, prior: Correspondences, cognate: bool = False) -> Correspondences:
        """Symmetric ones, from pairs that look alike, at first by edit distance, or are cognate."""
        found, size = prior, len(prior.pmi)
        trials = self._trials(self.pairs) if cognate else []
        for number in range(ROUNDS):
            if number and not cognate:
                trials = self._trials(self._alike(self.information, found.distances))
            elif not cognate:
                ones = np.ones_like(self.information)
                trials = self._trials(self._alike(ones, edit_distances(size)))
            counts = self._counts(trials, found.distances)
            del found  # it is large where sounds are many
            mirrored = [(np.r_[at, at % size * size + at // size], np.r_[n, n]) for at, n in counts]
            found = _estimate(mirrored, prior)
        return found

    def between(self, overall: Correspondences) -> Correspondences:
        """Of two languages. No distance exceeds that in `overall`, so loans still look alike."""
        found = overall
        for _ in range(ROUNDS):
            trials = self._trials(self._alike(self.information, found.distances))
            found = _estimate(self._counts(trials, found.distances), overall)
            np.minimum(found.distances, overall.distances, out=found.distances)
        return found

    def _alike(self, weights: np.ndarray, distances: np.ndarray) -> np.ndarray:
        aligned = align_pairs(self.words, weights, self.pairs[0], self.pairs[1], distances, False)
        return self.pairs.compress(aligned.distance < CANDIDATE_DISTANCE, axis=1)

    def _shuffled(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        if self.hashes is not None:
            return passed_on(self.hashes[first], self.hashes[second], second, self.permutations)
        return self.random.permuted(second[None].repeat(self.permutations, 0), axis=1)

    def _trials(self, pairs: np.ndarray) -> Trials:
        first, second = pairs.astype(np.int32, order="C")
        shuffled = self._shuffled(first, second).ravel()
        return [
            (1, first, second),
            (self.permutations, np.tile(first, self.permutations), shuffled),
        ]

    def _counts(self, trials: Trials, distances: np.ndarray) -> Counts:
        words, found, counts = self.words, [], np.zeros(distances.size)
        for times, ones, others in trials:
            partner = align_pairs(words, self.information, ones, others, distances).partner.values
            sounds = words.values, words.offsets, self.information
            _count(sounds, (ones, others, partner), counts.reshape(distances.shape))
            found.append((cells := (counts > 0).nonzero()[0], counts[cells] / times))
            counts[cells] = 0
        return found


def _estimate(counted: Counts, prior: Correspondences) -> Correspondences:
    """Pairs of sounds that were never counted keep their prior."""
    pmi, distances, seen = prior.pmi.copy(), prior.distances.copy(), np.zeros(prior.pmi.size, bool)
    seen[counted[0][0]] = seen[counted[1][0]] = True
    cells = seen.nonzero()[0]
    counts = np.array([np.bincount(cells.searchsorted(at), n, len(cells)) for at, n in counted])
    ratio = (counts[0] + _PRIOR_WEIGHT * np.exp(pmi.take(cells))) / (counts[1] + _PRIOR_WEIGHT)
    pmi.put(cells, logs := np.log(ratio, out=np.full(len(cells), -np.inf), where=ratio > 0))
    distances.put(cells, distances_of(logs))
    return Correspondences(pmi, distances, cells, counts)


@kernel
def _count(words: tuple, pairs: tuple, counts: np.ndarray) -> None:
    (sounds, offsets, information), (first, second, partner) = words, pairs
    read = 0
    for pair in range(len(first)):
        start = following = offsets[second[pair]]
        for a in range(offsets[first[pair]], offsets[first[pair] + 1]):
            b = start + partner[read]
            read += 1
            if b < start:
                counts[sounds[a], 0] += information[a]
                continue
            counts[sounds[a], sounds[b]] += combined_information(information[a], information[b])
            for skipped in range(following, b):
                counts[0, sounds[skipped]] += information[skipped]
            following = b + 1
        for skipped in range(following, offsets[second[pair] + 1]):
            counts[0, sounds[skipped]] += information[skipped]
