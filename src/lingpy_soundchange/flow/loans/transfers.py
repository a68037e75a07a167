"""The words that each link may have brought to each language, paired with possible sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...alignment.counting import equal_keys
from ...data import Ragged, Wordlist
from ...data.ragged import offsets_of
from ..descent import CHANCE, Descent
from ..links import Link
from ..relations import Relations
from ..similarity import FormSimilarity, best_per_group
from .adaptation import Adaptation

_TRUST_ABOVE = (1.0, 0.9, 0.6, 0.2)  # in a gain at the link's target, at its parent, and so on
_SAME_SET_ODDS = 6.0


@dataclass(eq=False)
class Transfer:
    """One link as seen from one language at or below its target."""

    link: int
    forms: np.ndarray  # all of that language
    is_new: np.ndarray  # per form: it came in at a time that fits the link
    word: np.ndarray  # per case: index into `forms`
    source: np.ndarray  # per case: a form of the donor
    is_shifted: np.ndarray  # per case: the source means something else
    odds: np.ndarray  # per case: against a native word, before rates and sounds are considered
    adaptation: Adaptation | None


class TransferSearch:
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
        self.likeness, self.present = FormSimilarity(wordlist), descent.matrix(descent.present)

    def transfers(self, links: Sequence[Link], may_lend: np.ndarray) -> Iterator[Transfer]:
        tree, sounds = self.tree, self.wordlist.sounds
        for number, link in enumerate(links):
            sources = self.forms.take(np.arange(link.source, tree.end[link.source])).values
            for leaf in range(link.target, tree.end[link.target]):
                forms, donors = self.forms[leaf], sources
                if not may_lend[link.source, leaf]:
                    continue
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
                yield Transfer(
                    number, forms, is_new, word, donors[source], is_shifted, odds, adaptation
                )

    def _pairs(
        self, link: Link, forms: np.ndarray, donors: np.ndarray, by_sound: bool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A proto-language lends its daughters' words by their share in it. An attested donor is
        also searched for sources that the cognate sets have missed."""
        concept, search = self.wordlist.concept, by_sound and bool(self.tree.is_leaf[link.source])
        key = concept if search else self.cognateset
        word, source = equal_keys(key[forms], key[donors])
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
        return is_new * (1 - self._spread_among_kin(link)[sets] * (sets >= 0)) ** 2

    def _spread_among_kin(self, link: Link) -> np.ndarray:
        """Per set: the share of the target's relatives that have it, the donor's side apart.

        The tree model lets a language inherit one word per concept, so an old synonym looks new.
        """
        above, ancestor = self.relations.is_above, self.relations.ancestor[link.source, link.target]
        if ancestor < 0:
            return np.zeros(self.descent.lexicon.set_count)
        kin = above[self.tree.root_of[ancestor]] & self.tree.is_leaf & ~above[link.target]
        kin &= self.relations.ancestor[link.source] <= ancestor
        return self.present @ kin.astype(float) / (kin.sum() + 1)
