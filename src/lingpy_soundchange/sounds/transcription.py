"""A cell as a linguist types it, turned into segments: variants, delimiters and running IPA."""

import re
import unicodedata
from functools import lru_cache

from .inventory import VOWEL, kind_of
from .lookup import look_up

_TONES = "0-9⁰¹²³⁴-⁹₀-₉˥-˩"
_TIES = "\u0361\u035c"
_COMBINING = "\u0300-\u035b\u035d-\u0360\u0362-\u036f\u1dc0-\u1dff"
_MODIFIERS = "\u02b0-\u02c7\u02c9-\u02cb\u02cd-\u02e4\u02ea-\u02ff\u1d2c-\u1d6a\u1d9b-\u1dbfⁿⁱ:’"
_VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᴀᴇɿʅʮʯǝεıɩɷ"
_CONSONANT = rf"[^{_VOWELS}{_TONES}{_MODIFIERS}{_COMBINING}\s+ˈˌ.]"
_AFFRICATES = "t[sʃɕʂɬθ]|d[zʒʑʐɮ]|ʈʂ|ɖʐ|pf|cc\u0327|ɟʝ|t\u032as|d\u032az"
_NASAL_ONSETS = "ⁿᵐᵑᶮᶬᶯ"
_MARKS = rf"(?:(?![{_NASAL_ONSETS}]{_CONSONANT})[{_COMBINING}{_MODIFIERS}])*"
# A vowel cannot be aspirated or glottalised on the way out if a consonant follows to take the mark.
_VOWEL_MARKS = rf"(?:(?![{_NASAL_ONSETS}ʰʱˀ]{_CONSONANT})[{_COMBINING}{_MODIFIERS}])*"
_VOWEL = rf"[{_VOWELS}]{_VOWEL_MARKS}"
_SEGMENT = re.compile(
    rf"[{_TONES}]+(?:⁻[{_TONES}]+)?"
    rf"|{_VOWEL}(?:[{_TIES}]{_VOWEL}|(?=[{_VOWELS}][{_COMBINING}]*[\u032f\u0311]){_VOWEL})*"
    rf"|[{_MODIFIERS}]*(?:{_AFFRICATES}|{_CONSONANT}){_MARKS}(?:[{_TIES}]{_CONSONANT}{_MARKS})*"
    rf"|[^\s.ˈˌ{_TIES}]"
)
_TONE_NUMBER = re.compile(f"[{_TONES}]")
_BETWEEN_MORPHEMES = re.compile(r"[\s+_#=‿\-‐‑–]+")
_REMARK = re.compile(r"(?<=\S)\s+(?:\([^()]*\)|\[[^\[\]]*\]|[‘“\"][^‘’“”\"]*[’”\"])")
_VARIANTS = re.compile(
    r"\([^()]*\)|<<.*?>>|([,;\n]|\s[/~|]\s|(?<=[^\s/]{2})[/~](?=[^\s/]{2,}(?:\s*[,;/~]|$)))"
)
_NO_WORD = re.compile(r"[\W_]*|n/a|N/?A|NaN|NULL|None|#[A-Z/0]+[!?]?|0")
_ENCLOSED = re.compile(r"\[(.*)\]|/(.*)/|⟨(.*)⟩|\{(.*)\}", re.DOTALL)
NEEDS_TIDYING = re.compile(
    r"[-+_/\[\]⟨{*(),;?](?:(?<![-+_/])|(?<=/)$|(?<=[^\s/][-+_])|(?<!/)[^\s/])", re.MULTILINE
)
"""Finds whatever `tidy_segments` might change, so that clean columns are passed over."""


def is_word(cell: str) -> bool:
    """False for the ways of saying that a word is missing."""
    return not _NO_WORD.fullmatch(cell)


