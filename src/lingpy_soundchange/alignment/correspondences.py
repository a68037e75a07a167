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
    return np.where(pmi == -np.inf, _NEVER, (2 - np.clip(pmi, -1, 2)) / 3).astype(np.float32)


def assumed(pmi: np.ndarray) -> Correspondences:
    """Correspondences that rest on no counts."""
    return Correspondences(pmi, np.zeros_like(pmi), np.zeros_like(pmi), distances_of(pmi))


def feature_correspondences(inventory: Inventory) -> Correspondences:
    """What to expect of two sounds before any data: the fallback for rare sounds."""
    pmi = np.maximum(1.7 - 5 * feature_distances(inventory), -2)
    np.fill_diagonal(pmi, 2.5)
    return assumed(alignable(pmi, inventory))


def alignable(pmi: np.ndarray, inventory: Inventory) -> np.ndarray:
    """Scores in which tones meet only tones, and every sound may face a gap."""
    tone = inventory.kinds == TONE
    pmi = np.where(tone[:, None] == tone, pmi, -np.inf)
    pmi[GAP] = pmi[:, GAP] = 0
    return pmi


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
    found = prior
    weights, distances = np.ones_like(information), edit_distances(len(prior.pmi))
    for _ in range(ROUNDS):
        pairs = first, second
        if not cognate:
            pairs = _candidates(words, weights, first, second, distances)
        seen, chance = _counts(words, information, *pairs, found.distances, random, permutations)
        found = _estimate(seen + seen.T, chance + chance.T, prior)
        weights, distances = information, found.distances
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
        counts = _counts(words, information, *pairs, found.distances, random, PERMUTATIONS)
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
    first: np.ndarray,
    second: np.ndarray,
    distances: np.ndarray,
    random: np.random.Generator,
    permutations: int,
) -> tuple[np.ndarray, np.ndarray]:
    def count(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        partner = align_pairs(words, information, one, other, distances).partner.values
        counts = np.zeros(distances.shape)
        _count(words.values, words.offsets, information, one, other, partner, counts)
        return counts

    first, second = first.astype(np.int32), second.astype(np.int32)
    shuffled = random.permuted(np.tile(second, (permutations, 1)), axis=1).ravel()
    return count(first, second), count(np.tile(first, permutations), shuffled) / permutations


def _estimate(
    observed: np.ndarray, expected: np.ndarray, prior: Correspondences
) -> Correspondences:
    ratio = (observed + _PRIOR_WEIGHT * np.exp(prior.pmi)) / (expected + _PRIOR_WEIGHT)
    pmi = np.log(ratio, out=np.full_like(ratio, -np.inf), where=ratio > 0)
    return Correspondences(pmi, observed, expected, distances_of(pmi))


@kernel
def _count(
    sounds: np.ndarray,
    offsets: np.ndarray,
    information: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    partner: np.ndarray,
    counts: np.ndarray,
) -> None:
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
