"""Where each likely loan is from. All donors compete, and the busy ones have the advantage."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ...alignment.counting import identify
from ..pooling import greatest
from .word_evidence import WordEvidence
from .word_scorer import WordOdds

_ROUNDS = 8
_DOUBT, _LEAN = 0.05, 0.75  # in the first beliefs about a direction, and their weight
_FROM_ELSEWHERE = 1.0  # the fit that a relative's word must beat to be the source


@dataclass(frozen=True, eq=False)
class SourceCases:
    """Each pairs a word with a possible source; both are indices into the spoken words."""

    word: np.ndarray
    source: np.ndarray
    chance: np.ndarray  # that the word is a loan, and from this very source
    match: np.ndarray  # its index among the foreign matches; -1 for a relative's word

    def by_pair(self, evidence: WordEvidence, power: int = 1) -> np.ndarray:
        """Shape (donors, recipients): sums of the chances. Their squares favour sure loans."""
        node, count = evidence.words.node, len(evidence.relations.tree)
        pair = node[self.source].astype(np.int64) * count + node[self.word]
        sums = np.bincount(pair, self.chance**power, count * count)
        return sums.astype(np.float32).reshape(count, count)


def trace_sources(
    evidence: WordEvidence, odds: WordOdds, may_lend: np.ndarray, expected: np.ndarray
) -> SourceCases:
    """Per pair of nodes, `expected` is a first belief that the one lent to the other."""
    across = _across_families(evidence, odds, may_lend, expected)
    count = len(evidence.words)
    left = expit(odds.loan) * (1 - np.bincount(across.word, across.chance, count)).clip(0)
    within = _within_families(evidence, left, may_lend)
    columns = zip(vars(across).values(), vars(within).values())
    return SourceCases(*map(np.concatenate, columns))


def _across_families(
    evidence: WordEvidence, odds: WordOdds, may_lend: np.ndarray, expected: np.ndarray
) -> SourceCases:
    """Of the families that share a word, one had it first: that in which it looks most native."""
    words, foreign, count = evidence.words, evidence.foreign, len(evidence.words)
    word, other = foreign.word, foreign.other
    shared, nodes = expit(odds.shared), len(may_lend)
    real = expit(evidence.match_log_odds) * shared[other] + 1e-9
    real /= greatest(word, real, count)[word]
    allowed = may_lend[words.node[other], words.node[word]]
    side, pair = identify(word, words.family[other]), identify(words.node[other], words.node[word])
    donor, recipient = words.node[other], words.node[word]
    lean = ((expected[donor, recipient] + _DOUBT) / (expected[recipient, donor] + _DOUBT)) ** _LEAN
    fit = allowed * lean * real * np.exp(foreign.surprise.clip(max=8))
    clan_sizes = np.bincount(evidence.clan)
    nativeness = -(np.bincount(evidence.clan, odds.loan) / clan_sizes)[evidence.clan].clip(-4, 4)
    # The reflexes of one old loan count as one.
    events = np.maximum(words.recent[word], 1 / clan_sizes[evidence.clan[word]])
    prestige, rate = np.zeros(nodes), np.ones(len(word))
    for _ in range(_ROUNDS):
        origin = np.exp(nativeness + prestige[words.node])
        claim = allowed * lean * real * origin[other]
        of_side = greatest(side, claim, len(side))[side]
        part = fit * origin[other] * rate
        part /= np.bincount(side, part)[side] + 1e-30
        at_home = greatest(evidence.clan, origin, count)[evidence.clan]
        rivals = np.bincount(word, of_side * part, count) + at_home
        chance = shared[word] * of_side * part / rivals[word]
        lent, taken = (np.bincount(each, chance * events, nodes) for each in (donor, recipient))
        prestige = np.log((lent + 10) / (taken + 10))
        rate = np.bincount(pair, chance)[pair] - chance + 0.01 * lent[words.node[other]] + 0.1
    return SourceCases(word, other, chance, np.arange(len(word)))


def _within_families(evidence: WordEvidence, loan: np.ndarray, may_lend: np.ndarray) -> SourceCases:
    """A relative is the source if the word is new here, at home there, and too alike."""
    words, kin = evidence.words, evidence.kin
    donor, recipient = words.node[kin.other], words.node[kin.word]
    lead = evidence.support[kin.other] - evidence.support[kin.word]
    cases = np.flatnonzero(may_lend[donor, recipient] & (lead > 0) & (words.recent[kin.word] > 0.2))
    word, other = kin.word[cases], kin.other[cases]
    fit = words.recent[word] * lead[cases] * np.exp(6 * kin.too_alike[cases])
    pair, rate = identify(donor[cases], recipient[cases]), np.ones(len(word))
    for _ in range(_ROUNDS):
        claim = fit * rate
        chance = loan[word] * claim / (np.bincount(word, claim)[word] + _FROM_ELSEWHERE)
        rate = np.bincount(pair, chance)[pair] - chance + 0.1
    return SourceCases(word, other, chance, np.full(len(word), -1))
