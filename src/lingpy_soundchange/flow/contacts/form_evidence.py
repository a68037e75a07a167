"""What the forms of shared words say about each ordered pair of languages."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...alignment.counting import others_like
from ...data import Wordlist
from ...learning.network import Features
from ..descent import Descent
from ..pooling import centred
from ..relations import Relations
from ..similarity import best_per_group
from ..spoken import SpokenWords, has_forms
from .donor_mixture import chance_rates, compete

_CHANCE_FIT = 0.1


class FormEvidence:
    """Counts for each donor and recipient; a proto-language has the mean of its leaves."""

    def __init__(self, descent: Descent, wordlist: Wordlist, relations: Relations) -> None:
        lexicon, leaves = descent.lexicon, np.flatnonzero(relations.tree.is_leaf)
        self.surprises: list[np.ndarray] = []
        if not has_forms(lexicon, wordlist):
            return
        self._shares = relations.leaf_shares[:, leaves]
        concepts = lexicon.shared_concepts.clip(1)
        words = SpokenWords(descent, wordlist, relations)
        self._counts = _count(words, leaves, concepts[np.ix_(leaves, leaves)].ravel())
        strong = self._lifted("strong")
        self._chance = concepts * chance_rates(strong / concepts, relations)[0]
        self.surprises = [
            (strong - self._chance) / np.sqrt(2 * self._chance + 2),
            np.sqrt(2 * self._lifted("needed")),
        ]

    def _lifted(self, name: str) -> np.ndarray:
        return self._shares @ self._counts[name] @ self._shares.T

    def features(self, donor: np.ndarray, recipient: np.ndarray) -> Features:
        if not self.surprises:
            return {}
        n = {name: self._lifted(name)[donor, recipient] for name in self._counts}
        shared, recent, with_kin = n["shared"] + 2, n["recent"] + 2, n["with kin"] + 3
        amounts = ("near identical", "strong", "best", "too alike", "copied", "copied lately")
        return {
            "known": np.ones(len(donor)),
            "similarity": 2 * (n["similarity"] + 1.2) / shared - 1,
            "recent similarity": 2 * (n["recent similarity"] + 1.2) / recent - 1,
            **{name: np.log1p(n[name]) / 2 for name in amounts},
            "chance": np.log1p(self._chance[donor, recipient]) / 2,
            "surprise of strong": np.arcsinh(self.surprises[0][donor, recipient]) / 2,
            "surprise of copied": np.arcsinh(self.surprises[1][donor, recipient]) / 2,
            "share near identical": 2 * n["near identical"] / recent,
            "share strong": n["strong"] / recent,
            "share best": 2 * n["best"] / shared,
            "share copied lately": 2 * n["copied lately"] / recent,
            "behind best": 5 * n["behind best"] / recent,
            "share too alike": 5 * n["too alike"] / with_kin,
            "irregular": 2 * n["irregular"] / with_kin,
            "fits donor": 3 * n["fits donor"] / (recent + 3),
            "fits recipient": 3 * n["fits recipient"] / (recent + 3),
            "foreign": np.arcsinh((n["fits donor"] - n["fits recipient"]) / np.sqrt(recent + 3)),
            "copies fit donor": np.arcsinh(n["copies fit donor"] / np.sqrt(n["copied"] + 3)),
        }


def _count(words: SpokenWords, leaves: np.ndarray, concepts: np.ndarray) -> dict[str, np.ndarray]:
    """Per donor and recipient among `leaves`: sums over the words that they share."""
    place, count = np.searchsorted(leaves, words.node), len(leaves)
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(count * count, np.float32))
    align, form = words.likeness.align, words.form
    blocks = [(a, b, align(form[a], form[b])[0]) for a, b in words.cognate_pairs()]
    irregularity, cases = _irregularity(words, blocks), []
    for word, other, similarity in blocks:
        closer, farther = _best_matches(
            word, words.kinship[words.node[word], words.node[other]], similarity
        )
        recent, has_kin = words.recent[word], closer > 0
        strength = words.likeness.strength(words.form[word], words.form[other], similarity)
        fits_donor = words.phonotactics.fit(word, words.node[other]).clip(-1.5, 1.5)
        fits_recipient = words.own_fit[word].clip(-1.5, 1.5)
        values = {
            "shared": np.ones(len(word)),
            "similarity": similarity,
            "recent": recent,
            "recent similarity": recent * similarity,
            "near identical": recent * (similarity > 0.8),
            "strong": recent * (strength - 1).clip(0, 3),
            "best": similarity >= np.maximum(closer, farther),
            "behind best": recent * (farther - similarity),
            "with kin": has_kin,
            "too alike": has_kin * (similarity - closer).clip(0),
            "irregular": has_kin * irregularity[word],
            "fits donor": recent * fits_donor,
            "fits recipient": recent * fits_recipient,
        }
        pair = place[other] * count + place[word]
        for name, each in values.items():
            counts[name] += np.bincount(pair, each, count * count)
        cases.append((word, pair, np.exp(2 * strength.clip(-1, 4)), fits_donor - fits_recipient))
    # Each word is a copy of some language's, relatives included, and the closest form wins.
    word, pair, fit, foreignness = map(np.concatenate, zip(*cases))
    otherwise = np.full(len(words.node), _CHANCE_FIT)
    part, counts["needed"] = compete(word, pair, fit, np.ones(len(word)), otherwise, concepts)
    for name, each in {
        "copied": 1,
        "copied lately": words.recent[word],
        "copies fit donor": foreignness,
    }.items():
        counts[name] += np.bincount(pair, part * each, count * count)
    return {name: each.reshape(count, count) for name, each in counts.items()}


def _best_matches(
    word: np.ndarray, kinship: np.ndarray, similarity: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Per pair of words: the first one's best match among closer relatives, and among the rest."""
    row = word - word[0]
    best = np.zeros((row[-1] + 1, kinship.max() + 2), np.float32)
    np.maximum.at(best, (row, kinship), similarity)
    closer = np.maximum.accumulate(best[:, ::-1], axis=1)[:, ::-1]
    return closer[row, kinship + 1], np.maximum.accumulate(best, axis=1)[row, kinship]


def _irregularity(words: SpokenWords, blocks: Sequence[tuple[np.ndarray, ...]]) -> np.ndarray:
    """Per word: how much rarer than usual its sound correspondences with its nearest relative
    are. A loan has not been through its branch's sound laws."""
    irregularity = np.zeros(len(words.node))
    nearest = []
    for word, other, _ in blocks:
        best = best_per_group(word, words.kinship[words.node[word], words.node[other]])
        nearest.append((word[best], other[best]))
    word, other = map(np.concatenate, zip(*nearest))
    partner = words.align(word, other)[1]
    row = partner.row_of_value
    context = (words.node[word][row], words.node[other][row], partner.values)
    sound = words.sounds.take(word).values
    surprise = np.log((others_like(*context) + 1) / (others_like(*context, sound) + 0.3))
    mean = np.bincount(row, surprise) / partner.lengths
    irregularity[word] = centred(mean, words.node[word])
    return irregularity
