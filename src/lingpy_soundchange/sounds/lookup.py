"""What sound a spelling stands for, by the CLTS table that linse ships."""

import re
import string
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from linse.util import get_CLTS

Resolver = Callable[[str], tuple[str, str] | None]
"""Gives the standard spelling and the CLTS name of a sound, or None."""

_STRESS_AND_TIES = str.maketrans("", "", "ˈˌ\u0361\u035c")
_LOOKALIKES = str.maketrans(
    {":": "ː", "ɡ": "g", "ǝ": "ə", "ε": "ɛ", "’": "ʼ", "ˁ": "ˤ"}
    | {"ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ"}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    | {chr(ord(letter) + 0xFEE0): letter for letter in string.ascii_lowercase}  # full-width
)
_BROADER = str.maketrans("ɑɐæɛɪɔʊʏœɾɹɫʋβɸχʁɦɕʑʂʐ", "aaaeiouyørrlvvfxɣhʃʒʃʒ", "ːˑˈˌˠ")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# CLTS and LingPy put this after a nasal vowel, to be aligned with other languages' nasals.
_NASALITY = "∼"


@dataclass(frozen=True)
class Sound:
    key: str  # equal for all spellings of one sound
    name: str  # the CLTS name; empty for an unknown symbol
    exact: bool  # false where the name is that of the symbol without some of its marks


@cache
def _table() -> dict[str, tuple[str, str]]:
    spellings, names = get_CLTS()
    return {
        unicodedata.normalize("NFD", written): (spellings[written], name)
        for written, name in names.items()
        if name and name.split()[-1] in ("consonant", "vowel", "tone", "diphthong", "cluster")
    }


def look_up(written: str, resolver: Resolver | None = None) -> Sound:
    """The sound of one spelling. A symbol that is not found stays distinct from all others."""
    decomposed = unicodedata.normalize("NFD", written)
    plain = decomposed.translate(_STRESS_AND_TIES).translate(_LOOKALIKES) or decomposed
    if plain == _NASALITY:
        return Sound(plain, "nasalized voiced alveolar approximant consonant", True)
    if re.search("[A-Z]", plain):  # a cover symbol such as *R, which must not merge with r
        return Sound(unicodedata.normalize("NFC", plain), "", False)
    found = _table().get(plain) or _table().get(decomposed) or (resolver and resolver(plain))
    if found:
        return Sound(unicodedata.normalize("NFC", found[0]), found[1], True)
    if re.fullmatch("[⁰¹²³⁴-⁹⁻]+", tone := plain.translate(_RAISED)):  # a category, or sandhi
        return Sound(tone, _table().get(tone.rpartition("⁻")[2], _table()["⁰"])[1], False)
    return Sound(unicodedata.normalize("NFC", plain), _nearest_name(plain), False)


def _nearest_name(plain: str) -> str:
    """The name of the symbol with as few diacritics removed as it takes. Letters all stay."""
    marks = [
        at for at, sign in enumerate(plain) if unicodedata.category(sign) in ("Mn", "Lm", "Sk")
    ]
    marks = marks[:8]
    for dropped in sorted(range(1, 2 ** len(marks)), key=int.bit_count):
        gone = {at for bit, at in enumerate(marks) if dropped >> bit & 1}
        found = _table().get("".join(sign for at, sign in enumerate(plain) if at not in gone))
        if found:
            return found[1]
    return _vowel_sequence_name(plain)


def _vowel_sequence_name(plain: str) -> str:
    """Diphthongs missing from the table, and triphthongs, glide from their first to last vowel."""
    parts = [_table().get(sign) for sign in plain if unicodedata.category(sign) in ("Ll", "Lo")]
    names = [part[1] for part in parts if part and part[1].endswith(" vowel")]
    if len(names) < 2 or len(names) < len(parts):
        return ""
    return f"from {names[0].removesuffix(' vowel')} to {names[-1].removesuffix(' vowel')} diphthong"


def broad(symbol: str) -> str:
    """As a broad transcription has it. Aspiration, nasality and secondary articulation stay.

    >>> broad("t̪"), broad("ɛː"), broad("ɾ"), broad("tʰ")
    ('t', 'e', 'r', 'tʰ')
    """
    signs = unicodedata.normalize("NFD", symbol).translate(_BROADER)
    return "".join(each for each in signs if unicodedata.category(each) != "Mn" or each == "\u0303")
