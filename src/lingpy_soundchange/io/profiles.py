"""Orthography profiles as Lexibank keeps them (Moran & Cysouw 2018), and drafts of them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from ..errors import SoundChangeError
from ..sounds.spelling import graphemes
from .spreadsheet import tsv_bytes, unguarded
from .text import read_delimited

Profile = Mapping[str, Mapping[str, str]]
"""By language, or under "" for all: the segments of each grapheme."""
UNDECIDED = "?"
_SOUNDS = ("IPA", "BIPA", "CLTS", "Segments")


def read_profile(path: str | PathLike[str]) -> Profile:
    table, name = read_delimited(path, required=("Grapheme", _SOUNDS)), Path(path).name
    profile: dict[str, dict[str, str]] = {}
    columns = table.optional("Language"), table.required("Grapheme"), table.required(*_SOUNDS)
    for language, *cells in zip(*columns):
        grapheme, sounds = (unicodedata.normalize("NFC", unguarded(cell)) for cell in cells)
        if sounds == UNDECIDED:
            raise SoundChangeError(
                f"{name} still has a {UNDECIDED} for the grapheme {grapheme!r}. Write its IPA "
                "there, or NULL if it is silent."
            )
        rules = profile.setdefault(unicodedata.normalize("NFC", language), {})
        sounds = "" if sounds == "NULL" else sounds
        if grapheme and rules.setdefault(grapheme, sounds) != sounds:
            raise SoundChangeError(f"{name} reads {grapheme!r} in two ways. Remove one row.")
    if not any(profile.values()):
        raise SoundChangeError(f"{name} lists no grapheme.")
    return profile


class Transcriber:
    """The longest grapheme wins, and ^ and $ are the edges of a word, as in Lexibank.

    The package `segments` gives the same, in a time that doubles with each digraph of a word.
    """

    def __init__(self, profile: Profile, *languages: str) -> None:
        self.rules = {"^": "", "$": "", " ": "+", "-": "+", "+": "+", "_": "+", "=": "+"}
        for language in ("", *languages):
            self.rules |= profile.get(language, {})
        longest_first = sorted(self.rules, key=len, reverse=True)
        self.pattern = re.compile("|".join(map(re.escape, longest_first)) + "|.", re.DOTALL)

    def parts(self, word: str) -> list[str]:
        """Capitals count as small letters, unless the profile covers them."""
        word = f"^{unicodedata.normalize('NFC', word)}$"
        parts = self.pattern.findall(word)
        covered = all(map(self.rules.__contains__, parts))
        return parts if covered else self.pattern.findall(word.lower())

    def missing(self, word: str) -> list[str]:
        return [part for part in self.parts(word) if part not in self.rules]

    def __call__(self, word: str) -> str:
        return " ".join(" ".join(map(self.rules.__getitem__, self.parts(word))).split()).strip("+ ")


def draft_profile(words: Mapping[str, Sequence[str]]) -> bytes:
    """One profile for the words of all these languages. A row can be kept to one of them."""
    found = graphemes([word for own in words.values() for word in own])
    rows = [
        (grapheme, sound or UNDECIDED, "", str(count), example)
        for grapheme, (count, example, sound) in found.items()
    ]
    return tsv_bytes([("Grapheme", "IPA", "Language", "Frequency", "Example"), *rows])
