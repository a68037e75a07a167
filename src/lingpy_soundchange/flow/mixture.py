"""Each node's words as a mixture of inheritance, chance, and all possible donors, which compete."""

import numpy as np

from ..data.ragged import spans
from .descent import Descent

_ROUNDS = 12
CHANCE = 0.006  # that a new word is taken for one particular set
_BLOCK_CASES = 4_000_000


def donor_mixture(descent: Descent, is_lateral: np.ndarray) -> np.ndarray:
    """Shape (3, donors, recipients): the words that fall to the donor, those of them that are
    old in the donor, and the log-likelihood that would be lost without it."""
    lexicon, count = descent.lexicon, len(is_lateral)
    offers = np.flatnonzero(descent.present > 0.15)
    first = np.searchsorted(descent.cognateset[offers], np.arange(lexicon.set_count + 1))
    gains = np.flatnonzero(descent.gained > 0.1)
    gains = gains[np.argsort(descent.node[gains], kind="stable")]
    sizes = np.diff(first)[descent.cognateset[gains]]
    # Recipients are independent of each other, so they are fitted a few at a time.
    block = (np.bincount(descent.node[gains], sizes, count).cumsum() // _BLOCK_CASES)[
        descent.node[gains]
    ]
    result = np.zeros((3, count * count))
    for number in np.unique(block):
        entries, lengths = gains[block == number], sizes[block == number]
        word = np.repeat(np.arange(len(entries)), lengths)
        offer = offers[spans(first[descent.cognateset[entries]], lengths)]
        pair = descent.node[offer] * count + descent.node[entries][word]
        word, offer, pair = (each[is_lateral.ravel()[pair]] for each in (word, offer, pair))
        pairs, pair = np.unique(pair, return_inverse=True)
        result[:, pairs] = _fit(descent, entries, word, offer, pairs, pair)
    return result.reshape(3, count, count)


def _fit(
    descent: Descent,
    entries: np.ndarray,
    word: np.ndarray,
    offer: np.ndarray,
    pairs: np.ndarray,
    pair: np.ndarray,
) -> list[np.ndarray]:
    """Each case is one gain `entries[word]`, and the entry `offer` of a node that has its set."""
    concepts = descent.lexicon.shared_concepts.ravel()[pairs].clip(1)
    otherwise = descent.offered[entries] + CHANCE * (1 - descent.retention[descent.node[entries]])
    weight, available = descent.present[entries][word], descent.present[offer]
    words = 0.01 * concepts
    for _ in range(_ROUNDS):
        claim = (words / concepts)[pair] * available
        share = claim / (otherwise + np.bincount(word, claim, len(entries)))[word]
        words = np.bincount(pair, weight * share)
    old = np.bincount(pair, weight * share * (1 - descent.recent[offer] / available))
    return [words, old, np.bincount(pair, -weight * np.log1p(-share)) - words]
