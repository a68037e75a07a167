"""Sound correspondences as permutation PMI on information-weighted counts (Dellert 2019: 4.4)."""

from dataclasses import dataclass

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
    observed: np.ndarray  # information-weighted counts in likely cognates
    expected: np.ndarray  # the same, after shuffling these words
    distances: np.ndarray  # what IWSA charges, from 0 to 1


def distances_of(pmi: np.ndarray) -> np.ndarray:
    """The book's mapping: a PMI of 2 and more is free, and -1 and less costs 1."""
    distances = ((2 - np.clip(pmi, -1, 2)) / 3).astype(np.float32)
    distances[pmi == -np.inf] = _NEVER
    return distances


def assumed(pmi: np.ndarray) -> Correspondences:
    """Correspondences that rest on no counts."""
    return Correspondences(pmi, np.zeros(pmi.shape), np.zeros(pmi.shape), distances_of(pmi))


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
    distances, pairs = prior.distances, (first, second)
    if not cognate:
        ones = np.ones_like(information)
        pairs = _candidates(words, ones, first, second, edit_distances(len(distances)))
    for number in range(ROUNDS):
        if number and not cognate:
            pairs = _candidates(words, information, first, second, distances)
        counts = _counts(words, information, pairs, distances, random, permutations)
        for each in counts:
            each += each.T
        found = _estimate(*counts, prior)
        if number < ROUNDS - 1:
            distances = found.distances
            del found, counts, each  # they are large where sounds are many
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
        found = _estimate(*counts, overall)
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
) -> tuple[np.ndarray, np.ndarray]:
    def count(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        partner = align_pairs(words, information, one, other, distances).partner.values
        counts = np.zeros(distances.shape)
        _count((words.values, words.offsets, information), (one, other, partner), counts)
        return counts

    first, second = (each.astype(np.int32) for each in pairs)
    shuffled = random.permuted(np.tile(second, (permutations, 1)), axis=1).ravel()
    return count(first, second), count(np.tile(first, permutations), shuffled) / permutations


def _estimate(
    observed: np.ndarray, expected: np.ndarray, prior: Correspondences
) -> Correspondences:
    """Pairs of sounds that were never counted keep their prior."""
    at, pmi, distances = (observed > 0) | (expected > 0), prior.pmi.copy(), prior.distances.copy()
    ratio = (observed[at] + _PRIOR_WEIGHT * np.exp(pmi[at])) / (expected[at] + _PRIOR_WEIGHT)
    pmi[at] = logs = np.log(ratio, out=np.full_like(ratio, -np.inf), where=ratio > 0)
    distances[at] = distances_of(logs)
    return Correspondences(pmi, observed, expected, distances)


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
