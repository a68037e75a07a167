"""Words and morphemes that resemble a word of another family with the same meaning."""

from dataclasses import dataclass

import numpy as np

from ...alignment.counting import identify
from ...data import Ragged, Wordlist
from ...data.ragged import offsets_of, spans
from ..pooling import mean_by
from ..similarity import best_per_group
from ..spoken import SpokenWords, peers

_MOST_PEERS = 150
_DECOYS = 20
_SHORTEST_MORPHEME = 3
_WORTH_KEEPING, STRIKING = 2.0, 3.0  # in standard deviations of chance


@dataclass(frozen=True, eq=False)
class ForeignMatches:
    """Per word and other language: the best match, if it is cognate or well beyond chance."""

    word: np.ndarray
    other: np.ndarray
    similarity: np.ndarray
    surprise: np.ndarray  # standard deviations above the similarity of unrelated words
    cover: np.ndarray  # the share of the word that matches; below 1 for a morpheme
    other_cover: np.ndarray
    places: np.ndarray  # (matches, 2, 2): start and stop of the sounds in `word` and in `other`
    chance: float  # the share of unrelated pairs that are STRIKING

    @classmethod
    def of(cls, words: SpokenWords, wordlist: Wordlist) -> ForeignMatches:
        pieces, owner, start = _pieces(words, wordlist)
        cover = pieces.lengths / words.sounds.lengths[owner]
        family, node, sets = words.family[owner], words.node[owner], words.cognateset[owner]
        found = [(owner[:0], owner[:0], cover[:0], cover[:0])]
        chance = 1.0
        if len(np.unique(family)) > 1:
            scale = _ChanceScale(words, pieces)
            chance = scale.striking
            for one, other in peers(words.concept[owner], owner, _MOST_PEERS):
                differ = family[one] != family[other]
                one, other = one[differ], other[differ]
                similarity = words.likeness.between(pieces, one, other)
                surprise = scale.surprise(one, other, similarity)
                # A morpheme has more chances to match than a whole word.
                surprise -= 0.5 * (cover[one] < 1) + 0.5 * (cover[other] < 1)
                keep = np.flatnonzero((surprise > _WORTH_KEEPING) | (sets[one] == sets[other]))
                cell = identify(owner[one[keep]], node[other[keep]])
                keep = keep[best_per_group(cell, surprise[keep])]
                found.append((one[keep], other[keep], similarity[keep], surprise[keep]))
        one, other, similarity, surprise = map(np.concatenate, zip(*found))
        places = np.column_stack([start, start + pieces.lengths])[np.column_stack([one, other])]
        return cls(
            owner[one], owner[other], similarity, surprise, cover[one], cover[other], places, chance
        )


class _ChanceScale:
    """How alike each piece is to pieces drawn at random: short and plain ones match anything."""

    def __init__(self, words: SpokenWords, pieces: Ragged) -> None:
        count = len(pieces)
        one = np.repeat(np.arange(count), _DECOYS)
        other = np.random.default_rng(0).integers(count, size=len(one))
        similarity = words.likeness.between(pieces, one, other)
        self._mean = float(similarity.mean(dtype=float))
        self._own = 0.8 * (mean_by(one, similarity, count) - self._mean)
        self._length = pieces.lengths.clip(max=12)
        self._spread = np.ones(25)
        residue, size = (
            self.surprise(one, other, similarity),
            self._length[one] + self._length[other],
        )
        squares = np.bincount(size, residue**2, 25) + 20 * residue.var() + 1e-3
        self._spread = np.sqrt(squares / (np.bincount(size, minlength=25) + 20))
        self.striking = float(((residue / self._spread[size] > STRIKING).sum() + 1) / len(one))

    def surprise(self, one: np.ndarray, other: np.ndarray, similarity: np.ndarray) -> np.ndarray:
        residue = similarity - self._mean - self._own[one] - self._own[other]
        return residue / self._spread[self._length[one] + self._length[other]]


def _pieces(words: SpokenWords, wordlist: Wordlist) -> tuple[Ragged, np.ndarray, np.ndarray]:
    """Each word, then its morphemes if it has several; their words; and their starts in them."""
    sounds, row = words.sounds, words.sounds.row_of_value
    morpheme = wordlist.sounds.with_values(wordlist.morpheme).take(words.form).values
    begins = np.flatnonzero((np.diff(row, prepend=-1) != 0) | (np.diff(morpheme, prepend=0) != 0))
    lengths = np.diff(begins, append=len(row))
    keep = (lengths >= _SHORTEST_MORPHEME) & (lengths < sounds.lengths[row[begins]])
    begins, lengths = np.r_[sounds.offsets[:-1], begins[keep]], np.r_[sounds.lengths, lengths[keep]]
    order = np.argsort(row[begins], kind="stable")
    begins, lengths = begins[order], lengths[order]
    pieces = Ragged(sounds.values[spans(begins, lengths)], offsets_of(lengths))
    return pieces, row[begins], begins - sounds.offsets[row[begins]]
