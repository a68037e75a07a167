"""How well a word fits the sound sequences of its own language, and of another."""

import numpy as np

from ..data import Ragged
from ..data.ragged import offsets_of

_FOLDS = 4
_SMOOTHING = 8.0


def bigrams_of(words: Ragged, size: int) -> Ragged:
    """Each as `size` × first sound + second sound, where 0 is the edge of the word."""
    before = np.insert(words.values, words.offsets[:-1], 0).astype(np.int64)
    after = np.insert(words.values, words.offsets[1:], 0)
    return Ragged(before * size + after, offsets_of(words.lengths + 1))


class Phonotactics:
    """A bigram model per language. A word is judged by the words for other concepts only, so
    neither it nor its source speaks for it."""

    def __init__(self, words: Ragged, language: np.ndarray, concept: np.ndarray) -> None:
        """The values of `words` are positive; 0 stands for the edge of a word."""
        size, count = int(words.values.max(initial=0)) + 1, int(language.max()) + 1
        bigrams = bigrams_of(words, size)
        kinds, bigram = np.unique(bigrams.values, return_inverse=True)
        self._bigrams = bigrams.with_values(bigram)
        self._language, self._fold = language, concept % _FOLDS
        cell = (self._fold * count + language)[self._bigrams.row_of_value] * len(kinds) + bigram
        flat = np.bincount(cell, minlength=_FOLDS * count * len(kinds)).astype(np.float32)
        counts = flat.reshape(_FOLDS, count, len(kinds))
        others = counts.sum(axis=0) - counts
        first, second = np.divmod(kinds, size)
        starting, ending = np.zeros((2, _FOLDS, count, size), np.float32)
        np.add.at(starting.T, first, others.T)
        np.add.at(ending.T, second, others.T)
        unigram = (ending[..., second] + 0.3) / (ending + 0.3).sum(axis=2, keepdims=True)
        self._logs = np.log((others + _SMOOTHING * unigram) / (starting[..., first] + _SMOOTHING))
        totals = counts.sum(axis=(0, 2)).clip(1)
        self._usual = sum(own @ logs.T for own, logs in zip(counts, self._logs)) / totals[:, None]

    def fit(self, word: np.ndarray, model: np.ndarray) -> np.ndarray:
        """How much better, per sound, the language `model` explains each word than it explains
        the usual word of that word's language."""
        bigrams = self._bigrams.take(word)
        row = bigrams.row_of_value
        logs = self._logs[self._fold[word][row], model[row], bigrams.values]
        mean = np.bincount(row, logs, len(word)) / bigrams.lengths
        return mean - self._usual[self._language[word], model]
