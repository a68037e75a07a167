"""The probability that two words are cognate, by networks trained across families.

Two trained alignment models give each pair its first log-odds. Each further stage revises them
in view of the pair's neighbourhood, and from the second stage on of regular correspondences.
"""

import numpy as np

from ..alignment.context import Words
from ..alignment.lexicon import Lexicon
from ..alignment.model import PairModel
from ..alignment.pairwise import align_pairs
from ..alignment.trellis import log_totals
from ..data import Wordlist
from ..jit import chunks, lean_kernel, parallel_map
from ..learning.network import Networks
from . import neighbourhood, regularity
from .comparisons import Comparisons, batches

PAIR_MODELS, STAGES = ("pairs 1", "pairs 2"), ("stage 1", "stage 2", "stage 3")
_PAIRS_AT_ONCE = 20_000
_SURE, _JUDGED = 20, 5  # log-odds
_OF_WORD = ("log-odds with itself", "length", "information", "is complex")
_SHARES = (
    *("circles' probability", "circles' kinship", "kinship", "concept's mean"),
    *("smaller fit to kin", "larger fit to kin"),
)
_INPUTS = (
    *(*neighbourhood.MEASURES, "relative log-odds", "as good as equal"),
    *(f"{end} {name}" for name in _OF_WORD for end in ("lesser", "greater")),
    *(*(f"log {name}" for name in _SHARES), "IWD", *PAIR_MODELS),
)
_SHARE_COLUMNS, _FIRST_COLUMN = tuple(map(_INPUTS.index, _SHARES)), len(neighbourhood.MEASURES)


def logistic(log_odds: np.ndarray) -> np.ndarray:
    """As scipy's `expit`, which takes longer to import than a small wordlist to score."""
    return 1 / (1 + np.exp(-log_odds.clip(-80, 80)))


def quick_lexicon(wordlist: Wordlist, seed: int) -> Lexicon:
    """Rough global correspondences are enough here, as each pair of languages gets its own."""
    sample = max(30_000, len(wordlist))
    return Lexicon.of(wordlist, seed=seed, sample=sample, permutations=3)


