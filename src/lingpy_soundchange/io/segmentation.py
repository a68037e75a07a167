"""Segments for a column of forms, however they are written."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..data.mappings import grouped
from ..errors import SoundChangeError
from ..limits import MAX_WORD_SEGMENTS
from ..notes import Notes
from ..sounds.spelling import Writing, writing_of
from ..sounds.transcription import (
    NEEDS_TIDYING,
    is_several_sounds,
    is_word,
    running_text,
    segment_ipa,
    tidy_segments,
)
from .profiles import Profile, Transcriber

_SAMPLE = 400  # words of a language that decide how it is written
_LONGEST_TEXT = 10 * MAX_WORD_SEGMENTS


def _sample(words: Sequence[str]) -> list[str]:
    """The same in any order of the rows."""
    return sorted(words)[:: len(words) // _SAMPLE + 1]


def refuse_long_texts(cells: Sequence[str]) -> None:
    if len(longest := max(cells, key=len, default="")) > _LONGEST_TEXT:
        raise SoundChangeError(
            f"The form {longest[:30]}… has more than {MAX_WORD_SEGMENTS} segments, the limit for "
            "a word. Check its segmentation, or remove it."
        )


def is_spaced(cells: Sequence[str]) -> bool:
    """Whether spaces part the sounds of these words, and not the words of phrases."""
    tokens = [token for cell in _sample(cells) for token in tidy_segments(cell).split()]
    several = sum(is_several_sounds(token.strip(",;")) for token in tokens)
    return several < 0.15 * len(tokens) and len(tokens) > len(_sample(cells))


def tidied(segments: list[str], notes: Notes) -> list[str]:
    if not NEEDS_TIDYING.search("\n".join(segments)):
        return segments
    tidy = [tidy_segments(cell) if NEEDS_TIDYING.search(cell) else cell for cell in segments]
    changed = [old for old, new in zip(segments, tidy) if old.split() != new.split()]
    if changed:
        text = "Segments read without their brackets, or with their boundaries set apart"
        notes.count(text, changed[0], len(changed))
    return tidy


@dataclass
class Segmenter:
    """Segments running text language by language, and gathers what it must leave alone."""

    profile: Profile
    notes: Notes
    spelled: dict[str, list[str]] = field(default_factory=dict)  # the words, by language
    example: str = ""

    def segment(
        self,
        texts: Sequence[str],
        languages: Sequence[str],
        is_ipa: bool | None = None,
        names: Mapping[str, str] | None = None,
    ) -> list[str]:
        """Empty for a spelling without a profile. `is_ipa` is what the user says, if anything."""
        refuse_long_texts(texts)
        words = [running_text(text) if is_word(text) else "" for text in texts]
        rows = grouped((language, row) for row, language in enumerate(languages) if words[row])
        verdicts = {
            language: writing_of(_sample([words[row] for row in rows[language]]))
            for language in sorted(rows)
        }
        spellings = _spellings([verdict for verdict, _ in verdicts.values()], is_ipa)
        segments = [""] * len(words)
        for language, (verdict, example) in verdicts.items():
            own, name = (
                [words[row] for row in rows[language]],
                (names or {}).get(language, language),
            )
            if found := self._transcribed(own, language, name, verdict in spellings):
                self.notes.count(
                    "Forms segmented by the profile", f"{own[0]}: {found[0]}", len(own)
                )
            elif verdict in spellings:
                self.spelled[name], self.example = own, self.example or f"{example} in {name}"
            else:
                found = [segment_ipa(_without_capital(word, own)) for word in own]
                self.notes.count("Forms segmented as IPA", f"{own[0]}: {found[0]}", len(own))
            for row, written in zip(rows[language], found):
                segments[row] = written
        if self.spelled:
            text = "Languages without segments, as they are in a spelling and have no --profile"
            self.notes.count(text, self.example, len(self.spelled))
        return segments

    def _transcribed(self, words: list[str], language: str, name: str, needed: bool) -> list[str]:
        """Nothing where there is no profile for the language, or it is in IPA beside others."""
        if not self.profile.keys() & {"", language, name}:
            return []
        transcribe = Transcriber(self.profile, language, name)
        missing = {part: word for word in words for part in transcribe.missing(word)}
        if not missing:
            return list(map(transcribe, words))
        if not needed and writing_of(sorted(set(missing.values())))[0] in _PHONETIC:
            return []
        listed = ", ".join(f"{part!r} (in {missing[part]})" for part in sorted(missing)[:8])
        raise SoundChangeError(f"The profile lacks graphemes of {name}: {listed}. Add their rows.")


_PHONETIC = (Writing.IPA, Writing.MIXED)


def _spellings(verdicts: list[Writing], is_ipa: bool | None) -> set[Writing]:
    """The verdicts that count as a spelling. Where most languages are spelled, doubt does too."""
    if is_ipa is not None:
        return set() if is_ipa else set(Writing)
    clear = {Writing.SPELLING, Writing.DOUBTFUL}
    if sum(verdict in clear for verdict in verdicts) >= len(verdicts) / 2:
        return clear | {Writing.MIXED, Writing.PLAIN}
    return clear


def _without_capital(word: str, others: list[str]) -> str:
    """Spreadsheets capitalise a first letter. Elsewhere in a word, a capital is a cover symbol."""
    if word[0].isupper() and not any(map(re.compile(f".{word[0]}").search, others[:_SAMPLE])):
        return word[0].lower() + word[1:]
    return word
