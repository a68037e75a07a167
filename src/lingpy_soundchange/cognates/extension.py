"""Unjudged words placed among experts' sets, and the judgements that deserve a second look."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..alignment.counting import equal_keys, identify
from ..data import Wordlist
from ..learning.network import Networks
from .clustering import clusters
from .comparisons import Comparisons, skeletons
from .scorer import PairEvidence, logistic, quick_lexicon

_APART = 1e4  # the distance between two of the experts' sets
_DOUBTFUL, _ELSEWHERE = 0.15, 0.9  # chances of being cognate
_LONGEST_LIST = 300
_COMMON = 600  # sets with one skeleton, from which it tells nothing


class Suggestion(NamedTuple):
    word: int
    other: int  # the set that it may belong to, or -1
    chance: float  # that it is cognate with its own set; or, under another meaning, with the other


class Extension:
    """`labels` has each word's set by the experts, or -1."""

    def __init__(
        self, wordlist: Wordlist, labels: np.ndarray, networks: Networks, seed: int
    ) -> None:
        self.wordlist, self.labels, self.networks, self.seed = wordlist, labels, networks, seed
        self.comparisons = Comparisons.of(wordlist)
        self.evidence = PairEvidence(quick_lexicon(wordlist, seed), self.comparisons, networks)

    def extended(self, threshold: float, wanted: np.ndarray, taken: int = 0) -> np.ndarray:
        """With a set for each `wanted` word too.

        New sets are numbered after the experts', which are `taken` if some have no word here.
        """
        compared, labels = self.comparisons, self.labels.copy()
        count = max(self.labels.max() + 1, taken)
        one, other = self.labels[compared.first], self.labels[compared.second]
        known = np.where(np.minimum(one, other) < 0, 0, np.where(one == other, 1, -1)).astype("i1")
        distances = 1 - self.evidence.probabilities(self.networks, known)
        for concept in np.unique(self.wordlist.concept[wanted]).tolist():
            forms = compared.forms[concept]
            keep = np.flatnonzero(wanted[forms] | (self.labels[forms] >= 0))
            forms, matrix = forms[keep], compared.matrix(concept, distances)[np.ix_(keep, keep)]
            own = self.labels[forms]
            judged = np.minimum.outer(own, own) >= 0
            matrix[judged] = np.where(own[:, None] == own, -1, _APART)[judged]
            found = clusters(matrix, "upgma", threshold, self.seed)
            named = np.full(found.max() + 1, -1)
            named[found[own >= 0]] = own[own >= 0]
            new = np.flatnonzero(named < 0)
            named[new], count = count + np.arange(len(new)), count + len(new)
            labels[forms] = named[found]
        return labels

    def doubtful(self) -> list[Suggestion]:
        """Words unlike the rest of their set, or just like another. The most doubtful first."""
        compared, labels = self.comparisons, self.labels
        chance = np.tile(self.evidence.probabilities(self.networks), 2)
        word, theirs = (
            np.append(compared.first, compared.second),
            labels[np.append(compared.second, compared.first)],
        )
        judged = (labels[word] >= 0) & (theirs >= 0)
        word, theirs, chance = word[judged], theirs[judged], chance[judged]
        pair = identify(word, theirs)
        first = np.unique(pair, return_index=True)[1]
        word, theirs, mean = (
            word[first],
            theirs[first],
            np.bincount(pair, chance) / np.bincount(pair),
        )
        own, best, rival = (
            np.full(len(labels), np.nan),
            np.zeros(len(labels)),
            np.full(len(labels), -1),
        )
        inside, ranked = labels[word] == theirs, np.argsort(mean, kind="stable")
        own[word[inside]] = mean[inside]
        ranked = ranked[~inside[ranked]]
        best[word[ranked]], rival[word[ranked]] = mean[ranked], theirs[ranked]
        doubted = np.flatnonzero((own < _DOUBTFUL) | (np.isnan(own) & (best > _ELSEWHERE)))
        own = np.where(np.isnan(own), 1 - best, own)
        doubted = doubted[np.argsort((own - best)[doubted], kind="stable")][:_LONGEST_LIST]
        return [
            Suggestion(at, int(rival[at]) if best[at] > 0.5 else -1, float(own[at]))
            for at in doubted.tolist()
        ]

    def under_other_meanings(self, labels: np.ndarray) -> Iterator[Suggestion]:
        """The words of small sets that are much like a larger set of another concept, best
        first."""
        wordlist, sizes = self.wordlist, np.bincount(labels + 1)[labels + 1]
        usable, keys = (labels >= 0) & (wordlist.sounds.lengths > 2), skeletons(wordlist)
        typical = np.flatnonzero(usable)
        typical = typical[np.unique(identify(labels[typical], keys[typical]), return_index=True)[1]]
        typical = typical[np.bincount(keys[typical])[keys[typical]] <= _COMMON]
        small = np.flatnonzero(usable & (sizes <= 3))
        word, other = (
            side[at] for side, at in zip((small, typical), equal_keys(keys[small], keys[typical]))
        )
        keep = (wordlist.concept[word] != wordlist.concept[other]) & (sizes[other] > sizes[word])
        keep &= labels[word] != labels[other]
        word, other = word[keep].astype(np.int32), other[keep].astype(np.int32)
        # Among so many meanings, the odds must be that much higher.
        odds = self.evidence.likeness(word, other).mean(axis=1) - np.log(len(wordlist.concepts)) / 2
        ranked = np.argsort(-odds, kind="stable")[: (odds > 0).sum()]
        chance = logistic(odds)
        for at in ranked[np.sort(np.unique(word[ranked], return_index=True)[1])][:_LONGEST_LIST]:
            yield Suggestion(int(word[at]), int(labels[other[at]]), float(chance[at]))
