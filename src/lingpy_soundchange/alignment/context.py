"""What the trained scores see of a sound: its features, its neighbours, and its place."""

from dataclasses import dataclass

import numpy as np

from ..data import Ragged, Wordlist
from ..data.ragged import offsets_of, spans
from ..jit import kernel
from ..sounds import CONSONANT, FEATURES, TONE, VOWEL, Inventory
from .correspondences import Correspondences
from .counting import beginnings, identify_words, others_like
from .information import sound_frequency

_MAJOR = [FEATURES.index(name) for name in ("son", "cont", "nas", "lab", "cor", "dorsal", "hi")]
_IS_VOWEL = 1
USAGE = 5
# Where the parts of a row start, after the sound's own description.
BEFORE = 3 + len(FEATURES) + 1
AFTER = BEFORE + 3 + len(_MAJOR)
_FURTHER = AFTER + 3 + len(_MAJOR)
PLACE = _FURTHER + 4
REPEATS = PLACE + 18
INPUTS = REPEATS + 3 + USAGE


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

    @classmethod
    def without_language(
        cls, inventory: Inventory, sounds: Ragged, morpheme: np.ndarray
    ) -> "Words":
        """Words of which nothing else is known, so that no sound is predictable."""
        known = np.zeros((len(morpheme), USAGE), np.float32)
        known[:, :2] = 0.95, 1.1
        return cls(inventory, sounds, morpheme, known)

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
    """One row of INPUTS per sound of `words`, given the rows of `describe_sounds`."""
    ragged = words.sounds
    return _describe(ragged.values, ragged.offsets, words.morpheme, words.usage, sounds)


@kernel
def _describe(
    values: np.ndarray,
    offsets: np.ndarray,
    morpheme: np.ndarray,
    known: np.ndarray,
    sounds: np.ndarray,
) -> np.ndarray:
    rows = np.zeros((len(values), INPUTS), np.float32)
    for word in range(len(offsets) - 1):
        start, last = offsets[word], offsets[word + 1] - 1
        vowels_before = vowels_after = 0.0
        for at in range(start, last + 1):
            vowels_after += sounds[values[at], _IS_VOWEL]
        for at in range(start, last + 1):
            row, sound = rows[at], values[at]
            before, after = values[at - 1] if at > start else 0, values[at + 1] if at < last else 0
            vowels_after -= sounds[sound, _IS_VOWEL]
            for k in range(BEFORE):
                row[k] = sounds[sound, k]
            for k in range(AFTER - BEFORE):
                row[BEFORE + k], row[AFTER + k] = sounds[before, k], sounds[after, k]
            for k in range(2):
                row[_FURTHER + k] = sounds[values[at - 2], k] if at - 2 >= start else 0
                row[_FURTHER + 2 + k] = sounds[values[at + 2], k] if at + 2 <= last else 0
            place = row[PLACE:]
            for step in range(3):
                place[step], place[3 + step] = at - start == step, last - at == step
                place[6 + step], place[9 + step] = vowels_before > step, vowels_after > step
            place[12] = at - start == vowels_before  # no consonant precedes
            place[13] = np.log(last - start + 1) - 1.5
            place[14] = morpheme[at] != morpheme[max(at - 1, start)]
            place[15] = morpheme[at] != morpheme[min(at + 1, last)]
            place[16], place[17] = morpheme[at] != morpheme[start], morpheme[at] != morpheme[last]
            row[REPEATS], row[REPEATS + 1] = sound == before, sound == after
            for other in range(start, last + 1):  # reduplication
                if other != at and values[other] == sound:
                    same_before = other > start and values[other - 1] == before
                    if same_before or (other < last and values[other + 1] == after):
                        row[REPEATS + 2] = 1
            for k in range(USAGE):
                row[INPUTS - USAGE + k] = known[at, k]
            vowels_before += sounds[sound, _IS_VOWEL]
    return rows
