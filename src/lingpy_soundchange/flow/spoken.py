"""The words of a lexicon that have sounds, and which of them are compared."""

from collections.abc import Iterator

import numpy as np

from ..data import Ragged, Wordlist
from ..data.ragged import spans
from .descent import Descent
from .lexicon import CodedLexicon
from .links import NONE
from .phonotactics import Phonotactics
from .relations import Relations
from .similarity import FormSimilarity

_MOST_COGNATES = 110
_BLOCK_PAIRS = 1_000_000


def has_forms(lexicon: CodedLexicon, wordlist: Wordlist) -> bool:
    """Most words have sounds, and some of these are cognate."""
    is_spoken = wordlist.sounds.lengths[lexicon.form] > 0
    sets, nodes = lexicon.cognateset[is_spoken], lexicon.node[is_spoken]
    return bool(is_spoken.mean() >= 0.5 and ((np.diff(sets) == 0) & (np.diff(nodes) != 0)).any())


class SpokenWords:
    """In the order of the lexicon: by concept, set and language."""

    def __init__(self, descent: Descent, wordlist: Wordlist, relations: Relations) -> None:
        lexicon = descent.lexicon
        spoken = np.flatnonzero(wordlist.sounds.lengths[lexicon.form])
        self.node, self.cognateset = lexicon.node[spoken], lexicon.cognateset[spoken]
        self.concept, self.family = lexicon.concept[spoken], lexicon.tree.root_of[self.node]
        self.sounds = wordlist.sounds.take(lexicon.form[spoken])
        self.recent = descent.look_up(descent.recent, self.cognateset, self.node)
        self.likeness, self.form = FormSimilarity(wordlist), lexicon.form[spoken]
        self.of_form = np.full(len(wordlist) + 1, NONE)  # the last entry serves the index NONE
        self.of_form[self.form] = np.arange(len(spoken))
        self.letters = self.likeness.letters.take(self.form)
        self.phonotactics = Phonotactics(self.letters, self.node, self.concept)
        self.own_fit = self.phonotactics.fit(np.arange(len(spoken)), self.node)
        self.kinship = relations.level[relations.ancestor]

    def __len__(self) -> int:
        return len(self.node)

    def align(self, word: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, Ragged]:
        """Per pair: the similarity, and the sound that faces each of `word`, or 0 for a gap."""
        similarity, partner = self.likeness.align(self.form[word], self.form[other])
        at = self.sounds.offsets[other][partner.row_of_value] + partner.values
        return similarity, partner.with_values(self.sounds.values[at] * (partner.values >= 0))

    def cognate_pairs(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each word with each of its cognates in other languages, a block of words at a time."""
        for word, other in peers(self.cognateset, np.arange(len(self.node)), _MOST_COGNATES):
            differ = self.node[word] != self.node[other]
            if differ.any():
                yield word[differ], other[differ]


def peers(
    group: np.ndarray, batch: np.ndarray, most: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each item with the items of its sorted `group`, itself included, in blocks of whole batches.

    In a group of more than `most`, an item meets its neighbours and an even sample of the rest.
    """
    first, sizes = np.searchsorted(group, group), np.bincount(group)[group]
    counts, order = sizes.clip(max=most), np.argsort(batch, kind="stable")
    block = (np.bincount(batch, counts).cumsum() // _BLOCK_PAIRS)[batch[order]]
    for items in np.split(order, np.flatnonzero(np.diff(block)) + 1):
        item, step = np.repeat(items, counts[items]), spans(0 * items, counts[items])
        if len(items) and sizes[items].max() > most:
            size, near = sizes[item], most // 2
            far = (step - near).clip(0) * (size - most) // near
            sampled = (item - first[item] - near // 2 + step + far) % size
            step = np.where(size > most, sampled, step)
        yield item, first[item] + step
