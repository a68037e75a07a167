"""Each node's words as a mixture of inheritance, chance, and all possible donors, which compete."""

import numpy as np

from ...data.ragged import spans
from ..descent import CHANCE, Descent
from ..relations import Relations

_ROUNDS = 12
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
        otherwise = descent.offered[entries] + CHANCE * (
            1 - descent.retention[descent.node[entries]]
        )
        available, concepts = descent.present[offer], lexicon.shared_concepts.ravel()[pairs].clip(1)
        part, needed = compete(
            word, pair, available, descent.present[entries][word], otherwise, concepts
        )
        old = part * (1 - descent.recent[offer] / available)
        result[:, pairs] = np.bincount(pair, part), np.bincount(pair, old), needed
    return result.reshape(3, count, count)


def compete(
    word: np.ndarray,
    pair: np.ndarray,
    fit: np.ndarray,
    weight: np.ndarray,
    otherwise: np.ndarray,
    concepts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Fit the rate of each pair, and share each word out among the pairs that could explain it.

    The first four are per case; `otherwise` is per word and `concepts` per pair. Returns each
    case's part of its word, and the log-likelihood that would be lost without each pair.
    """
    words = 0.01 * concepts
    for _ in range(_ROUNDS):
        claim = (words / concepts)[pair] * fit
        share = claim / (otherwise + np.bincount(word, claim, len(otherwise)))[word]
        words = np.bincount(pair, weight * share, len(concepts))
    needed = np.bincount(pair, -weight * np.log1p(-share), len(concepts))
    return weight * share, (needed - words).clip(0)


def chance_rates(rates: np.ndarray, relations: Relations) -> tuple[np.ndarray, ...]:
    """What two nodes share without contact, judged by what each shares with most languages.
    Also returns that usual rate for each node as a donor, and as a recipient."""
    usable = relations.is_lateral & relations.tree.is_leaf

    def usual(values: np.ndarray) -> np.ndarray:
        ranked = np.sort(np.where(usable, values, np.inf), axis=1)
        low = ranked[np.arange(len(ranked)), usable.sum(axis=1) // 3]
        return np.where(np.isfinite(low), low, 0)

    lending, taking = usual(rates), usual(rates.T)
    scale = (lending + 1e-3) / (np.median(lending[relations.tree.is_leaf]) + 1e-3)
    return scale.clip(0.3, 2)[:, None] * taking, lending, taking
