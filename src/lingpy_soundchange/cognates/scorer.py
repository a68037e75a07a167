"""The probability that two words are cognate, by networks trained across families.

A trained alignment model gives each pair its first log-odds. Each further stage revises them
in view of the pair's neighbourhood, and from the second stage on of regular correspondences.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..alignment.context import Words
from ..alignment.lattice import log_totals
from ..alignment.lexicon import Lexicon
from ..alignment.model import PairModel
from ..alignment.network import Network, read_weights
from ..alignment.pairwise import align_pairs
from ..data import Wordlist
from ..jit import chunks, kernel, parallel_map
from . import neighbourhood
from .comparisons import Comparisons, batches
from .regularity import regularity

_PAIRS_AT_ONCE = 20_000
_OF_WORD = 4
_OF_PAIR = 4 + 2 * _OF_WORD


def quick_lexicon(wordlist: Wordlist, seed: int) -> Lexicon:
    """Rough global correspondences are enough here, as each pair of languages gets its own."""
    sample = max(30_000, len(wordlist))
    return Lexicon.of(wordlist, seed=seed, sample=sample, permutations=3)


class Evidence:
    """What is known of the compared pairs. Each stage replaces `log_odds`."""

    def __init__(self, lexicon: Lexicon, comparisons: Comparisons, model: PairModel) -> None:
        self.lexicon, self.comparisons = lexicon, comparisons
        wordlist, words = lexicon.wordlist, lexicon.wordlist.sounds
        self.lattice, bias = model.lattice(Words.of(wordlist, lexicon.information), lexicon.overall)

        def likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            return np.clip(
                log_totals(self.lattice, first, second) + bias[first] + bias[second], -20, 20
            )

        def compare(span: tuple[int, int]) -> None:
            pairs = comparisons.first[slice(*span)], comparisons.second[slice(*span)]
            aligned = align_pairs(words, lexicon.information, *pairs, lexicon.overall.distances)
            self.likeness[slice(*span)] = likeness(*pairs)
            self.distance[slice(*span)] = aligned.distance

        self.likeness, self.distance = np.empty((2, len(comparisons)), np.float32)
        parallel_map(compare, chunks(len(comparisons), _PAIRS_AT_ONCE), "Comparing words")
        spoken = comparisons.forms.values
        self.of_word = np.zeros((len(wordlist), _OF_WORD), np.float32)
        self.of_word[spoken, 0] = likeness(spoken, spoken)
        self.of_word[:, 1] = np.log1p(words.lengths)
        self.of_word[:, 2] = np.log1p(
            np.bincount(words.row_of_value, lexicon.information, len(words))
        )
        self.of_word[spoken, 3] = wordlist.morpheme[words.offsets[spoken + 1] - 1] > 0
        self.regularity = np.empty((len(comparisons), 0), np.float32)
        self._believe(self.likeness)

    @property
    def probability(self) -> np.ndarray:
        return 1 / (1 + np.exp(-self.log_odds))

    def _believe(self, log_odds: np.ndarray) -> None:
        self.log_odds = log_odds
        comparisons, languages = self.comparisons, len(self.lexicon.wordlist.languages)
        shared = np.bincount(comparisons.block, self.probability, len(comparisons.languages))
        shares = (shared + 1) / (comparisons.by_block.lengths + 3)
        self.kinship = np.zeros((languages, languages), np.float32)
        one, other = comparisons.languages.T
        self.kinship[one, other] = self.kinship[other, one] = shares

    def add_regularity(self) -> None:
        self.regularity = regularity(self.lexicon, self.lattice, self.comparisons, self.probability)

    def features(self, concepts: tuple[int, int]) -> np.ndarray:
        """A row for each pair of the concepts in a range."""
        compared, bounds = self.comparisons, slice(concepts[0], concepts[1] + 1)
        offsets = compared.offsets[bounds]
        part = slice(offsets[0], offsets[-1])
        width = neighbourhood.MEASURES + _OF_PAIR + self.regularity.shape[1]
        rows = np.empty((offsets[-1] - offsets[0], width), np.float32)
        neighbourhood.measure_neighbourhoods(
            (compared.forms.values, compared.forms.offsets[bounds]),
            (offsets, compared.first, compared.second, self.log_odds),
            compared.place,
            self.lexicon.wordlist.language,
            self.kinship,
            rows,
        )
        of_pair = self.likeness[part], self.distance[part], self.regularity[part]
        _describe_pairs(compared.first[part], compared.second[part], self.of_word, *of_pair, rows)
        return rows

    def revise(self, stage: Network) -> None:
        offsets, revised = self.comparisons.offsets, np.empty_like(self.log_odds)

        def score(concepts: tuple[int, int]) -> None:
            revised[offsets[concepts[0]] : offsets[concepts[1]]] = stage(self.features(concepts))[
                :, 0
            ]

        parallel_map(score, batches(offsets, _PAIRS_AT_ONCE), "Weighing evidence")
        self._believe(np.clip(revised, -20, 20))


@dataclass(frozen=True, eq=False)
class CognateScorer:
    pairs: PairModel
    stages: tuple[Network, ...]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "CognateScorer":
        names = sorted({key.partition(".")[0] for key in arrays if key.startswith("stage")})
        stages = tuple(Network.from_arrays(arrays, name) for name in names)
        return cls(PairModel.from_arrays(arrays), stages)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = self.pairs.arrays()
        for number, stage in enumerate(self.stages):
            arrays |= stage.arrays(f"stage{number}")
        return arrays

    def probabilities(self, wordlist: Wordlist, comparisons: Comparisons, seed: int) -> np.ndarray:
        evidence = Evidence(quick_lexicon(wordlist, seed), comparisons, self.pairs)
        for number, stage in enumerate(self.stages):
            if number == 1:
                evidence.add_regularity()
            evidence.revise(stage)
        return evidence.probability


@cache
def shipped_scorer() -> CognateScorer:
    return CognateScorer.from_arrays(read_weights(Path(__file__).with_name("scorer.npz")))


@kernel
def _describe_pairs(
    first: np.ndarray,
    second: np.ndarray,
    of_word: np.ndarray,
    likeness: np.ndarray,
    distance: np.ndarray,
    regular: np.ndarray,
    rows: np.ndarray,
) -> None:
    for pair in range(len(first)):
        one, other = of_word[first[pair]], of_word[second[pair]]
        out = rows[pair, neighbourhood.MEASURES :]
        out[0], out[1] = likeness[pair], distance[pair]
        out[2] = likeness[pair] / (max(min(one[0], other[0]), 0) + 2)
        out[3] = distance[pair] < 0.02
        for k in range(_OF_WORD):
            out[4 + 2 * k], out[5 + 2 * k] = min(one[k], other[k]), max(one[k], other[k])
        for k in range(regular.shape[1]):
            out[_OF_PAIR + k] = regular[pair, k]
