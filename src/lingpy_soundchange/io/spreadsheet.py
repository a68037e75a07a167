"""Tables as files in which a spreadsheet finds no formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

WORD_SHEET = "words"  # the sheet of an exported workbook that is read back
# Apostrophes that were there already get one more, so that reading gives back the same text.
_GUARDED = re.compile(r"'+[-=+@]")
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?$)'*[-=+@]")
# EDICTOR would take the apostrophe before a gap or an affix for part of the word. Without a
# call or a link, such a cell can do nothing.
_ACTIVE_FORMULA = re.compile(r"'+[-+]|'*[=@]|[-+].*[(|]")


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
