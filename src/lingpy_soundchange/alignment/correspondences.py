"""Sound correspondences as permutation PMI on information-weighted counts (Dellert 2019: 4.4)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import Ragged
from ..jit import kernel
from ..sounds import GAP, TONE, Inventory
from ..sounds.distance import feature_distances
from .pairwise import align_pairs, combined_information, edit_distances

CANDIDATE_DISTANCE = 0.5
ROUNDS = 3
PERMUTATIONS = 10
_NEVER = 1e6  # the distance between a tone and any other sound
_PRIOR_WEIGHT = 1.0  # in expected cases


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
    distances = ((2 - np.clip(pmi, -1, 2)) / 3).astype(np.float32)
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


def global_correspondences(
    words: Ragged,
    information: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    prior: Correspondences,
    random: np.random.Generator,
    *,
    cognate: bool = False,
    permutations: int = PERMUTATIONS,
) -> Correspondences:
    """Symmetric correspondences from pairs of words with one meaning.

    Pairs count if they look alike, at first by edit distance, or if known to be `cognate`.
    """
    found, pairs, size = prior, (first, second), len(prior.pmi)
    for number in range(ROUNDS):
        if number and not cognate:
            pairs = _candidates(words, information, first, second, found.distances)
        elif not cognate:
            ones = np.ones_like(information)
            pairs = _candidates(words, ones, first, second, edit_distances(size))
        counts = _counts(words, information, pairs, found.distances, random, permutations)
        del found  # it is large where sounds are many
        both_ways = [(np.r_[at, at % size * size + at // size], np.r_[n, n]) for at, n in counts]
        found = _estimate(both_ways, prior)
    return found


def pair_correspondences(
    words: Ragged,
    information: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    overall: Correspondences,
    random: np.random.Generator,
) -> Correspondences:
    """Correspondences from the language of the first words to that of the second.

    No distance exceeds the one in `overall`, so that loans still look alike.
    """
    found = overall
    for _ in range(ROUNDS):
        pairs = _candidates(words, information, first, second, found.distances)
        counts = _counts(words, information, pairs, found.distances, random, PERMUTATIONS)
        found = _estimate(counts, overall)
        np.minimum(found.distances, overall.distances, out=found.distances)
    return found


def _candidates(
    words: Ragged, weights: np.ndarray, first: np.ndarray, second: np.ndarray, distances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    alike = align_pairs(words, weights, first, second, distances).distance < CANDIDATE_DISTANCE
    return first[alike], second[alike]


def _counts(
    words: Ragged,
    information: np.ndarray,
    pairs: tuple[np.ndarray, np.ndarray],
    distances: np.ndarray,
    random: np.random.Generator,
    permutations: int,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The cells and their counts in the `pairs`, and the same after shuffling them."""
    first, second = (each.astype(np.int32) for each in pairs)
    shuffled = random.permuted(np.tile(second, (permutations, 1)), axis=1).ravel()
    found, counts = [], np.zeros(distances.shape)
    for times, others in ((1, second), (permutations, shuffled)):
        ones = np.tile(first, times)
        partner = align_pairs(words, information, ones, others, distances).partner.values
        _count((words.values, words.offsets, information), (ones, others, partner), counts)
        cells = np.flatnonzero(counts)
        found.append((cells, counts.flat[cells] / times))
        counts.flat[cells] = 0
    return found


def _estimate(
    counted: list[tuple[np.ndarray, np.ndarray]], prior: Correspondences
) -> Correspondences:
    """Pairs of sounds that were never counted keep their prior."""
    pmi, distances = prior.pmi.copy(), prior.distances.copy()
    cells = np.unique(np.concatenate([at for at, _ in counted]))
    counts = np.array([np.bincount(cells.searchsorted(at), n, len(cells)) for at, n in counted])
    ratio = (counts[0] + _PRIOR_WEIGHT * np.exp(pmi.flat[cells])) / (counts[1] + _PRIOR_WEIGHT)
    pmi.flat[cells] = logs = np.log(ratio, out=np.full(len(cells), -np.inf), where=ratio > 0)
    distances.flat[cells] = distances_of(logs)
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
