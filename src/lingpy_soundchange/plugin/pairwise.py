"""`lingpy.Pairwise` with information-weighted alignment."""

from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import lingpy
import numpy as np

from ..alignment.correspondences import WordPairs
from ..alignment.information import information_content
from ..alignment.pairwise import align_pairs
from ..data import Ragged
from .alphabet import alphabet_of
from .options import TOKENISING, for_lingpy, warn_of
from .tokens import wordlist_of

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
        words, information, distances = self._weighed()
        first = np.arange(0, len(words), 2, dtype=np.int32)
        aligned = align_pairs(words, information, first, first + 1, distances)
        scores = (aligned.distance if distance else 1 - aligned.distance).tolist()
        partners = iter(aligned.partner.values.tolist())
        self.alignments = []
        for (one, other), score in zip(self.tokens, scores):
            above, below, done = [], [], 0
            for segment, partner in zip(one, partners):
                if partner > done:
                    above += ["-"] * (partner - done)
                above.append(segment)
                if partner < 0:
                    below.append("-")
                else:
                    below += other[done : partner + 1]
                    done = partner + 1
            self.alignments.append(
                (above + ["-"] * (len(other) - done), below + other[done:], score)
            )
        if pprint:
            print(self)

    def _weighed(self) -> tuple[Ragged, np.ndarray, np.ndarray]:
        """The words, the information of their sounds, and the distances between sounds."""
        listed = list(chain.from_iterable(self.tokens))
        alphabet = alphabet_of(listed)
        index = alphabet.first_sound
        words = Ragged.from_rows([index[each] for each in word] for word in listed)
        if len(self.tokens) < ENOUGH_PAIRS:
            return words, np.ones(len(words.values), np.float32), alphabet.with_boundary.distances

        sides = wordlist_of([[]] * len(listed), [0, 1] * len(self.tokens), [0] * len(listed))
        information = information_content(
            replace(sides, inventory=alphabet.inventory, sounds=words)
        )
        random = np.random.default_rng(self.seed)
        first = 2 * random.permutation(len(self.tokens))[:_SAMPLE]
        known = WordPairs(words, information, np.array([first, first + 1]), random, 3)
        return words, information, known.overall(alphabet.with_boundary).distances
