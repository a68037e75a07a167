"""The probability that two words are cognate, by networks trained across families.

Two trained alignment models give each pair its first log-odds. Each further stage revises them
in view of the pair's neighbourhood, and from the second stage on of regular correspondences.
"""

from collections.abc import Mapping, Sequence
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
from ..jit import chunks, lean_kernel, parallel_map
from . import neighbourhood
from .comparisons import Comparisons, batches
from .regularity import regularity

_PAIRS_AT_ONCE = 20_000
_OF_WORD = 4
_DERIVED = 2 + 2 * _OF_WORD + len(neighbourhood.SHARES)
_SURE = 20  # log-odds


def quick_lexicon(wordlist: Wordlist, seed: int) -> Lexicon:
    """Rough global correspondences are enough here, as each pair of languages gets its own."""
    sample = max(30_000, len(wordlist))
    return Lexicon.of(wordlist, seed=seed, sample=sample, permutations=3)


class Evidence:
    """What is known of the compared pairs. Each stage replaces `log_odds`."""

    def __init__(
        self, lexicon: Lexicon, comparisons: Comparisons, models: Sequence[PairModel]
    ) -> None:
        self.lexicon, self.comparisons = lexicon, comparisons
        wordlist, sounds = lexicon.wordlist, lexicon.wordlist.sounds
        words = Words.of(wordlist, lexicon.information)
        lattices = [
            model.scoring(wordlist.inventory, lexicon.overall).lattice(words) for model in models
        ]
        self.lattice = lattices[0][0]

        def likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            each = [
                log_totals(x, first, second) + bias[first] + bias[second] for x, bias in lattices
            ]
            return np.clip(each, -_SURE, _SURE).T

        def compare(span: tuple[int, int]) -> None:
            pairs = comparisons.first[slice(*span)], comparisons.second[slice(*span)]
            aligned = align_pairs(sounds, lexicon.information, *pairs, lexicon.overall.distances)
            self.of_pair[slice(*span)] = np.column_stack([aligned.distance, likeness(*pairs)])

        self.of_pair = np.empty((len(comparisons), 1 + len(models)), np.float32)
        parallel_map(compare, chunks(len(comparisons), _PAIRS_AT_ONCE), "Comparing words")
        spoken = comparisons.forms.values
        information = np.bincount(sounds.row_of_value, lexicon.information, len(sounds))
        self.of_word = np.zeros((len(wordlist), _OF_WORD), np.float32)
        self.of_word[spoken, 0] = likeness(spoken, spoken).mean(1)
        self.of_word[:, 1], self.of_word[:, 2] = np.log1p(sounds.lengths), np.log1p(information)
        self.of_word[spoken, 3] = wordlist.morpheme[sounds.offsets[spoken + 1] - 1] > 0
        self.regularity = np.empty((len(comparisons), 0), np.float32)
        self._believe(self.of_pair[:, 1:].mean(1))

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
        width = neighbourhood.MEASURES + _DERIVED + self.of_pair.shape[1] + self.regularity.shape[1]
        rows = np.empty((offsets[-1] - offsets[0], width), np.float32)
        neighbourhood.measure_neighbourhoods(
            (compared.forms.values, compared.forms.offsets[bounds]),
            (offsets, compared.first, compared.second, self.log_odds),
            compared.place,
            self.lexicon.wordlist.language,
            self.kinship,
            rows,
        )
        of_pair = self.of_pair[part], self.regularity[part]
        _describe_pairs(compared.first[part], compared.second[part], self.of_word, *of_pair, rows)
        return rows

    def revise(self, stage: Network) -> None:
        offsets, revised = self.comparisons.offsets, np.empty_like(self.log_odds)

        def score(concepts: tuple[int, int]) -> None:
            revised[offsets[concepts[0]] : offsets[concepts[1]]] = stage(self.features(concepts))[
                :, 0
            ]

        parallel_map(score, batches(offsets, _PAIRS_AT_ONCE), "Weighing evidence")
        self._believe(np.clip(revised, -_SURE, _SURE))


@dataclass(frozen=True, eq=False)
class CognateScorer:
    pairs: tuple[PairModel, ...]
    stages: tuple[Network, ...]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "CognateScorer":
        names = sorted({key.partition(".")[0] for key in arrays})
        pairs = (PairModel.from_arrays(arrays, name) for name in names if name.startswith("pairs"))
        stages = (Network.from_arrays(arrays, name) for name in names if name.startswith("stage"))
        return cls(tuple(pairs), tuple(stages))

    def arrays(self) -> dict[str, np.ndarray]:
        named = [model.arrays(f"pairs{number}") for number, model in enumerate(self.pairs)]
        named += [stage.arrays(f"stage{number}") for number, stage in enumerate(self.stages)]
        return {key: array for arrays in named for key, array in arrays.items()}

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


@lean_kernel
def _describe_pairs(
    first: np.ndarray,
    second: np.ndarray,
    of_word: np.ndarray,
    of_pair: np.ndarray,
    regular: np.ndarray,
    rows: np.ndarray,
) -> None:
    for pair in range(len(first)):
        one, other = of_word[first[pair]], of_word[second[pair]]
        out = rows[pair, neighbourhood.MEASURES :]
        out[0] = of_pair[pair, 1] / (max(min(one[0], other[0]), 0) + 2)
        out[1] = of_pair[pair, 0] < 0.02  # as good as equal
        for k in range(_OF_WORD):
            out[2 + 2 * k], out[3 + 2 * k] = min(one[k], other[k]), max(one[k], other[k])
        for k, share in enumerate(neighbourhood.SHARES):  # among distant kin, 1% is far from 5%
            out[2 + 2 * _OF_WORD + k] = np.log(
                max(rows[pair, share], np.float32(0)) + np.float32(0.005)
            )
        for k in range(of_pair.shape[1]):
            out[_DERIVED + k] = of_pair[pair, k]
        for k in range(regular.shape[1]):
            out[_DERIVED + of_pair.shape[1] + k] = regular[pair, k]
