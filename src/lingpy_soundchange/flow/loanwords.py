"""The words behind each link, with their likely sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Ragged, Wordlist
from ..data.ragged import offsets_of, spans
from .adaptation import Adaptation
from .descent import Descent
from .likeness import Likeness, best_per_group
from .links import Link, Loan
from .mixture import CHANCE
from .relations import Relations

_ROUNDS = 5
_TRUST_ABOVE = (1.0, 0.9, 0.6, 0.2)  # in a gain at the link's target, at its parent, and so on
_SAME_SET_ODDS = 6.0
_TEMPER = 0.85  # the sounds of a word are not as independent as the model takes them to be
_CONCEPT_PRIOR = 0.6  # loans; the lower, the more one language's loan speaks for another's


@dataclass(eq=False)
class _Transfer:
    """One link as seen from one language at or below its target."""

    link: int
    forms: np.ndarray  # all of that language
    is_new: np.ndarray  # per form: it came in at a time that fits the link
    word: np.ndarray  # per case: index into `forms`
    source: np.ndarray  # per case: a form of the donor
    is_shifted: np.ndarray  # per case: the source means something else
    odds: np.ndarray  # per case: against a native word, before rates and sounds are considered
    adaptation: Adaptation | None


def find_loans(descent: Descent, wordlist: Wordlist, links: Sequence[Link]) -> list[Loan]:
    """Each form that is more likely borrowed than not if the links are true, under its best link.

    The score also counts the chance that the link is true and points this way.
    """
    transfers = list(_Cases(descent, wordlist).transfers(links))
    if not transfers:
        return []
    chances = [
        (each.odds * ~each.is_shifted > 1) * each.is_new[each.word] * 0.5 for each in transfers
    ]
    target = np.concatenate([each.forms[each.word] for each in transfers])
    is_new = np.concatenate([each.is_new[each.word] for each in transfers])
    bounds = offsets_of([len(each.word) for each in transfers])[1:-1]
    for _ in range(_ROUNDS):
        borrowed = np.bincount(target, np.concatenate(chances), len(wordlist)).clip(max=1)
        proneness = _proneness(
            wordlist, borrowed, np.unique(np.concatenate([t.forms for t in transfers]))
        )
        odds = np.concatenate(
            [_odds(each, chance, borrowed[each.forms]) for each, chance in zip(transfers, chances)]
        )
        odds *= proneness[target]
        chance = (
            is_new * odds / (1 + np.bincount(target, odds * is_new)[target] / is_new.clip(1e-3))
        )
        chances = np.split(chance, bounds)
    total = np.bincount(target, chance).clip(max=1)
    link = np.concatenate([np.full(len(each.word), each.link) for each in transfers])
    source = np.concatenate([each.source for each in transfers])
    best = best_per_group(target, chance)
    holds = [(each.support or 1) * (each.direction_support or 1) for each in links]
    return [
        Loan(int(link[n]), int(target[n]), int(source[n]), float(total[target[n]] * holds[link[n]]))
        for n in best[total[target[best]] >= 0.5]
    ]


def _odds(transfer: _Transfer, chance: np.ndarray, borrowed: np.ndarray) -> np.ndarray:
    loans = np.bincount(transfer.is_shifted, chance, 2) + np.array([2, 0.2])
    rates = loans / max(transfer.is_new.sum() - loans.sum(), loans.sum())
    odds = transfer.odds * rates[transfer.is_shifted * 1]
    if transfer.adaptation is None:
        return odds
    return odds * np.exp((_TEMPER * transfer.adaptation.log_ratios(chance, borrowed)).clip(max=50))


def _proneness(wordlist: Wordlist, borrowed: np.ndarray, forms: np.ndarray) -> np.ndarray:
    """Per form: how much more often than usual the other languages borrowed its concept."""
    concept, language = wordlist.concept[forms], wordlist.language[forms]
    usual = (np.bincount(language, borrowed[forms]) / np.bincount(language).clip(1))[language]
    cell = np.unique(
        concept.astype(np.int64) * len(wordlist.languages) + language, return_inverse=True
    )[1]
    found, expected = (
        np.bincount(concept, each)[concept] - np.bincount(cell, each)[cell] + _CONCEPT_PRIOR
        for each in (borrowed[forms], usual)
    )
    proneness = np.ones(len(wordlist))
    proneness[forms] = found / expected
    return proneness


class _Cases:
    """Pairs each word of a recipient with the donor's words that it may come from."""

    def __init__(self, descent: Descent, wordlist: Wordlist) -> None:
        self.descent, self.wordlist, lexicon = descent, wordlist, descent.lexicon
        self.tree, self.relations = lexicon.tree, Relations(lexicon.tree)
        self.node = self.tree.node_of_language(len(wordlist.languages))[wordlist.language]
        order = np.lexsort((np.array(wordlist.form_ids), self.node))
        self.forms = Ragged(
            order[self.node[order] >= 0],
            offsets_of(np.bincount(self.node + 1, minlength=len(self.tree) + 1)[1:]),
        )
        self.cognateset = np.full(len(wordlist), -1)
        self.cognateset[lexicon.form[::-1]] = lexicon.cognateset[::-1]
        self.has_sounds = wordlist.sounds.lengths > 0
        self.likeness = Likeness(wordlist)

    def transfers(self, links: Sequence[Link]) -> Iterator[_Transfer]:
        tree, sounds = self.tree, self.wordlist.sounds
        for number, link in enumerate(links):
            sources = self.forms.take(np.arange(link.source, tree.end[link.source])).values
            for leaf in range(link.target, tree.end[link.target]):
                forms, donors = self.forms[leaf], sources
                if not len(forms) or not len(donors):
                    continue
                by_sound = min(self.has_sounds[forms].mean(), self.has_sounds[donors].mean()) > 0.9
                if by_sound:
                    forms, donors = forms[self.has_sounds[forms]], donors[self.has_sounds[donors]]
                word, source, odds = self._pairs(link, forms, donors, by_sound)
                if not len(word):
                    continue
                is_shifted = (
                    self.wordlist.concept[forms[word]] != self.wordlist.concept[donors[source]]
                )
                adaptation = None
                if by_sound:
                    used, index = np.unique(donors[source], return_inverse=True)
                    adaptation = Adaptation(
                        sounds.take(forms), sounds.take(used), word, index, self.likeness.distances
                    )
                is_new = self._is_new(link, leaf, forms)
                yield _Transfer(
                    number, forms, is_new, word, donors[source], is_shifted, odds, adaptation
                )

    def _pairs(
        self, link: Link, forms: np.ndarray, donors: np.ndarray, by_sound: bool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A proto-language lends its daughters' words by their share in it. An attested donor is
        also searched for sources that the cognate sets have missed."""
        concept, search = self.wordlist.concept, by_sound and bool(self.tree.is_leaf[link.source])
        key = concept if search else self.cognateset
        word, source = _equal_keys(key[forms], key[donors])
        mine, theirs = self.cognateset[forms[word]], self.cognateset[donors[source]]
        odds = self.relations.leaf_shares[link.source, self.node[donors[source]]].astype(float)
        odds *= np.where(
            (mine == theirs) & (mine >= 0), _SAME_SET_ODDS if by_sound else 1 / CHANCE, 1
        )
        if not search:
            return word, source, odds
        odds /= np.bincount(word)[word]
        if self.relations.ancestor[link.source, link.target] >= 0:
            return word, source, odds  # relatives share inherited words across meanings
        other_word, other_source = self._most_alike(forms, donors)
        spread = np.full(len(other_word), 1 / len(donors))
        return np.r_[word, other_word], np.r_[source, other_source], np.r_[odds, spread]

    def _most_alike(self, forms: np.ndarray, donors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each form, the donor's word of another meaning that it shares most letters with."""
        word, source, shared = self.likeness.promising_pairs(forms, donors)
        differ = self.wordlist.concept[forms[word]] != self.wordlist.concept[donors[source]]
        word, source = word[differ], source[differ]
        promise = 1.2 * shared[differ] - self.likeness.lengths[donors[source]]
        best = best_per_group(word, promise, -source)
        return word[best], source[best]

    def _is_new(self, link: Link, leaf: int, forms: np.ndarray) -> np.ndarray:
        """The chance that each form was gained near the target, and not inherited from an
        ancestor that it has in common with the donor."""
        descent, sets = self.descent, self.cognateset[forms]
        is_new, older, node = np.zeros(len(forms)), np.ones(len(forms)), leaf
        level = self.relations.level
        while node >= 0 and not self.relations.is_above[node, link.source]:
            steps = max(level[link.target] - level[node], 0)
            if steps == len(_TRUST_ABOVE):
                break
            inherited = older * descent.look_up(descent.kept, sets, node)
            is_new += (older - inherited) * _TRUST_ABOVE[steps]
            older, node = inherited, int(self.tree.parent[node])
        return is_new


def _equal_keys(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All pairs of positions that hold the same key, unless it is negative."""
    order = np.argsort(right, kind="stable")
    first = np.searchsorted(right[order], left)
    counts = (np.searchsorted(right[order], left, "right") - first) * (left >= 0)
    return np.repeat(np.arange(len(left)), counts), order[spans(first, counts)]
