"""Stressed vowels as sounds of their own, in a family whose transcription shows stress."""

from dataclasses import replace

import numpy as np

from ..data import Alignments, CognateSets, Wordlist
from ..sounds import VOWEL, Inventory

MARKS = "ˈˌ"
_OF_WORDS, _OF_LANGUAGES = 0.3, 0.8  # the shares that must have the mark


def stress_of(tokens: list[str], token: list[int], is_vowel: list[bool]) -> list[str]:
    """Per sound: its mark, or "". A mark counts for the first vowel from its token on."""
    marks, waiting, seen = [], "", 0
    for at, vowel in zip(token, is_vowel):
        passed = "".join(each.rpartition("/")[2] for each in tokens[seen : at + 1])
        waiting, seen = next((sign for sign in passed if sign in MARKS), waiting), at + 1
        marks.append(waiting * vowel)
        waiting *= not vowel
    return marks


def with_stressed(inventory: Inventory, vowels: list[tuple[str, int]]) -> Inventory:
    """Followed by these vowels, each after its mark."""
    symbols = [
        symbol.translate(dict.fromkeys(map(ord, MARKS))) or symbol for symbol in inventory.symbols
    ]
    return Inventory(
        (*symbols, *(mark + symbols[sound] for mark, sound in vowels)),
        (*inventory.keys, *(mark + inventory.keys[sound] for mark, sound in vowels)),
        (*inventory.names, *(inventory.names[sound] for _, sound in vowels)),
    )


def stressed(
    wordlist: Wordlist, sets: CognateSets, alignments: Alignments, is_ancestor: np.ndarray
) -> tuple[Inventory, Alignments]:
    """Only where a known ancestor or nearly every language marks stress.

    `is_ancestor` is per member.
    """
    marked = np.array(["ˈ" in written for written in wordlist.segments])[sets.form]
    language = np.unique(wordlist.language[sets.form], return_inverse=True)[1]
    marking = np.bincount(language, marked) > _OF_WORDS * np.bincount(language)
    if marking.mean() < _OF_LANGUAGES and not (marking[language] & is_ancestor).any():
        return wordlist.inventory, alignments
    inventory, words, vowels = wordlist.inventory, alignments.words, dict[tuple[str, int], int]()
    values = words.values.copy()
    for member in np.flatnonzero(marking[language]).tolist():
        form = sets.form[member]
        own = slice(*wordlist.sounds.offsets[form : form + 2])
        is_vowel = inventory.kinds[wordlist.sounds.values[own]] == VOWEL
        marks = stress_of(
            wordlist.segments[form].split(), wordlist.token[own].tolist(), is_vowel.tolist()
        )
        for at, mark in enumerate(
            marks[sets.start[member] : sets.stop[member]], words.offsets[member]
        ):
            if mark:
                values[at] = len(inventory) + vowels.setdefault(
                    (mark, int(values[at])), len(vowels)
                )
    return with_stressed(inventory, list(vowels)), replace(
        alignments, words=words.with_values(values)
    )
