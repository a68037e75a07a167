"""Tables as files in which a spreadsheet finds no formula."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

# Apostrophes that were there already get one more, so that reading gives back the same text.
_GUARDED = re.compile(r"'+[-=+@]")
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?$)'*[-=+@]")
# EDICTOR would take the apostrophe before a gap or an affix for part of the word. Without a
# call or a link, such a cell can do nothing.
_ACTIVE_FORMULA = re.compile(r"'+[-+]|'*[=@]|[-+].*[(|]")
WORD_SHEET = "words"  # the sheet of an exported workbook that is read back
_MOST_ROWS, _LONGEST_CELL, _LONGEST_TITLE = 2**20 - 1, 2**15 - 1, 31  # Excel's limits
_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")


class Worksheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Collection[int] = ()  # the columns that hold numbers; all others are text


def unguarded(cell: str) -> str:
    return cell[1:] if _GUARDED.match(cell) else cell


def _guarded(cell: str, formula: re.Pattern[str]) -> str:
    return f"'{cell}" if formula.match(cell) else cell


def csv_bytes(records: Iterable[Sequence[str]]) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(cell, _FORMULA) for cell in row] for row in records)
    return text.getvalue().encode("utf-8-sig")


def tsv_bytes(records: Iterable[Sequence[str]]) -> bytes:
    """As LingPy and EDICTOR split it: no cell holds a tab or a line break."""

    def written(cell: str) -> str:
        cell = _guarded(cell if cell.isprintable() else " ".join(cell.split()), _ACTIVE_FORMULA)
        return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell

    return "".join("\t".join(map(written, row)) + "\n" for row in records).encode()


def workbook_bytes(sheets: Iterable[Worksheet]) -> bytes:
    """Text is stored and formatted as text, so that it stays text when a cell is edited, too."""
    import xlsxwriter

    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(1980, 1, 1)})  # the same file for a result
        text = workbook.add_format({"num_format": "@"})
        bold = workbook.add_format({"num_format": "@", "bold": True})
        for title, header, rows, numbers in _within_limits(sheets):
            page = workbook.add_worksheet(title)
            page.freeze_panes(1, 0)
            page.autofilter(0, 0, len(rows), len(header) - 1)
            for column, heading in enumerate(header):
                _write_text(page, 0, column, heading, bold)
                longest = max((len(row[column]) for row in rows[:500]), default=0)
                width = min(max(longest, len(heading) + 2) + 2, 40)
                page.set_column(column, column, width, None if column in numbers else text)
            for line, row in enumerate(rows, 1):
                for column, cell in enumerate(row):
                    if column in numbers and (value := finite(cell)) is not None:
                        page.write_number(line, column, value)
                    elif cell:
                        _write_text(page, line, column, cell, text)
    return saved.getvalue()


def finite(cell: str) -> float | None:
    try:
        return value if math.isfinite(value := float(cell)) else None
    except ValueError:
        return None


def _write_text(page: Any, row: int, column: int, cell: str, style: Any) -> None:
    cell = cell if len(cell) <= _LONGEST_CELL else f"{cell[: _LONGEST_CELL - 1]}…"
    if cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would take it for markup
        page.write_rich_string(row, column, cell[0], cell[1], cell[2:], style)
    else:
        page.write_string(row, column, cell, style)


def _within_limits(sheets: Iterable[Worksheet]) -> Iterator[Worksheet]:
    """With titles that Excel allows. A table that is too long goes on in a further sheet."""
    taken: set[str] = set()
    for sheet in sheets:
        for start in range(0, len(sheet.rows) or 1, _MOST_ROWS):
            wanted = _NOT_IN_TITLES.sub(" ", sheet.title)
            title, repeat = wanted[:_LONGEST_TITLE], 1
            while title.casefold() in taken:
                repeat += 1
                title = f"{wanted[: _LONGEST_TITLE - 5]} {repeat}"
            taken.add(title.casefold())
            yield sheet._replace(title=title, rows=sheet.rows[start : start + _MOST_ROWS])
