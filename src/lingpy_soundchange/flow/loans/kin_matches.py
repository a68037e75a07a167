"""Each word beside its cognates within the family: how alike they are, and how regularly."""

from dataclasses import dataclass

import numpy as np

from ...alignment.counting import identify
from ..pooling import centred, greatest
from ..spoken import SpokenWords, peers

_MOST_PEERS = 60


@dataclass(frozen=True, eq=False)
class KinMatches:
    """Per pair of cognates. The last four compare it with the other pairs of its two languages."""

    word: np.ndarray
    other: np.ndarray
    similarity: np.ndarray
    too_alike: np.ndarray
    irregular: np.ndarray  # the mean surprise of the word's sounds, given those of the other
    worst: np.ndarray  # the greatest such surprise
    unshifted: np.ndarray  # the greatest for a sound that is the same in both, as laws forbid

    @classmethod
    def of(cls, words: SpokenWords) -> KinMatches:
        group = np.cumsum(
            np.diff(words.cognateset, prepend=-1) | np.diff(words.family, prepend=0) != 0
        )
        parts = []
        for word, other in peers(group, words.node, _MOST_PEERS):
            differ = words.node[word] != words.node[other]
            parts.append(_compare(words, word[differ], other[differ]))
        return cls(*map(np.concatenate, zip(*parts)))


def _compare(words: SpokenWords, word: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, ...]:
    similarity, partner = words.align(word, other)
    row, pair = partner.row_of_value, identify(words.node[word], words.node[other])
    facing, sound = partner.values, words.sounds.take(word).values
    context = identify(pair[row], facing)
    outcome = identify(context, sound)
    surprise = np.log(np.bincount(context)[context] / (np.bincount(outcome)[outcome] - 0.7))
    mean = np.bincount(row, surprise, len(word)) / partner.lengths
    worst = greatest(row, surprise * (facing > 0), len(word))
    unshifted = greatest(row, surprise * (facing == sound), len(word))
    relative = (
        centred(each, pair).astype(np.float32) for each in (similarity, mean, worst, unshifted)
    )
    return word.astype(np.int32), other.astype(np.int32), similarity, *relative