class PairEvidence:
    """What is known of the compared pairs. Each stage replaces `log_odds`."""

    def __init__(self, lexicon: Lexicon, comparisons: Comparisons, networks: Networks) -> None:
        self.lexicon, self.comparisons = lexicon, comparisons
        wordlist, sounds = lexicon.wordlist, lexicon.wordlist.sounds
        words = Words.of(wordlist, lexicon.information)
        models = [PairModel(networks, m, wordlist.inventory, lexicon.overall) for m in PAIR_MODELS]
        self._trellises = [model.trellis(words) for model in models]
        self.trellis, distances = self._trellises[0][0], lexicon.overall.distances

        def compare(span: tuple[int, int]) -> None:
            pairs = comparisons.first[slice(*span)], comparisons.second[slice(*span)]
            aligned = align_pairs(sounds, lexicon.information, *pairs, distances, partners=False)
            self.of_pair[slice(*span)] = np.column_stack([aligned.distance, self.likeness(*pairs)])

        self.of_pair = np.empty((len(comparisons), 1 + len(models)), np.float32)
        parallel_map(compare, chunks(len(comparisons), _PAIRS_AT_ONCE), "Comparing words")
        spoken = comparisons.forms.values
        information = np.bincount(sounds.row_of_value, lexicon.information, len(sounds))
        self.of_word = np.zeros((len(wordlist), len(_OF_WORD)), np.float32)
        self.of_word[spoken, 0] = self.likeness(spoken, spoken).mean(1)
        self.of_word[:, 1], self.of_word[:, 2] = np.log1p(sounds.lengths), np.log1p(information)
        self.of_word[spoken, 3] = wordlist.morpheme[sounds.offsets[spoken + 1] - 1] > 0
        self._begin(None)

    def likeness(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Shape (pairs, PAIR_MODELS): log-odds from the two words alone."""
        each = [
            log_totals(x, first, second) + bias[first] + bias[second] for x, bias in self._trellises
        ]
        return np.clip(each, -_SURE, _SURE).T

    def _begin(self, known: np.ndarray | None) -> None:
        self.known, self.regularity = known, np.empty((len(self.comparisons), 0), np.float32)
        self.inputs: tuple[str, ...] = _INPUTS
        self._believe(self.of_pair[:, 1:].mean(1))

    def probabilities(self, networks: Networks, known: np.ndarray | None = None) -> np.ndarray:
        """`known` is 1 for the pairs that experts call cognate, -1 for those they do not,
        else 0."""
        if known is not None or self.inputs != _INPUTS:
            self._begin(known)
        for stage in STAGES:
            self.revise(networks, stage)
        return self.probability

    @property
    def probability(self) -> np.ndarray:
        return logistic(self.log_odds)

    def constrained(self, log_odds: np.ndarray) -> np.ndarray:
        """A stage's verdict, in view of what the networks do not see."""
        if self.known is None:
            return log_odds
        return np.where(self.known, self.known * np.float32(_JUDGED), log_odds)

    def _believe(self, log_odds: np.ndarray) -> None:
        self.log_odds = self.constrained(log_odds)
        comparisons, languages = self.comparisons, len(self.lexicon.wordlist.languages)
        shared = np.bincount(comparisons.block, self.probability, len(comparisons.languages))
        shares = (shared + 1) / (comparisons.by_block.lengths + 3)
        self.kinship = np.zeros((languages, languages), np.float32)
        one, other = comparisons.languages.T
        self.kinship[one, other] = self.kinship[other, one] = shares

    def features(self, concepts: tuple[int, int]) -> np.ndarray:
        """A row for each pair of the concepts in a range."""
        compared, bounds = self.comparisons, slice(concepts[0], concepts[1] + 1)
        offsets = compared.offsets[bounds]
        part = slice(offsets[0], offsets[-1])
        rows = np.empty((offsets[-1] - offsets[0], len(self.inputs)), np.float32)
        neighbourhood.measure_neighbourhoods(
            (compared.forms.values, compared.forms.offsets[bounds], compared.place),
            (offsets, compared.first, compared.second, self.log_odds),
            self.lexicon.wordlist.language,
            self.kinship,
            rows,
        )
        pairs = compared.first[part], compared.second[part], self.of_pair[part]
        _describe_pairs(pairs, self.of_word, rows)
        rows[:, len(_INPUTS) :] = self.regularity[part]
        return rows

    def revise(self, networks: Networks, stage: str) -> None:
        network = networks[stage].taking(self.inputs)
        runs = batches(self.comparisons.offsets, _PAIRS_AT_ONCE)
        revised = parallel_map(lambda run: network(self.features(run)), runs, "Weighing evidence")
        self._believe(np.concatenate(revised)[:, 0].clip(-_SURE, _SURE))
        if stage == STAGES[0]:
            known = self.lexicon, self.trellis, self.comparisons, self.probability
            self.regularity = regularity.regularity(*known)
            self.inputs += regularity.MEASURES


def probabilities(
    networks: Networks, wordlist: Wordlist, comparisons: Comparisons, seed: int
) -> np.ndarray:
    evidence = PairEvidence(quick_lexicon(wordlist, seed), comparisons, networks)
    return evidence.probabilities(networks)


@lean_kernel
def _describe_pairs(pairs: tuple, of_word: np.ndarray, rows: np.ndarray) -> None:
    first, second, of_pair = pairs
    for pair in range(len(first)):
        one, other, out = of_word[first[pair]], of_word[second[pair]], rows[pair, _FIRST_COLUMN:]
        out[0] = of_pair[pair, 1] / (max(min(one[0], other[0]), 0) + 2)
        out[1] = of_pair[pair, 0] < 0.02
        for k in range(len(one)):
            out[2 + 2 * k], out[3 + 2 * k] = min(one[k], other[k]), max(one[k], other[k])
        out = out[2 + 2 * len(one) :]
        for k, share in enumerate(_SHARE_COLUMNS):  # among distant kin, 1% is far from 5%
            out[k] = np.log(max(rows[pair, share], np.float32(0)) + np.float32(0.005))
        for k in range(of_pair.shape[1]):
            out[len(_SHARE_COLUMNS) + k] = of_pair[pair, k]
