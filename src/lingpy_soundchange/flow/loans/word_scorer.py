"""Two rounds of small networks judge each word: alone, then beside the other judgements."""

from typing import NamedTuple

import numpy as np

from ...learning.network import Features, Networks
from .word_evidence import WordEvidence

ROUNDS = ("words", "words in context")


class WordOdds(NamedTuple):
    """Log-odds per word."""

    loan: np.ndarray
    shared: np.ndarray  # a loan joins it to a word of another family, in either direction


def as_rows(features: Features) -> np.ndarray:
    return np.column_stack([np.asarray(x, np.float32) for x in features.values()]).clip(-5, 5)


def judge_words(evidence: WordEvidence, networks: Networks) -> WordOdds:
    features = evidence.features()
    first = networks[ROUNDS[0]].taking(features)(as_rows(features))
    features |= evidence.context(first)
    loan, shared = networks[ROUNDS[1]].taking(features)(as_rows(features)).astype(float).T
    # Without a match of its own or among its cognates, a word has nothing to be shared with.
    matches = np.bincount(evidence.clan[evidence.foreign.word], minlength=len(loan))
    return WordOdds(loan, np.where(matches[evidence.clan] > 0, shared, -np.inf))
