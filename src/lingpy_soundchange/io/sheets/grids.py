"""The table within a text file, a workbook or a LingPy wordlist."""

import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

lazy from python_calamine import CalamineError, CalamineWorkbook

from ...errors import SoundChangeError
from ...limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from ...notes import Notes
from ..spreadsheet import WORD_SHEET, unguarded
from ..text import (
    SEPARATORS,
    RawTable,
    find_header,
    header_cells,
    read_lines,
    split_lines,
    table_below,
)
from .roles import find_roles

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_TOP_ROWS = 200  # within which the header of a wide sheet lies


@dataclass(frozen=True, eq=False)
class Sheet:
    table: RawTable
    tree: str = ""  # in Newick, as LingPy keeps one above the header


def read_sheet(path: Path, sheet: str | None, chosen: Mapping[str, str], notes: Notes) -> Sheet:
    if path.suffix.lower() in WORKBOOKS:
        found = Sheet(_from_workbook(path, sheet, chosen, notes))
    elif sheet:
        raise SoundChangeError(f"{path.name} is no workbook, so it has no sheet {sheet!r}.")
    else:
        found = _from_text(path, chosen, notes)
    return replace(found, table=_cleaned(found.table, notes))


def sheet_of_lingpy(wordlist: Any) -> Sheet:
    """The cells of a `lingpy.Wordlist`, as its own TSV output would spell them."""

    def text(cell: object) -> str:
        return " ".join(map(str, cell)) if isinstance(cell, list | tuple) else str(cell or "")

    rows = [[str(key), *map(text, wordlist[key])] for key in wordlist]
    table = RawTable("the LingPy wordlist", ["ID", *map(str.upper, wordlist.columns)], rows)
    return Sheet(_cleaned(table, Notes()), str(wordlist._meta.get("tree", "")))


def _cleaned(table: RawTable, notes: Notes) -> RawTable:
    def clean(cell: str) -> str:
        cell = unicodedata.normalize("NFC", cell.strip().strip("\u200b\ufeff"))
        if cell.startswith("'") and unguarded(cell) != cell:
            notes.count("Cells read without the apostrophe that marks them as text", cell)
            return unguarded(cell)
        return cell

    header, *rows = (list(map(clean, row)) for row in (table.header, *table.rows))
    return RawTable(table.name, header, rows)


def _has_words_in_rows(cells: list[str], chosen: Mapping[str, str]) -> bool:
    """The header of a table with one word in each row."""
    if len(cells) < 2 or cells[0].startswith(("@", "#@")):
        return False
    roles = find_roles(cells, chosen).keys()
    return {"language", "concept"} <= roles or (
        "language" in roles and bool(roles & {"form", "segments"})
    )


def _widest(rows: list[list[str]], chosen: Mapping[str, str]) -> int | None:
    """The header of any other table is the first row that is about as full as those below it.

    Of two such rows at the top, the upper may only group the columns.
    """
    sizes = [sum(map(bool, row)) for row in rows]
    usual = max(2, median(filter(None, [*sizes, 1])))
    full = [at for at, size in enumerate(sizes) if size >= max(2, 0.6 * max(sizes))]
    named = (at for at, size in enumerate(sizes) if size >= usual and find_roles(rows[at], chosen))
    return next((at for at in named if at <= full[0] + 2), full[0]) if full else None


