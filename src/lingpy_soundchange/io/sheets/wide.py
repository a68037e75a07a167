"""Sheets with a column or a row for each language, rewritten with one word in each row."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from statistics import fmean

from ...errors import SoundChangeError
from ...notes import Notes
from ...sounds.transcription import is_word
from ..text import RawTable, refuse_twin_columns
from .roles import LANGUAGE_FACTS, NAMES, PHONETIC, SPELLED, WHOLE, find_roles, key_of, listed

_NO_LANGUAGE = re.compile(
    r"(ID|N[OR]?|NUM|NUMBER|INDEX|NOTE|COMMENT|REMARK|SOURCE|REFERENCE|POS|PARTOFSPEECH|WORDCLASS"
    r"|CATEGORY|DOMAIN|SEMANTIC\w+|CONCEPTICON\w*|SWADESH\w*|\w*GLOSS|MEANING|CONCEPT)(E?S)?"
)
_ABOUT_LANGUAGE = {key for keys in LANGUAGE_FACTS.values() for key in keys} | {
    *"ID ISO ISOCODE ISO6393 SUBGROUP BRANCH MACROAREA SOURCE NOTE NOTES COMMENT COMMENTS".split()
}
# What a column such as "Tongan cogid" holds about the words of the language that it names.
_COMPANIONS = {
    **dict.fromkeys((*WHOLE, "SET", "CLASS", "NUM", "NO", ""), "COGID"),
    **dict.fromkeys(NAMES["loan"], "LOAN"),
    **dict.fromkeys(NAMES["segments"], "TOKENS"),
    **dict.fromkeys(PHONETIC, "IPA"),
    **dict.fromkeys(SPELLED, "ORTHOGRAPHY"),
    **dict.fromkeys(("NOTE", "NOTES", "COMMENT", "COMMENTS", "ETYMOLOGY"), "WORD_NOTE"),
}
_CLEARLY_MORE = 1.4
_PHONETIC = re.compile("[æðŋθɐ-ʯˈː]")


def lengthened(
    table: RawTable, chosen: Mapping[str, str], notes: Notes
) -> tuple[RawTable, dict[str, str]]:
    """The long table, and for the summary what played which role."""
    roles = find_roles(table.header, chosen)
    if roles.keys() & {"form", "segments"}:
        missing = "concept" if "language" in roles else "language"
        raise SoundChangeError(
            f"{table.name} has no column for the {missing} in its header row "
            f"({listed(table.header)}). Name it with --column {missing}=NAME."
        )
    if not roles.keys() & {"language", "concept", "cognates"}:
        roles |= _first_column_role(table)
    elif "concept" in roles.keys() - chosen and _is_english_in_ipa(table, roles["concept"]):
        raise _no_meanings(table, roles["concept"], "are in IPA")
    if "language" in roles:
        return _from_rows(table, roles["language"], notes)
    return _from_columns(table, roles, notes)


def _title(table: RawTable, at: int) -> str:
    return table.header[at] or f"column {at + 1}"


def _no_meanings(table: RawTable, at: int, reason: str) -> SoundChangeError:
    title = table.header[at] or at + 1
    return SoundChangeError(
        f"{table.name} seems to have no column for the concept: the words under {title} {reason}. "
        f"Add a column named Concept. If these are the meanings, add --column concept={title}."
    )


def _is_english_in_ipa(table: RawTable, at: int) -> bool:
    phonetic = (bool(_PHONETIC.search(row[at])) for row in table.rows)
    return key_of(table.header[at]) == "ENGLISH" and sum(phonetic) > len(table) / 3


def _holds_words(cells: Sequence[str]) -> bool:
    """Not numbers, and not a few labels over and over."""
    words = [cell for cell in cells if is_word(cell)]
    lettered = sum(any(map(str.isalpha, word)) for word in words)
    return lettered > len(words) / 2 and (len(words) < 8 or len(set(words)) > 0.4 * len(words))


def _first_column_role(table: RawTable) -> dict[str, int]:
    """Words of one meaning are more alike than words of one language, if it is a wordlist."""
    columns = [at for at, cells in enumerate(zip(*table.rows[:60])) if _holds_words(cells)][:30]
    whole = [[row[at].replace(" ", "")[:20] for at in columns] for row in table.rows[:60]]
    grid = [row[1:] for row in whole]

    def likeness(lines: Sequence[Sequence[str]]) -> float:
        pairs = [pair for line in lines for pair in pairwise(line) if all(pair)]
        return fmean(SequenceMatcher(None, *pair).ratio() for pair in pairs) if pairs else 0

    across, down = likeness(grid), likeness(list(zip(*grid)))
    if len(columns) > 2 and len(grid) > 1 and max(across, down) > _CLEARLY_MORE * min(across, down):
        with_first = likeness([(row[0], cell) for row in whole for cell in row[1:]])
        if across > down and with_first > (across + 2 * down) / 3:
            raise _no_meanings(table, columns[0], "resemble those of the languages beside it")
        return {"concept" if across > down else "language": columns[0]}
    first = (table.header[columns[0]] or columns[0] + 1) if columns else "NAME"
    raise SoundChangeError(
        f"{table.name} has no header row with columns such as DOCULECT, CONCEPT and IPA; it starts "
        f"with {listed(table.header)}. If each language has a column, add --column "
        f"concept={first}. If each has a row, add --column language={first}. If each word has a "
        "row, name the columns for language, concept and form."
    )


def _from_rows(table: RawTable, language: int, notes: Notes) -> tuple[RawTable, dict[str, str]]:
    facts = [
        at
        for at, title in enumerate(table.header)
        if at != language and (key_of(title) in _ABOUT_LANGUAGE or not title)
    ]
    concepts = [at for at in range(len(table.header)) if at != language and at not in facts]
    rows = [row for row in table.rows if any(row[at] for at in concepts)]
    if len({row[language] for row in rows}) < len(rows) / 3:
        raise SoundChangeError(
            f"{table.name} has many rows for each language, but no column for the concept and the "
            f"form ({listed(table.header)}). Name them with --column concept=NAME and "
            "--column form=NAME."
        )
    for at in facts:
        if not table.header[at] and _holds_words([row[at] for row in rows]):
            raise SoundChangeError(f"{table.name}: column {at + 1} has no concept. Fill it in.")
    carried = [
        "LANGUAGE_NUMBER" if key_of(table.header[at]) == "ID" else table.header[at] for at in facts
    ]
    words = [
        [row[language], table.header[at], row[at], *(row[fact] for fact in facts)]
        for row in rows
        for at in concepts
        if row[at]
    ]
    long = RawTable(table.name, ["DOCULECT", "CONCEPT", "FORM", *carried], words)
    return long, {"language": _title(table, language), "concept": f"{len(concepts):,} columns"}


def _from_columns(
    table: RawTable, roles: dict[str, int], notes: Notes
) -> tuple[RawTable, dict[str, str]]:
    header, cells = table.header, list(zip(*table.rows)) or [()] * len(table.header)
    key = roles.get("concept", roles.get("cognates", 0))
    languages: dict[str, dict[str, int]] = {}  # for each, the column of each kind of cell
    carried: dict[str, int] = {}
    last = ""
    for at, title in enumerate(header):
        kind, owner = _companion(title, last, roles.get("cognates") == at and at < 3)
        if at == key or not any(cells[at]):
            continue
        if kind and owner and kind not in languages.get(owner, {}):
            languages.setdefault(last := owner, {})[kind] = at
        elif at in roles.values() or _NO_LANGUAGE.fullmatch(key_of(title)):
            role = {at: role for role, at in roles.items()}.get(at, "")
            name = {"cognates": "COGID", "loan": "LOAN"}.get(role, title)
            carried["ROW_ID" if key_of(name) == "ID" else name] = at
        elif not _holds_words(cells[at]):
            notes.count("Columns not read as languages, as they hold no words", _title(table, at))
            carried[title or f"COLUMN_{at + 1}"] = at
        elif not title:
            raise SoundChangeError(f"{table.name}: column {at + 1} has no language. Fill it in.")
        else:
            refuse_twin_columns(table.name, [title, *(each for each in languages if each == title)])
            languages[last := title] = {"FORM": at}
    if len(languages) < 2:
        raise SoundChangeError(
            f"{table.name} has no column for the language in its header row ({listed(header)}), "
            "nor columns for two languages. Name it with --column language=NAME."
        )
    kinds = list(dict.fromkeys(["FORM", *(kind for own in languages.values() for kind in own)]))
    carried = {f"ROW_{name}" if name in kinds else name: at for name, at in carried.items()}
    words = [
        [language, row[key]]
        + [row[own[kind]] if kind in own else "" for kind in kinds]
        + [row[at] for at in carried.values()]
        for row in table.rows
        for language, own in languages.items()
        if any(row[at] for at in own.values())
    ]
    titles = ["DOCULECT", "CONCEPT", *kinds, *carried]
    if "concept" not in roles:  # each row is a set, and stands for its meaning too
        titles, words = [*titles, "COGID"], [[*word, word[1]] for word in words]
    said = {role: _title(table, at) for role, at in roles.items()}
    if "COGID" in kinds:
        said["cognates"] = "a column for each language"
    return RawTable(table.name, titles, words), {"language": listed(list(languages)), **said}


def _companion(title: str, last: str, for_the_row: bool) -> tuple[str, str]:
    """The kind of cell and the language, if the column is about the words of one."""
    if key_of(title) in WHOLE and not for_the_row and last:
        return "COGID", last
    found = re.fullmatch(r"(.*?\w\)?)[\s_.:(-]+(\w*|#)\)?", title)
    kind = _COMPANIONS.get(key_of(found[2]), "") if found and found[2] else ""
    if found and (kind in ("IPA", "TOKENS", "ORTHOGRAPHY") or (kind and found[1] == last)):
        return kind, found[1]
    return "", ""
