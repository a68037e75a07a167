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

_MAJOR = ("son", "cont", "nas", "lab", "cor", "dorsal", "hi")
_FEATURES = (*_MAJOR, *(name for name in FEATURES if name not in _MAJOR))
_OWN = ("consonant", "vowel", "tone", *_FEATURES, "cost of loss")
_USAGE = ("information", "rarity", "common beginning", "common ending", "recurrent morpheme")
INPUTS = (
    *_OWN,
    *(f"{side} {name}" for side in ("previous", "next") for name in _OWN[: 3 + len(_MAJOR)]),
    *(f"second {side} {name}" for side in ("previous", "next") for name in _OWN[:2]),
    *(f"{n} from the {edge}" for edge in ("start", "end") for n in range(3)),
    *(f"over {n} vowels {side}" for side in ("before", "after") for n in range(3)),
    *("no consonant before", "length", "opens a morpheme", "closes a morpheme"),
    *("past the first morpheme", "before the last morpheme"),
    *("repeats the previous", "repeats the next", "reduplicated", *_USAGE),
)
_IS_VOWEL, _BEFORE, _AFTER = INPUTS.index("vowel"), len(_OWN), INPUTS.index("next consonant")
_FURTHER, _PLACE = INPUTS.index("second previous consonant"), INPUTS.index("0 from the start")
_REPEATS = INPUTS.index("repeats the previous")


def marked_starts(wordlist: Wordlist) -> np.ndarray:
    """Per sound: it opens a word, or follows a boundary."""
    opens_word = np.diff(wordlist.sounds.row_of_value, prepend=-1) != 0
    return opens_word | (np.diff(wordlist.morpheme, prepend=0) != 0)


def usage(wordlist: Wordlist, information: np.ndarray) -> np.ndarray:
    """Per sound of all forms: how ordinary it is in its language, by the measures in _USAGE."""
    words, language = wordlist.sounds, wordlist.language
    form = words.row_of_value
    size = np.bincount(language)[language[form]] + 20
    backwards = Ragged(words.values[::-1], words.offsets[-1] - words.offsets[::-1])
    begin, end = beginnings(words, language), beginnings(backwards, language[::-1])[::-1]
    opens = marked_starts(wordlist)
    morphemes = Ragged(words.values, np.flatnonzero(np.append(opens, True)))
    recurrences = others_like(identify_words(morphemes, language[form[opens]]))
    columns = np.empty((len(form), len(_USAGE)), np.float32)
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
    def of(cls, wordlist: Wordlist, information: np.ndarray) -> Words:
        known = usage(wordlist, information)
        return cls(wordlist.inventory, wordlist.sounds, wordlist.morpheme, known)

    @classmethod
    def without_language(cls, inventory: Inventory, sounds: Ragged, morpheme: np.ndarray) -> Words:
        """Words of which nothing else is known, so that no sound is predictable."""
        known = np.zeros((len(morpheme), len(_USAGE)), np.float32)
        known[:, :2] = 0.95, 1.1
        return cls(inventory, sounds, morpheme, known)

    @property
    def information(self) -> np.ndarray:
        return np.ascontiguousarray(self.usage[:, 0])

    def at(self, positions: Ragged) -> Words:
        """The words made of the sounds at `positions`."""
        at = positions.values
        sounds = positions.with_values(self.sounds.values[at])
        return Words(self.inventory, sounds, self.morpheme[at], self.usage[at])

    def take(self, rows: np.ndarray) -> Words:
        starts = self.sounds.offsets[rows]
        lengths = self.sounds.offsets[rows + 1] - starts
        return self.at(Ragged(spans(starts, lengths), offsets_of(lengths)))


def describe_sounds(inventory: Inventory, found: Correspondences) -> np.ndarray:
    """Per sound of the inventory: its kind, its major features, and the rest that is known."""
    kinds = inventory.kinds[:, None] == np.array([CONSONANT, VOWEL, TONE])
    features = inventory.features[:, [FEATURES.index(name) for name in _FEATURES]] > 0
    return np.hstack([kinds, features, found.distances[:, :1] * 3 - 2], dtype=np.float32)


def describe_tokens(words: Words, sounds: np.ndarray) -> np.ndarray:
    """One row of INPUTS per sound of `words`, given the rows of `describe_sounds`."""
    rows, ragged = np.zeros((len(words.morpheme), len(INPUTS)), np.float32), words.sounds
    rows[:, -len(_USAGE) :] = words.usage
    _describe(ragged.values, ragged.offsets, words.morpheme, sounds, rows)
    return rows


@kernel
def _describe(
    values: np.ndarray,
    offsets: np.ndarray,
    morpheme: np.ndarray,
    sounds: np.ndarray,
    rows: np.ndarray,
) -> None:
    for word in range(len(offsets) - 1):
        start, last = offsets[word], offsets[word + 1] - 1
        vowels_before = vowels_after = 0.0
        for at in range(start, last + 1):
            vowels_after += sounds[values[at], _IS_VOWEL]
        for at in range(start, last + 1):
            row, sound = rows[at], values[at]
            before, after = values[at - 1] if at > start else 0, values[at + 1] if at < last else 0
            vowels_after -= sounds[sound, _IS_VOWEL]
            for k in range(_BEFORE):
                row[k] = sounds[sound, k]
            for k in range(_AFTER - _BEFORE):
                row[_BEFORE + k], row[_AFTER + k] = sounds[before, k], sounds[after, k]
            for k in range(2):
                row[_FURTHER + k] = sounds[values[at - 2], k] if at - 2 >= start else 0
                row[_FURTHER + 2 + k] = sounds[values[at + 2], k] if at + 2 <= last else 0
            place = row[_PLACE:]
            for step in range(3):
                place[step], place[3 + step] = at - start == step, last - at == step
                place[6 + step], place[9 + step] = vowels_before > step, vowels_after > step
            place[12] = at - start == vowels_before  # no consonant precedes
            place[13] = np.log(last - start + 1) - 1.5
            place[14] = morpheme[at] != morpheme[max(at - 1, start)]
            place[15] = morpheme[at] != morpheme[min(at + 1, last)]
            place[16], place[17] = morpheme[at] != morpheme[start], morpheme[at] != morpheme[last]
            row[_REPEATS], row[_REPEATS + 1] = sound == before, sound == after
            for other in range(start, last + 1):  # reduplication
                if other != at and values[other] == sound:
                    same_before = other > start and values[other - 1] == before
                    if same_before or (other < last and values[other + 1] == after):
                        row[_REPEATS + 2] = 1
            vowels_before += sounds[sound, _IS_VOWEL]
