"""Sets of morphemes (List, Lopez & Bapteste 2016), by the scorer of whole words."""

import numpy as np

from ..alignment.counting import equal_keys, identify, identify_words
from ..data import CognateSets, Wordlist
from ..learning.network import Networks
from ..learning.weights import shipped
from .clustering import concept_by_concept
from .comparisons import Comparisons
from .detection import DEFAULT_METHOD, THRESHOLDS, weighted_distances
from .morphemes import Morphemes, cut
from .scorer import PairEvidence, quick_lexicon

_COPY = 0.15  # the IWD within which two morphemes of one word are one, said twice
_CERTAIN, _DISPLACED = 5, -0.5  # log-odds; the second for two that stand in unlike places
_APART = 50.0  # the distance of two unlike morphemes of one word, which no average makes up for
_SAME_IN = 0.75  # the share of the languages with two sets that must have one morpheme in both


def detect_partial(
    wordlist: Wordlist,
    seed: int,
    method: str = DEFAULT_METHOD,
    clustering: str = "upgma",
    threshold: float = THRESHOLDS[DEFAULT_METHOD],
) -> CognateSets:
    morphemes = cut(wordlist, shipped("partial"))
    labels = morpheme_sets(morphemes, shipped("cognates"), seed, method, clustering, threshold)
    labels = linked(morphemes, labels)
    ids = [str(number + 1) for number in range(labels.max() + 1)]
    members = morphemes.form, morphemes.start, morphemes.stop, np.full(len(labels), -1)
    return CognateSets.from_members(ids, labels, *members)


def morpheme_sets(
    morphemes: Morphemes,
    scorer: Networks,
    seed: int,
    method: str = DEFAULT_METHOD,
    clustering: str = "upgma",
    threshold: float = THRESHOLDS[DEFAULT_METHOD],
) -> np.ndarray:
    """Per morpheme: its set within its concept. Two of one word share a set only as copies."""
    compared = Comparisons.of(morphemes.wordlist)
    if method == "iwd":
        distances = weighted_distances(morphemes.wordlist, compared, seed)
    else:
        distances = 1 - MorphemeEvidence(morphemes, compared, scorer, seed).probabilities(scorer)
    one_word = morphemes.form[compared.first] == morphemes.form[compared.second]
    distances[one_word & (distances > threshold / 2)] = _APART
    labels = np.empty(len(morphemes.form), np.int64)
    labels[compared.forms.values] = concept_by_concept(
        compared, distances, clustering, threshold, seed
    )
    return labels


class MorphemeEvidence(PairEvidence):
    """The scorer takes the morphemes of a word for synonyms. So each stage is told that they are
    unrelated, that they compete for those of another word, and that they tend to keep their places.
    """

    def __init__(
        self, morphemes: Morphemes, comparisons: Comparisons, networks: Networks, seed: int
    ) -> None:
        form, one, other = morphemes.form, comparisons.first, comparisons.second
        first, last = morphemes.start == 0, np.diff(form, append=-1) != 0
        self._displaced = ~(first[one] & first[other] | last[one] & last[other])
        self._one_word = form[one] == form[other]
        self._contests = identify(one, form[other]), identify(other, form[one])
        super().__init__(quick_lexicon(morphemes.wordlist, seed), comparisons, networks)

    def constrained(self, log_odds: np.ndarray) -> np.ndarray:
        one, other = self.comparisons.first, self.comparisons.second
        copies = self._one_word & (self.of_pair[:, 0] < _COPY)
        is_copy = np.zeros(len(self.of_word), bool)
        is_copy[one[copies]] = is_copy[other[copies]] = True
        log_odds = log_odds + _DISPLACED * self._displaced
        odds = np.exp(log_odds.clip(-8, 8))
        # One round of belief propagation over the matchings of two words. Copies do not compete.
        crowding = np.ones(len(odds))
        for contest, rival in zip(self._contests, (other, one)):
            claim = odds / crowding * ~is_copy[rival]
            crowding *= 1 + np.bincount(contest, claim)[contest] - claim
        within = np.where(copies, _CERTAIN, -_CERTAIN)
        return np.where(self._one_word, within, log_odds - np.log(crowding)).astype(np.float32)


def linked(morphemes: Morphemes, labels: np.ndarray) -> np.ndarray:
    """Sets of two concepts are one where nearly all languages that have both have one morpheme.

    Homophones in one or two languages are chance, unless these are all that there are.
    """
    parts, size = morphemes.wordlist, labels.max() + 1
    speakers = np.zeros((size, parts.language.max() + 1), bool)
    speakers[labels, parts.language] = True
    fewest = min(3, speakers.shape[1])
    keys = identify_words(parts.sounds, parts.language) * size + labels
    spelling, label = np.divmod(np.unique(keys[(speakers.sum(axis=1) >= fewest)[labels]]), size)
    one, other = (label[at] for at in equal_keys(spelling, spelling))
    pairs, count = np.unique((one * size + other)[one < other], return_counts=True)
    (one, other), count = np.divmod(pairs[count >= fewest], size), count[count >= fewest]
    both = (speakers[one] & speakers[other]).sum(axis=1)
    concept, leader = np.zeros(size, int), np.arange(size)
    concept[labels] = parts.concept
    members = {at: {meaning: at} for at, meaning in enumerate(concept.tolist())}
    for at in sorted(np.flatnonzero(count >= _SAME_IN * both), key=lambda at: -count[at]):
        kept, absorbed = sorted((leader[one[at]], leader[other[at]]))
        if members[kept].keys().isdisjoint(members[absorbed]):
            leader[list(members[absorbed].values())] = kept
            members[kept] |= members.pop(absorbed)
    return np.unique(leader, return_inverse=True)[1][labels]