def _from_text(path: Path, chosen: Mapping[str, str], notes: Notes) -> Sheet:
    lines, name = read_lines(path), path.name
    tree = _take_metadata(lines)
    top = [at for at, line in enumerate(lines) if line.strip()][:_TOP_ROWS]
    plain = [at for at in top if not lines[at].startswith("#")]
    for candidates in (plain, top):  # a header may start with #, but so may a comment on it
        found = find_header(
            [lines[at] for at in candidates], lambda c: _has_words_in_rows(c, chosen)
        )
        if found:
            number, separator = candidates[found[0]], found[1]
            break
    else:
        separator = max(SEPARATORS, key=lambda each: _regularity([lines[at] for at in top], each))
        row = _widest([header_cells(lines[at], separator) for at in top], chosen) if top else None
        if row is None:
            raise SoundChangeError(
                f"{name} has no header row with columns such as DOCULECT, CONCEPT and IPA, "
                "separated by tabs, commas or semicolons, in UTF-8."
            )
        number = top[row]
    return Sheet(
        table_below(split_lines(lines, number, separator, name), number, name, notes), tree
    )


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines have the usual number of cells, and that number."""
    counts = Counter(len(header_cells(line, separator)) - 1 for line in lines)
    if separator == "\t" and counts[0] < len(lines) / 2:
        return len(lines) + 1, 0
    return max(((times, count) for count, times in counts.items() if count), default=(0, 0))


def _take_metadata(lines: list[str]) -> str:
    """Blank what LingPy keeps beside the words: @key:value lines and blocks. Returns its tree."""
    tree, block, inside = "", "", list[str]()
    for at, line in enumerate(lines):
        if block and line.startswith(f"</{block}>"):
            tree, block = tree or ("".join(inside) if block in ("tre", "nwk") else ""), ""
        elif block:
            inside.append(line)
        elif opened := re.match(r"<(json|tre|nwk|csv|msa|dst|scorer|taxa)\b[^>]*>\s*$", line):
            block, inside = opened[1], []
        elif setting := re.match(r'"?@(\w+)\s*:(.*)', line):
            tree = setting[2].partition(";")[0] + ";" if setting[1] == "tree" else tree
        else:
            continue
        lines[at] = ""
    if block:
        raise SoundChangeError(f"The block <{block}> is never closed. Add the line </{block}>.")
    return tree


def _from_workbook(
    path: Path, sheet: str | None, chosen: Mapping[str, str], notes: Notes
) -> RawTable:
    grids, tables = _grids(path, sheet), {}
    for title, grid in grids.items():
        rows = [[cell.strip() for cell in row] for row in grid[:_TOP_ROWS]]
        top = next((at for at, row in enumerate(rows) if _has_words_in_rows(row, chosen)), None)
        if rows and (top := _widest(rows, chosen) if top is None else top) is not None:
            tables[title] = table_below(grid, top, path.name, notes)
    roles = {title: find_roles(table.header, chosen).keys() for title, table in tables.items()}
    worded = [t for t in tables if "concept" in roles[t] and roles[t] & {"form", "segments"}]
    if len(worded) > 1 and not any("language" in roles[title] for title in worded):
        notes.say("Each sheet is read as one language")
        return _stacked({title: tables[title] for title in worded})
    titles = worded or [title for title in tables if roles[title]] or list(tables)
    if WORD_SHEET in worded:  # of an export, whose other sheets cite words too
        titles = [WORD_SHEET]
    if len(titles) > 1:
        raise SoundChangeError(
            f"{path.name} has several sheets that may hold the words: {', '.join(titles)}. Name "
            "one with --sheet."
        )
    if not titles:
        raise SoundChangeError(f"{path.name} has no sheet with a header row and words below it.")
    if len(grids) > 1:
        notes.say(f"Of {len(grids)} sheets, {titles[0]} is read; --sheet names another")
    return tables[titles[0]]


def _stacked(tables: Mapping[str, RawTable]) -> RawTable:
    titles = {title.casefold(): title for table in tables.values() for title in table.header}
    rows = [
        [language, *row]
        for language, table in tables.items()
        for row in zip(*map(table.optional, titles))
    ]
    header = ["ID_IN_SHEET" if key == "id" else title for key, title in titles.items()]
    return RawTable(next(iter(tables.values())).name, ["DOCULECT", *header], rows)


def _grids(path: Path, sheet: str | None) -> dict[str, list[list[str]]]:
    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        with CalamineWorkbook.from_path(path) as workbook:
            titles = [
                t for t in workbook.sheet_names if not sheet or t.casefold() == sheet.casefold()
            ]
            if not titles:
                known = ", ".join(workbook.sheet_names)
                raise SoundChangeError(f"{path.name} has no sheet {sheet!r}. It has {known}.")
            return {
                title: [
                    list(map(_text, row))
                    for row in workbook.get_sheet_by_name(
                        title, load_merged_cells=False
                    ).to_python()
                ]
                for title in titles
            }
    except (CalamineError, OSError, zipfile.BadZipFile) as error:
        raise SoundChangeError(f"Cannot read {path.name} as a workbook: {error}.") from None


def _check_size(path: Path) -> None:
    """The reader holds every cell up to the last that is filled, however far out that is."""
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise SoundChangeError(
                f"{path.name} unpacks to more than {MAX_WORKBOOK_BYTES // 10**6} MB, the limit."
            )
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            cells = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>', archive.read(name))
            letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"")
            width = sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1]))
            if cells and width * int(cells[-1][1]) > MAX_SHEET_CELLS:
                raise SoundChangeError(
                    f"A sheet of {path.name} reaches to {letters.decode()}{int(cells[-1][1])}, "
                    f"beyond the limit of {MAX_SHEET_CELLS:,} cells. Delete what lies far out."
                )


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
