"""How one language reshapes another's words, learned from the two wordlists alone."""

import numpy as np

from ...alignment.pairwise import align_pairs
from ...data import Ragged
from ...data.ragged import offsets_of
from ..phonotactics import bigrams_of

_GAP_COST = 0.55
_CLOSENESS = 0.1  # of feature distance, over which a substitution becomes e times less likely
_PRIOR_WEIGHT, _NATIVE_PRIOR_WEIGHT = 4.0, 20.0
_AFFIX_PRIOR = np.array([[0.9, 0.03, 0.03, 0.02, 0.02], [0.7, 0.09, 0.08, 0.05, 0.08]])
_LOSS_PRIOR = np.array([0.08, 0.25, 0.25])  # inside the source, second to last, last
_INSERTION = 0.04
_LONGEST_AFFIX = _AFFIX_PRIOR.shape[1] - 1


class Adaptation:
    """Compares two stories for each case: the word is an adapted copy of the source, with native
    affixes at either end, or it is drawn from a bigram model of the native words."""

    def __init__(
        self,
        words: Ragged,
        sources: Ragged,
        word: np.ndarray,
        source: np.ndarray,
        distances: np.ndarray,
    ) -> None:
        """A case pairs `words[word]` with `sources[source]`; `distances` are between sounds."""
        used, local = np.unique(np.r_[0, words.values, sources.values], return_inverse=True)
        offsets = offsets_of(np.r_[words.lengths, sources.lengths])
        both, source = Ragged(local[1:].astype(np.int32), offsets), source + len(words)
        words = both.take(np.arange(len(words)))
        distances, self._size = distances[np.ix_(used, used)], len(used)
        costs = np.sqrt(distances)
        costs[0, 1:] = costs[1:, 0] = _GAP_COST
        partner = align_pairs(both, np.ones(len(both.values)), word, source, costs).partner

        # Per aligned pair of sounds: its case, and its places in the word and in the source.
        case = partner.row_of_value
        place = np.arange(len(case)) - partner.offsets[case]
        case, place, facing = (each[partner.values >= 0] for each in (case, place, partner.values))
        self._sources, self._bigrams = both.take(source), bigrams_of(words, self._size)
        self._in_source = self._sources.offsets[case] + facing
        self._in_word = self._bigrams.offsets[word][case] + place
        self._word_end = self._bigrams.offsets[word + 1] - 1
        self._affixes, self._inserted = _unaligned(words.lengths[word], case, place)

        frequency = np.sqrt(np.bincount(words.values, minlength=self._size))
        similar = _shares(frequency * np.exp(-distances / _CLOSENESS) + 1e-12)
        self._substitution_prior = 0.97 * similar + 0.03 * _shares(frequency)

    def log_ratios(self, copies: np.ndarray, borrowed: np.ndarray) -> np.ndarray:
        """Per case, given how likely each case and each word were last thought to be loans."""
        native, case = self._native_logs(1 - borrowed), self._sources.row_of_value
        sound, kept = self._sources.values, self._in_source
        ending = (np.arange(len(case)) - self._sources.offsets[case + 1] + len(_LOSS_PRIOR)).clip(0)
        is_kept, prior = np.zeros(len(case), int), _LOSS_PRIOR[ending]
        is_kept[kept], prior[kept] = 1, 1 - prior[kept]
        logs = _log_chances(ending * self._size + sound, is_kept, copies[case], prior)
        outcome = self._bigrams.values[self._in_word] % self._size
        prior = self._substitution_prior[sound[kept], outcome]
        logs[kept] += _log_chances(sound[kept], outcome, copies[case[kept]], prior)
        logs[kept] -= native[self._in_word]
        ratios = np.bincount(case, logs, len(copies)) + self._inserted * np.log(_INSERTION)
        for lengths, priors in zip(self._affixes, _AFFIX_PRIOR):
            ratios += _log_chances(0 * lengths, lengths, copies / 4, priors[lengths])
        # The longest class of suffix stands for all longer ones, which end as native words do.
        return ratios - native[self._word_end] * (self._affixes[1] < _LONGEST_AFFIX)

    def _native_logs(self, nativeness: np.ndarray) -> np.ndarray:
        weight = nativeness[self._bigrams.row_of_value]
        before, after = np.divmod(self._bigrams.values, self._size)
        unigram = (_others(after, weight) + 0.5) / (weight.sum() + 0.5 * self._size)
        return _log_chances(before, after, weight, unigram, _NATIVE_PRIOR_WEIGHT)


def _unaligned(
    lengths: np.ndarray, case: np.ndarray, place: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Per case: the lengths of prefix and suffix, and the sounds inserted between them."""
    start, stop = lengths.copy(), np.zeros(len(lengths), int)
    np.minimum.at(start, case, place)
    np.maximum.at(stop, case, place + 1)
    stop = np.maximum(start, stop)
    inserted = stop - start - np.bincount(case, minlength=len(lengths))
    return np.minimum([start, lengths - stop], _LONGEST_AFFIX), inserted


def _log_chances(
    context: np.ndarray,
    outcome: np.ndarray,
    weights: np.ndarray,
    prior: np.ndarray,
    prior_weight: float = _PRIOR_WEIGHT,
) -> np.ndarray:
    """Of each outcome in its context, judged by all other observations: none vouches for itself."""
    same = _others(context * (outcome.max(initial=0) + 1) + outcome, weights)
    return np.log((same + prior_weight * prior) / (_others(context, weights) + prior_weight))


def _others(key: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.bincount(key, weights)[key] - weights


def _shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=-1, keepdims=True)
