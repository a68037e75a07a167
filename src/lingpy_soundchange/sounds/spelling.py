"""Whether the running text of a language is IPA or a spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from enum import Enum

from .transcription import segment_ipa

_IPA_ONLY = "\u0250-\u02afŋθχβⱱǀ-ǃʰʱʷʲˠˤˀːˑˈˌⁿᵐᵑ⁰¹²³⁴-⁹₀-₉˥-˩\u0361\u035c\u032f\u032a"
_IPA_LETTERS = rf"a-zæøœðħǝεȵȶȡȴᴀᴇᵻᵿ{_IPA_ONLY}"
_MARKS_OF_IPA = "\u02b0-\u036f\u1d2c-\u1d6a\u1d9b-\u1dff"
_VOWEL = "[aeiou][\u0300-\u036f]*"
# All three apply to decomposed text in lower case.
_NOT_IPA = re.compile(
    rf"[^\W\d_{_IPA_LETTERS}{_MARKS_OF_IPA}]"  # another letter or script
    r"|[cdjrstzlʒ]\u030c|[cszt]\u0301|n\u0303|[cdglrst]\u0323|\u0328|[^c]\u0327|\u0326"
    r"|g[\u0306\u030c]|[au]\u030a|[ou]\u0308|ʻ|[0-9]{4}|[0-9][6-9]|[6-9][0-9]"
)
_TYPICAL_OF_SPELLING = re.compile(
    rf"[cstpkgzwdb]h|n[gy]|ck|cz|sz|tz|qu|c(?![\u0327ʰ])|ee|oo|y{_VOWEL}|{_VOWEL}y"
    rf"|[aeiou][\u0304\u0308\u0302]|[aeiou]['’‘`]|^['’‘`]"
)
_TYPICAL_OF_IPA = re.compile(f"[{_IPA_ONLY}]")
_DIGRAPH = re.compile(r"sch|tch|[cstpkgzwdb]h|n[gy]|ck|cz|sz|qu|aa|ee|ii|oo|uu")
_SOME, _MANY = 0.08, 0.25  # shares of the words


class Writing(Enum):
    IPA = "has letters that only IPA uses"
    MIXED = "has such letters, but signs of a spelling too"
    PLAIN = "could be either, and reads the same in both"
    DOUBTFUL = "is valid IPA, but with the habits of a spelling"
    SPELLING = "has letters that IPA lacks"


def writing_of(words: Sequence[str]) -> tuple[Writing, str]:
    """The verdict on the words of one language, and a word that shows it."""
    lower = [unicodedata.normalize("NFD", word.lower()) for word in words]
    foreign, habits, phonetic = (
        [word for word, plain in zip(words, lower) if signs.search(plain)]
        for signs in (_NOT_IPA, _TYPICAL_OF_SPELLING, _TYPICAL_OF_IPA)
    )
    some, many = _SOME * len(words), _MANY * len(words)
    if len(foreign) > (many if len(phonetic) > many else some):
        return Writing.SPELLING, foreign[0]
    against = foreign + habits
    if len(against) <= some:
        return Writing.IPA if len(phonetic) > len(against) else Writing.PLAIN, words[0]
    mixed = len(phonetic) > max(some, len(habits) / 2)
    return Writing.MIXED if mixed else Writing.DOUBTFUL, against[0]


def graphemes(words: Sequence[str]) -> dict[str, tuple[int, str, str]]:
    """For a draft profile: each letter and likely digraph with its frequency, a word that has it,
    and its sound where a spelling seldom means anything else."""
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for word in words:
        plain = unicodedata.normalize("NFD", word.lower())
        for letter in re.findall(rf"(?:{_DIGRAPH.pattern}|[^\s+_=-])[\u0300-\u036f]*", plain):
            letter = unicodedata.normalize("NFC", letter)
            counts[letter] += 1
            examples.setdefault(letter, word)
    return {
        letter: (count, examples[letter], segment_ipa(letter) if _is_safe(letter) else "")
        for letter, count in sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    }


def _is_safe(letter: str) -> bool:
    return len(letter) == 1 and bool(re.match(rf"(?![cjqxy])[{_IPA_LETTERS}]", letter))
