"""The cognate column of a table, and its judgements as the rows of a CognateTable."""

import re
from collections.abc import Mapping, Sequence

from ...data.mappings import grouped
from ...errors import SoundChangeError
from ...notes import Notes
from ...sounds.segments import morpheme_ranges
from ..cognate_cells import judgements_in, listed_ids, name_morphemes
from ..text import RawTable
from .roles import PARTIAL, WHOLE, columns_named, key_of
from .words import SheetWords

Row = tuple[str, str, str, str, str]  # form, set, slice, alignment, doubt
COLUMNS = (
    ("Form_ID", "formReference"),
    ("Cognateset_ID", "cognatesetReference"),
    ("Segment_Slice", "segmentSlice"),
    ("Alignment", "alignment"),
    ("Doubt", ""),
)


def judged_rows(
    table: RawTable, words: SheetWords, roles: Mapping[str, int], is_chosen: bool, notes: Notes
) -> tuple[int | None, list[Row]]:
    """Of several cognate columns, the one that the alignments fit counts, else the fullest."""
    candidates = [roles["cognates"]] if "cognates" in roles else []
    if not is_chosen:
        groups = (columns_named(table.header, names) for names in (WHOLE, PARTIAL))
        filled = [
            [at for at in group if any(r[at].strip("0 ") for r in table.rows)] for group in groups
        ]
        candidates = [*filled[0][:1], *filled[1][:1]]
        if not candidates:
            _refuse_unknown_columns(table)
    if len(candidates) > 1:
        found = {at: _rows(table, words, at, Notes()) for at in candidates}
        by_morpheme = any(row[2] for row in found[candidates[1]])
        if by_morpheme and _is_implied(table, *candidates):
            candidates.reverse()
        candidates.sort(
            key=lambda at: (-_aligned(found[at]) * by_morpheme, -len({r[0] for r in found[at]}))
        )
    return (candidates[0], _rows(table, words, candidates[0], notes)) if candidates else (None, [])


def _refuse_unknown_columns(table: RawTable) -> None:
    for at, title in enumerate(table.header):
        key = key_of(title)
        if re.search("COGID|COGNA|COGSET|^(LEXSTAT|SCA|INFOMAP)IDS?$", key) and any(
            re.fullmatch(r"[1-9][\d ]*|[A-Za-z]", row[at]) for row in table.rows
        ):
            raise SoundChangeError(
                f"{table.name} has no COGID, but {title} may hold cognate sets. Use it with "
                f"--column cognates={title}, or have them detected with --column cognates="
            )


def _is_implied(table: RawTable, whole: int, partial: int) -> bool:
    """Whether the sets of words only repeat the sets of morphemes, as in an export."""
    pairs = {(row[whole], row[partial]) for row in table.rows if row[whole].strip("0")}
    distinct = min(len({pair[side] for pair in pairs}) for side in (0, 1))
    return distinct >= 0.9 * len(pairs)


def _aligned(rows: Sequence[Row]) -> int:
    """How many words or morphemes have as many columns as another of their set."""
    widths = grouped((row[1], sum(cell not in "()" for cell in row[3].split())) for row in rows)
    return sum(len(own) - 1 for own in widths.values() if len(set(own)) == 1 and own[0])


def _rows(table: RawTable, words: SheetWords, column: int, notes: Notes) -> list[Row]:
    cells, alignments = [row[column] for row in table.rows], table.optional("ALIGNMENT")
    partial = key_of(table.header[column]) in PARTIAL
    if not partial:
        _refuse_mangled_numbers(table.name, cells)
    listed = []
    for row, variant, count in zip(words.row, words.variant, words.variants):
        parts = re.split("[,;]", cells[row]) if count > 1 else []
        listed.append(
            listed_ids(parts[variant].strip() if len(parts) == count else cells[row], words=partial)
        )
    partial = partial or name_morphemes(listed, words.segments)
    rows = []
    for each in judgements_in(listed, words.segments, words.concepts, partial, words.ids, notes):
        aligned = "" if words.variant[each.form] else alignments[words.row[each.form]]
        if each.span:
            cut, count = aligned.split(), len(listed[each.form])
            ranges = morpheme_ranges(cut, count)
            aligned = " ".join(cut[slice(*ranges[each.morpheme])]) if len(ranges) == count else ""
        elif partial:
            aligned = aligned.strip("+ ")
        if each.set_id != "0":
            doubt = "true" * each.is_doubtful
            rows.append((words.ids[each.form], each.set_id, each.span, aligned, doubt))
    return rows


def _refuse_mangled_numbers(name: str, ids: list[str]) -> None:
    """A spreadsheet may write 1203 as 1,203, which would read as the sets 1 and 203."""
    grouped = list(filter(re.compile(r"[1-9]\d{0,2}([,\s]\d{3})+").fullmatch, ids))
    ungrouped = re.compile(r"\d{4}|\d[,\s]+\d{1,2}\b")
    if grouped and not any(map(ungrouped.search, ids)):
        raise SoundChangeError(
            f"{name} has the cognate ID {grouped[0]!r}, which may be one number or several. Save "
            "numbers without a thousands separator, and separate several sets with semicolons."
        )
