"""What the trained scores see of a sound: its features, its neighbours, and its place."""

from dataclasses import dataclass

import numpy as np

from ..data import Ragged, Wordlist
from ..data.ragged import offsets_of, spans
from ..sounds import CONSONANT, FEATURES, TONE, VOWEL, Inventory
from .correspondences import Correspondences
from .counting import beginnings, identify_words, others_like
from .information import neighbours, sound_frequency

_MAJOR = [FEATURES.index(name) for name in ("son", "cont", "nas", "lab", "cor", "dorsal", "hi")]
USAGE = 5


def usage(wordlist: Wordlist, information: np.ndarray) -> np.ndarray:
    """Shape (sounds of all forms, USAGE): how ordinary each is in its language.

    The columns are its information, its rarity, the share of words that begin as its word does
    up to it, the same for endings, and how often its morpheme recurs.
    """
    words, language = wordlist.sounds, wordlist.language
    form = words.row_of_value
    size = np.bincount(language)[language[form]] + 20
    backwards = Ragged(words.values[::-1], words.offsets[-1] - words.offsets[::-1])
    begin, end = beginnings(words, language), beginnings(backwards, language[::-1])[::-1]
    opens = (np.diff(form, prepend=-1) != 0) | (np.diff(wordlist.morpheme, prepend=0) != 0)
    morphemes = Ragged(words.values, np.flatnonzero(np.append(opens, True)))
    recurrences = others_like(identify_words(morphemes, language[form[opens]]))
    columns = np.empty((len(form), USAGE), np.float32)
    columns[:, 0] = information
    columns[:, 1] = -np.log(sound_frequency(wordlist)) / 3
    for column, ids in ((2, begin), (3, end)):
        columns[:, column] = 2 * np.sqrt((np.bincount(ids)[ids] - 1) / size)
    columns[:, 4] = np.repeat(np.log1p(recurrences) / 2, morphemes.lengths)
    return columns


@dataclass(frozen=True, eq=False)
class Words:
    """Words to be aligned, with what is known of each of their sounds."""

    inventory: Inventory
    sounds: Ragged
    morpheme: np.ndarray
    usage: np.ndarray

    @classmethod
    def of(cls, wordlist: Wordlist, information: np.ndarray) -> "Words":
        known = usage(wordlist, information)
        return cls(wordlist.inventory, wordlist.sounds, wordlist.morpheme, known)

    @property
    def information(self) -> np.ndarray:
        return np.ascontiguousarray(self.usage[:, 0])

    def at(self, positions: Ragged) -> "Words":
        """The words made of the sounds at `positions`."""
        at = positions.values
        sounds = positions.with_values(self.sounds.values[at])
        return Words(self.inventory, sounds, self.morpheme[at], self.usage[at])

    def take(self, rows: np.ndarray) -> "Words":
        starts = self.sounds.offsets[rows]
        lengths = self.sounds.offsets[rows + 1] - starts
        return self.at(Ragged(spans(starts, lengths), offsets_of(lengths)))


def describe_sounds(inventory: Inventory, found: Correspondences) -> np.ndarray:
    """Per sound of the inventory: its kind, its major features, and the rest that is known."""
    kinds = inventory.kinds[:, None] == np.array([CONSONANT, VOWEL, TONE])
    minor = np.delete(inventory.features, _MAJOR, axis=1) > 0
    columns = (kinds, inventory.features[:, _MAJOR] > 0, minor, found.distances[:, :1] * 3 - 2)
    return np.hstack(columns, dtype=np.float32)


def describe_tokens(words: Words, sounds: np.ndarray) -> np.ndarray:
    """One row per sound of `words`, given the rows of `describe_sounds`."""
    ragged, values = words.sounds, words.sounds.values
    row, at = ragged.row_of_value, np.arange(len(values))
    start, last = ragged.offsets[row], ragged.offsets[row + 1] - 1
    before, after = neighbours(ragged, -1), neighbours(ragged, 1)
    vowels = np.append(0, np.cumsum(words.inventory.kinds[values] == VOWEL))
    vowels_before, vowels_after = vowels[at] - vowels[start], vowels[last + 1] - vowels[at + 1]
    morpheme = words.morpheme
    place = [
        *(distance == step for distance in (at - start, last - at) for step in (0, 1, 2)),
        *(count > step for count in (vowels_before, vowels_after) for step in (0, 1, 2)),
        at - start == vowels_before,  # no consonant precedes
        np.log(last - start + 1) - 1.5,
        morpheme != morpheme[np.maximum(at - 1, start)],
        morpheme != morpheme[np.minimum(at + 1, last)],
        morpheme != morpheme[start],
        morpheme != morpheme[last],
        values == before,
        values == after,
        others_like(row, values, after) + others_like(row, before, values) > 0,  # reduplication
    ]
    major = np.ascontiguousarray(sounds[:, : 3 + len(_MAJOR)])
    kind = np.ascontiguousarray(sounds[:, :2])
    near = [major.take(before, 0), major.take(after, 0)]
    near += [kind.take(neighbours(ragged, step), 0) for step in (-2, 2)]
    return np.hstack([sounds.take(values, 0), *near, np.array(place, np.float32).T, words.usage])
