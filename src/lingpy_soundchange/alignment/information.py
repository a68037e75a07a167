"""How much each sound tells about its word, by gappy trigrams (Dellert 2019: 4.3.2)."""

import numpy as np

from ..data import Ragged, Wordlist
from .counting import identify, others_like

SMOOTHING = 2.0
_LEAST = 0.02  # a word of weightless sounds would have no length to divide by


def information_content(wordlist: Wordlist, *, smoothing: float = SMOOTHING) -> np.ndarray:
    """Per value of `wordlist.sounds`: from near 0 (predictable) to near 1 (surprising).

    A sound is predicted from the two before it, the two around it and the two after it, by
    the other words of its language and word class. `smoothing` imaginary cases lead back to
    the language as a whole, and from there to the sound's frequency. With `smoothing=0` these
    are the book's plain relative frequencies, in which a word also predicts itself.
    """
    words = wordlist.sounds
    form, sound = words.row_of_value, words.values
    groups = [wordlist.language[form]]
    classes = word_classes(wordlist)
    if classes.any():
        groups.append(identify(wordlist.language, classes)[form])
    frequency = sound_frequency(wordlist)
    near = {step: neighbours(words, step) for step in (-2, -1, 1, 2)}
    expected = np.zeros(len(sound))
    for one, other in ((-2, -1), (-1, 1), (1, 2)):
        probability = frequency
        for group in groups:
            context = identify(group, near[one], near[other])
            hits, cases = others_like(context, sound), np.bincount(context)[context] - 1
            if smoothing:
                probability = (hits + smoothing * probability) / (cases + smoothing)
            else:
                probability = (hits + 1) / (cases + 1)
        np.maximum(expected, probability, out=expected)
    return np.maximum(1 - expected, _LEAST).astype(np.float32)


def sound_frequency(wordlist: Wordlist) -> np.ndarray:
    """Per value of `wordlist.sounds`: the sound's share in its language, near 1/30 if unknown."""
    language = wordlist.language[wordlist.sounds.row_of_value]
    same = others_like(language, wordlist.sounds.values)
    return (same + 1) / (np.bincount(language)[language] + 29)


def word_classes(wordlist: Wordlist) -> np.ndarray:
    """Per form: a number for the word class of its concept."""
    numbers: dict[str, int] = {}
    classes = [numbers.setdefault(each.word_class, len(numbers)) for each in wordlist.concepts]
    return np.array(classes, np.int32)[wordlist.concept]


def neighbours(words: Ragged, step: int) -> np.ndarray:
    """Per value: the one `step` places on in its word, or 0 beyond the edge."""
    row = words.row_of_value
    near = np.zeros_like(words.values)
    here, there = slice(None, -abs(step)), slice(abs(step), None)
    if step < 0:
        here, there = there, here
    near[here] = words.values[there] * (row[here] == row[there])
    return near
