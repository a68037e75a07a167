"""The forms in the rows of a table, with their segments."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ...errors import SoundChangeError
from ...notes import Notes
from ...sounds.transcription import is_several_sounds, is_word, segment_ipa, variants
from ..segmentation import Segmenter, is_spaced, refuse_long_texts, tidied
from ..text import RawTable
from .identifiers import identifiers
from .roles import NAMES, SPELLED, columns_named, key_of


@dataclass(frozen=True)
class SheetWords:
    """One entry per form. A cell may list several."""

    row: list[int]
    variant: list[int]  # its place within the cell, from 0
    variants: list[int]  # how many the cell has
    ids: list[str]
    concepts: list[str]
    texts: list[str]
    segments: list[str]


def words_in(
    table: RawTable, roles: Mapping[str, int], chosen: Mapping[str, str], segmenter: Segmenter
) -> SheetWords:
    """Each language is read from the first column that it fills: segments, IPA, or other forms."""
    columns = [roles[role] for role in ("segments", "form") if role in roles]
    if "form" not in chosen:
        others = columns_named(table.header, NAMES["form"])
        columns += [at for at in others if at not in roles.values()]
    languages, notes = [row[roles["language"]] for row in table.rows], segmenter.notes
    column_of: dict[str, int] = {}
    cells_of: dict[str, list[str]] = defaultdict(list)
    for at in columns:
        for language, row in zip(languages, table.rows):
            if is_word(row[at]) and column_of.setdefault(language, at) == at:
                cells_of[language].append(row[at])
    for cells in cells_of.values():
        refuse_long_texts(cells)
    spaced = {language for language, cells in cells_of.items() if is_spaced(cells)}

    words, row_ids = SheetWords([], [], [], [], [], [], []), _row_ids(table, notes)
    for number, (language, row) in enumerate(zip(languages, table.rows)):
        cell = row[column_of[language]] if language in column_of else ""
        texts = variants(cell, segmented=language in spaced) or [""]
        notes.count("Cells read as several forms", cell, len(texts) > 1)
        for variant, text in enumerate(texts):
            words.row.append(number)
            words.variant.append(variant)
            words.variants.append(len(texts))
            words.ids.append(f"{row_ids[number]}-{variant + 1}" if variant else row_ids[number])
            words.concepts.append(row[roles["concept"]])
            words.texts.append(text)
    if len(set(words.ids)) < len(words.ids):
        words.ids[:] = map(str, range(1, len(words.ids) + 1))

    of_word = [languages[row] for row in words.row]
    given = [" ".join(t.split()) if each in spaced else "" for t, each in zip(words.texts, of_word)]
    words.segments[:] = [_spaced_out(written, notes) for written in tidied(given, notes)]
    for at in columns:
        todo = [
            n for n, each in enumerate(of_word) if column_of.get(each) == at and each not in spaced
        ]
        is_ipa = True if chosen.get("segments") and at == roles["segments"] else None
        is_ipa = is_ipa or (False if key_of(table.header[at]) in SPELLED else None)
        found = segmenter.segment(
            [words.texts[n] for n in todo], [of_word[n] for n in todo], is_ipa
        )
        for number, written in zip(todo, found):
            words.segments[number] = written
    return words


def _spaced_out(written: str, notes: Notes) -> str:
    """A word that was left in one piece among segmented ones."""
    if " " in written or not is_several_sounds(written):
        return written
    notes.count("Forms segmented as IPA", f"{written}: {segment_ipa(written)}")
    return segment_ipa(written)


def _row_ids(table: RawTable, notes: Notes) -> list[str]:
    given = [re.sub(r"^(\d+)\.0+$", r"\1", cell) for cell in table.optional("ID")]
    for form_id, times in Counter(filter(None, given)).most_common(1):
        if times > 1:
            raise SoundChangeError(f"{table.name} has the ID {form_id} twice. Renumber one row.")
    if all(given):
        return list(map(identifiers(given).__getitem__, given))
    if any(given):
        notes.say("Some rows have no ID, so all forms are numbered anew")
    return [str(number) for number in range(1, len(table) + 1)]