def variants(cell: str, *, segmented: bool) -> list[str]:
    """The forms that one cell lists. In segments, a slash joins a spelling and its sound.

    >>> variants("pata, fata (old, rare)", segmented=False), variants("a/b t", segmented=True)
    (['pata', 'fata (old, rare)'], ['a/b t'])
    """
    parts, start = [], 0
    for found in _VARIANTS.finditer(cell):
        if found[1] and not (segmented and found[1] in "/~"):
            parts.append(cell[start : found.start()])
            start = found.end()
    return list(filter(is_word, map(str.strip, [*parts, cell[start:]])))


def bare(word: str) -> str:
    """Without enclosing brackets, the star of a reconstruction, or a mark of doubt."""
    word = word.strip()
    word = word.removeprefix("*").lstrip() if not word.startswith("*/") else word
    if enclosed := _ENCLOSED.fullmatch(word):
        word = next(filter(None, enclosed.groups()), "").strip().removeprefix("*")
    return re.sub(r"\s*\(\?\)$", "", word)


def running_text(word: str) -> str:
    """An unsegmented form without its remarks and brackets. Optional sounds are kept."""
    word = bare(_REMARK.sub("", word))
    return re.sub(r"[,;]|[()\[\]<>⟨⟩\u200b-\u200f\ufeff]|\s*[?!…]+$|^\?\s+", "", word).strip()


def segment_ipa(word: str) -> str:
    """Running IPA as segments. Spaces and hyphens become morpheme boundaries.

    Affricates are one segment unless a syllable break parts them. Vowels are one only where a tie
    or the mark of a glide says so, or in a syllable that ends in a tone number.

    >>> segment_ipa("ˈtʃiⁿda-kʷaː"), segment_ipa("maui"), segment_ipa("tʰau⁵⁵ʂɿ²¹")
    ('tʃ i ⁿd a + kʷ aː', 'm a u i', 'tʰ au ⁵⁵ ʂ ɿ ²¹')
    """
    morphemes = []
    for morpheme in _BETWEEN_MORPHEMES.split(unicodedata.normalize("NFD", word)):
        segments = _SEGMENT.findall(re.sub(rf"^'|(?<=[{_VOWELS}])'(?={_CONSONANT})", "", morpheme))
        if "'" in segments or _TONE_NUMBER.search(morpheme):
            segments = _joined(segments)
        morphemes.append(" ".join(segments))
    return unicodedata.normalize("NFC", " + ".join(filter(None, morphemes)))


def _joined(segments: list[str]) -> list[str]:
    """The vowels of a toned syllable, and a consonant with a typed ejective mark."""
    joined: list[str] = []
    toned = any(map(_TONE_NUMBER.match, segments))
    for segment in segments:
        after_vowel = bool(joined) and joined[-1][0] in _VOWELS
        if (toned and after_vowel and segment[0] in _VOWELS) or (
            segment == "'" and joined and not after_vowel
        ):
            joined[-1] += segment
        else:
            joined.append(segment)
    return joined


def tidy_segments(written: str) -> str:
    """Segments without delimiters, and with boundaries that stand apart.

    >>> tidy_segments("[t u+p (e)]")
    't u + p e'
    """
    return " ".join(filter(None, map(_tidy_segment, bare(written).split())))


@lru_cache(maxsize=2**16)
def _tidy_segment(segment: str) -> str:
    if len(segment) < 2 or "/" in segment or segment.startswith("<"):
        return "" if segment in ("[", "]", "?") else segment
    parts = re.split(r"([-+_])", re.sub(r"[()\[\]]", "", segment))
    return " ".join("+" if part == "-" else part for part in parts if part)


@lru_cache(maxsize=2**16)
def is_several_sounds(token: str) -> bool:
    """True for what cannot be one segment, such as a syllable or a whole word."""
    if len(token) < 2 or re.search(r"[/.<]", token) or look_up(token).exact:
        return False
    kinds = [kind_of(look_up(each).name) for each in segment_ipa(token).split() if each != "+"]
    return (VOWEL in kinds and set(kinds) != {VOWEL}) or len(kinds) > 3
