"""How one language reshapes another's words, learned from the two wordlists alone."""

import numpy as np

from ..alignment.pairwise import align_pairs
from ..data import Ragged

_GAP_COST = 0.55
_CLOSENESS = 0.1  # of feature distance, over which a substitution becomes e times less likely
_PRIOR_WEIGHT = 4.0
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
        both = Ragged(
            local[1:].astype(np.int32),
            np.r_[words.offsets, words.offsets[-1] + sources.offsets[1:]],
        )
        distances, self._size = distances[np.ix_(used, used)], len(used)
        words, self._word = words.with_values(both.values[: words.offsets[-1]]), word
        costs = np.sqrt(distances)
        costs[0, 1:] = costs[1:, 0] = _GAP_COST
        source = source + len(words)
        partner = align_pairs(both, np.ones(len(both.values)), word, source, costs).partner

        before = np.insert(words.values, words.offsets[:-1], 0)
        self._bigram = before * self._size + np.insert(words.values, words.offsets[1:], 0)
        self._owner = np.repeat(np.arange(len(words)), words.lengths + 1)
        self._first = words.offsets[word] + word  # per case: its word's first bigram

        case = partner.row_of_value
        place = np.arange(len(case)) - partner.offsets[case]
        case, place, facing = (each[partner.values >= 0] for each in (case, place, partner.values))
        copied = both.take(source)
        self._case = copied.row_of_value
        self._ending = np.maximum(
            np.arange(len(self._case)) - copied.offsets[self._case + 1] + 3, 0
        )
        self._sound = copied.values
        self._matched, self._bigram_at = copied.offsets[case] + facing, self._first[case] + place
        self._outcome = np.zeros(len(self._sound), int)
        self._outcome[self._matched] = self._bigram[self._bigram_at] % self._size

        self._length = words.lengths[word]
        start, stop = self._length.copy(), np.zeros(len(word), int)
        np.minimum.at(start, case, place)
        np.maximum.at(stop, case, place + 1)
        stop = np.maximum(start, stop)
        self._affixes = np.minimum([start, self._length - stop], _LONGEST_AFFIX)
        self._inserted = stop - start - np.bincount(case, minlength=len(word))

        frequency = np.sqrt(np.bincount(words.values, minlength=self._size))
        likeness = frequency * np.exp(-distances / _CLOSENESS) + 1e-12
        likeness = 0.97 * _shares(likeness) + 0.03 * _shares(frequency)
        self._prior = likeness

    def log_ratios(self, copies: np.ndarray, borrowed: np.ndarray) -> np.ndarray:
        """Per case, given how likely each case and each word were last thought to be loans.

        No case or word is counted as evidence for itself.
        """
        size, native = self._size, self._native_logs(1 - borrowed)
        weight, is_kept = copies[self._case], self._outcome > 0

        def others(key: np.ndarray, weights: np.ndarray) -> np.ndarray:
            return np.bincount(key, weights)[key] - weights

        def learned(
            context: np.ndarray, outcome: np.ndarray, weights: np.ndarray, prior: np.ndarray
        ) -> np.ndarray:
            same = others(context * (outcome.max(initial=0) + 1) + outcome, weights)
            return np.log(
                (same + _PRIOR_WEIGHT * prior) / (others(context, weights) + _PRIOR_WEIGHT)
            )

        loss = _LOSS_PRIOR[self._ending]
        logs = learned(
            self._ending * size + self._sound,
            is_kept * 1,
            weight,
            np.where(is_kept, 1 - loss, loss),
        )
        sound, outcome = self._sound[self._matched], self._outcome[self._matched]
        logs[self._matched] += learned(
            sound, outcome, weight[self._matched], self._prior[sound, outcome]
        )
        logs[self._matched] -= native[self._bigram_at]
        ratios = np.bincount(self._case, logs, len(copies)) + self._inserted * np.log(_INSERTION)
        for lengths, prior in zip(self._affixes, _AFFIX_PRIOR):
            ratios += learned(0 * lengths, lengths, copies / 4, prior[lengths])
        # The longest class of suffix stands for all longer ones, which end as native words do.
        return ratios - native[self._first + self._length] * (self._affixes[1] < _LONGEST_AFFIX)

    def _native_logs(self, nativeness: np.ndarray) -> np.ndarray:
        size, weight = self._size, nativeness[self._owner]
        before, after = np.divmod(self._bigram, size)
        pairs, contexts, sounds = (
            np.bincount(key, weight)[key] - weight for key in (self._bigram, before, after)
        )
        unigram = (sounds + 0.5) / (weight.sum() + 0.5 * size)
        return np.log((pairs + 20 * unigram) / (contexts + 20))


def _shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=-1, keepdims=True)
