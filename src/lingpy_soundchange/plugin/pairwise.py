"""`lingpy.Pairwise` with information-weighted alignment."""

from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

import lingpy
import numpy as np

from ..alignment.correspondences import WordPairs
from ..alignment.information import information_content
from ..alignment.pairwise import align_pairs
from ..alignment.paths import set_columns
from ..data import Ragged
from ..io.collection import without_collection
from ..jit import kernel
from .alphabet import alphabet_of
from .options import TOKENISING, for_lingpy, warn_of
from .tokens import with_gaps, wordlist_of

ENOUGH_PAIRS = 50  # to learn from
_SAMPLE = 20_000


class Pairwise(lingpy.Pairwise):
    """Takes what LingPy's class takes. From 50 pairs on, the first words are read as one language
    and the second as another, and information and correspondences are learned from them.
    """

    def __init__(self, seqs: Any, seqB: Any = False, *, seed: int = 1, **keywords: Any) -> None:
        warn_of(keywords, TOKENISING)
        self.seqs = [(seqs, seqB)] if seqB else seqs
        self.seed, self._keywords = seed, keywords
        with without_collection():
            self.tokens = [[self._tokenise(one), self._tokenise(other)] for one, other in self.seqs]

    def _tokenise(self, word: Any) -> list[str]:
        if not isinstance(word, str):
            return list(word)
        return word.split() if " " in word else lingpy.ipa2tokens(word, **self._keywords)

    @cached_property
    def prostrings(self) -> list[list[str]]:
        """Only LingPy's own aligner needs these, and they cost more than our whole alignment."""
        return [
            [lingpy.prosodic_string(word, **self._keywords) for word in pair]
            for pair in self.tokens
        ]

    def __getattr__(self, name: str) -> Any:
        """Likewise its sound classes, which `pairwise[0, "c"]` gives."""
        if name not in ("classes", "weights", "scoredict"):
            raise AttributeError(name)
        self._set_model()
        return vars(self)[name]

    def align(self, *, distance: bool = False, pprint: bool = False, **keywords: Any) -> None:
        """Set `alignments`: two rows and their IWD if `distance`, else 1 minus that."""
        if (theirs := for_lingpy(keywords)) is not None:
            super().align(distance=distance, pprint=pprint, **theirs)
            return
        listed = list(chain.from_iterable(self.tokens))
        words, information, distances = self._weighed(listed)
        first = np.arange(0, len(words), 2, dtype=np.int32)
        aligned = align_pairs(words, information, first, first + 1, distances)
        scores = (aligned.distance if distance else 1 - aligned.distance).tolist()
        with without_collection():
            self.alignments = list(zip(*_rows(listed, words, aligned.partner), scores))
        if pprint:
            print(self)

    def _weighed(self, listed: list[list[str]]) -> tuple[Ragged, np.ndarray, np.ndarray]:
        """The words, the information of their sounds, and the distances between sounds."""
        alphabet = alphabet_of(listed)
        offsets = np.fromiter(accumulate(map(len, listed), initial=0), np.int64, len(listed) + 1)
        sounds = map(alphabet.first_sound.__getitem__, chain.from_iterable(listed))
        words = Ragged(np.fromiter(sounds, np.int32, offsets[-1]), offsets)
        if len(self.tokens) < ENOUGH_PAIRS:
            return words, np.ones(len(words.values), np.float32), alphabet.with_boundary.distances

        side = np.arange(len(listed), dtype=np.int32) % 2
        sides = replace(wordlist_of([[], []], [0, 1], [0, 0]), inventory=alphabet.inventory)
        information = information_content(
            replace(sides, language=side, concept=np.zeros_like(side), sounds=words)
        )
        random = np.random.default_rng(self.seed)
        first = 2 * random.permutation(len(self.tokens))[:_SAMPLE]
        known = WordPairs(words, information, np.array([first, first + 1]), random, 3)
        return words, information, known.overall(alphabet.with_boundary).distances


def _rows(
    listed: list[list[str]], words: Ragged, partner: Ragged
) -> tuple[list[list[str]], list[list[str]]]:
    """The upper and the lower rows, where each word of `listed` is aligned with the next."""
    columns, widths = np.empty(len(words.values), np.int64), np.empty(len(partner), np.int64)
    _place(words.offsets, partner.values, columns, widths)
    rows = with_gaps(listed, words.lengths, columns, np.repeat(widths, 2))
    return rows[::2], rows[1::2]


@kernel
def _place(
    offsets: np.ndarray, partner: np.ndarray, columns: np.ndarray, widths: np.ndarray
) -> None:
    read = 0
    for pair in range(len(widths)):
        upper, lower, end = offsets[2 * pair], offsets[2 * pair + 1], offsets[2 * pair + 2]
        partners, read = partner[read : read + lower - upper], read + lower - upper
        widths[pair] = set_columns(partners, end - lower, columns[upper:], columns[lower:])
