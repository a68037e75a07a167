"""A wordlist ready for IWSA: its words with their weights, and its correspondences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import Ragged, Wordlist
from .correspondences import (
    PERMUTATIONS,
    Correspondences,
    WordPairs,
    assumed,
    feature_correspondences,
)
from .counting import equal_keys, pairs_within
from .information import information_content
from .pairwise import PairAlignments, align_pairs

THOROUGH_SAMPLE = 1_000_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    wordlist: Wordlist
    information: np.ndarray  # per value of `wordlist.sounds`
    overall: Correspondences
    seed: int

    @classmethod
    def of(
        cls,
        wordlist: Wordlist,
        *,
        seed: int = 1,
        sample: int = THOROUGH_SAMPLE,
        permutations: int = PERMUTATIONS,
    ) -> Lexicon:
        """Learn the global correspondences from at most `sample` pairs of translations."""
        random = np.random.default_rng(seed)
        information = information_content(wordlist)
        concept = np.where(wordlist.sounds.lengths > 0, wordlist.concept, -1)
        pairs = pairs_within(concept, wordlist.language, sample, random)
        known = WordPairs(wordlist.sounds, information, pairs, random, permutations)
        overall = known.overall(feature_correspondences(wordlist.inventory))
        return cls(wordlist, information, overall, seed)

    @cached_property
    def inventories(self) -> tuple[Ragged, Ragged]:
        """Per language its sounds, the gap first; and the words as indices into these."""
        wordlist, words = self.wordlist, self.wordlist.sounds
        language = wordlist.language[words.row_of_value]
        used = np.zeros((len(wordlist.languages), len(wordlist.inventory)), bool)
        used[:, 0] = used[language, words.values] = True
        index = np.cumsum(used, axis=1, dtype=np.int32) - 1
        inventories = Ragged.from_rows(np.flatnonzero(row) for row in used)
        return inventories, words.with_values(index[language, words.values])

    def translations(self, one: int, other: int) -> tuple[np.ndarray, np.ndarray]:
        """All pairs of forms with one meaning, the first in language `one`."""
        wordlist = self.wordlist
        first, second = (
            np.flatnonzero((wordlist.language == each) & (wordlist.sounds.lengths > 0))
            for each in (one, other)
        )
        mine, theirs = equal_keys(wordlist.concept[first], wordlist.concept[second])
        return first[mine], second[theirs]

    def between(
        self, one: int, other: int, pairs: tuple[np.ndarray, np.ndarray] | None = None
    ) -> Correspondences:
        """The correspondences of two languages, indexed by their `inventories`.

        `pairs` are their `translations`, if these are at hand.
        """
        inventories, words = self.inventories
        cells = np.ix_(inventories[one], inventories[other])
        random = np.random.default_rng([self.seed, one, other])
        translations = np.array(pairs or self.translations(one, other))
        known = WordPairs(words, self.information, translations, random)
        return known.between(assumed(self.overall.pmi[cells]))

    def align(self, first: np.ndarray, second: np.ndarray, pair: Correspondences) -> PairAlignments:
        """IWSA of forms of two languages, under the correspondences `between` them."""
        return align_pairs(self.inventories[1], self.information, first, second, pair.distances)
