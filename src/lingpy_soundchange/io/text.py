"""Delimited text as columns of strings."""

import csv
import gc
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import SoundChangeError
from ..limits import MAX_CELL_CHARACTERS

_HEADER_WITHIN_LINES = 1000  # EDICTOR puts its settings above the header
# Spreadsheets quote a cell that holds a line break. It holds no tab, unlike two stray marks.
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"\t]|"")*+"(?![^\t\n])')


@dataclass(frozen=True, eq=False)
class RawTable:
    name: str
    header: list[str]
    rows: list[list[str]]  # as long as the header
    positions: Mapping[str, int] = field(default_factory=dict)  # of CLDF terms and schema names
    nulls: Mapping[int, Sequence[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def position(self, *keys: str) -> int | None:
        """Of the first key that is a CLDF term of a column, or its name in any letter case."""
        names = [name.strip().casefold() for name in self.header]
        for key in keys:
            if key in self.positions:
                return self.positions[key]
            if key.casefold() in names:
                return names.index(key.casefold())
        return None

    def column(self, *keys: str) -> list[str] | None:
        """The cells without padding; a null cell is empty."""
        at = self.position(*keys)
        if at is None:
            return None
        cells = [row[at].strip() for row in self.rows]
        nulls = set(self.nulls.get(at, ())) - {""}
        return ["" if cell in nulls else cell for cell in cells] if nulls else cells

    def optional(self, *keys: str) -> list[str]:
        return self.column(*keys) or [""] * len(self)

    def required(self, *keys: str) -> list[str]:
        cells = self.column(*keys)
        if cells is None:
            raise SoundChangeError(f"{self.name} has no column for {keys[0]}. Please add one.")
        return cells


def is_true(cell: str) -> bool:
    return cell.casefold() in ("true", "yes", "1", "t", "y")


def decode(content: bytes, name: str, encoding: str = "utf-8-sig") -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise SoundChangeError(
            f"{name} is not {error.encoding.upper()} text (byte {error.start}). "
            f"Save it as {error.encoding.upper()}."
        ) from None


def read_text(path: str | PathLike[str]) -> str:
    try:
        return decode(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise SoundChangeError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def _bulk_reading() -> Iterator[None]:
    """The collector would scan every row again and again, and rows hold no cycles."""
    limit, collecting = csv.field_size_limit(MAX_CELL_CHARACTERS), gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        csv.field_size_limit(limit)
        if collecting:
            gc.enable()


def parse_records(text: str, name: str, **dialect: Any) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), **dialect)
    try:
        with _bulk_reading():
            return list(reader)
    except csv.Error as error:
        raise SoundChangeError(
            f"{name}, line {reader.line_num}: {error}. Check the quotation marks up to there."
        ) from None


def fit_rows(records: list[list[str]], numbers: Sequence[int], width: int, name: str) -> None:
    """Pad the records with the given numbers; a cell beyond the header is an error."""
    for number in numbers:
        record = records[number]
        if len(record) != width:
            if any(cell.strip() for cell in record[width:]):
                raise SoundChangeError(
                    f"{name}, row {number + 1}: {len(record)} cells under {width} column names. "
                    "Look for a stray separator."
                )
            record[:] = (record + [""] * width)[:width]


def read_delimited(
    path: str | PathLike[str], required: Sequence[str | Sequence[str]] = ()
) -> RawTable:
    """A table separated by tabs, commas or semicolons, whose header has the `required` columns.

    An entry of `required` may list several names for one column. Lines above the header, empty
    rows, comments (`#`) and repeats of the header are passed over.
    """
    text, name = read_text(path), Path(path).name
    wanted = [[names] if isinstance(names, str) else list(names) for names in required]
    lines = io.StringIO(text, newline=None).read().split("\n")
    found = _find_header(lines[:_HEADER_WITHIN_LINES], wanted)
    if found is None:
        raise SoundChangeError(
            f"{name} has no header row with the columns {', '.join(n[0] for n in wanted)}, "
            "separated by tabs, commas or semicolons, in UTF-8."
        )
    top, separator = found
    if separator == "\t":  # LingPy never quotes, so a lone quotation mark must not swallow rows
        joined = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", "\r"), "\n".join(lines[top:]))
        rows = [*lines[:top], *joined.split("\n")]
        records = [[_unquote(cell) for cell in row.split("\t")] for row in rows]
    else:
        body = "\n" * top + "\n".join(lines[top:])
        records = parse_records(body, name, delimiter=separator, skipinitialspace=True, strict=True)
    header = [cell.strip() for cell in records[top]]
    named = [cell.casefold() for cell in header if cell]
    if len(set(named)) < len(named):
        twice = next(cell for cell in named if named.count(cell) > 1)
        raise SoundChangeError(f"{name} has two columns called {twice.upper()}. Rename one.")
    numbers = [
        number
        for number, record in enumerate(records[top + 1 :], top + 1)
        if "".join(record).strip() and not _is_comment(record) and record != records[top]
    ]
    fit_rows(records, numbers, len(header), name)
    return RawTable(name, header, [records[number] for number in numbers])


def _is_comment(record: list[str]) -> bool:
    return record[0].lstrip().startswith("#")


def _find_header(lines: list[str], wanted: list[list[str]]) -> tuple[int, str] | None:
    for number, line in enumerate(lines):
        if not line.strip() or _is_comment([line]):
            continue
        for separator in sorted("\t,;", key=line.count, reverse=True):
            cells = {cell.strip(' "\xa0').casefold() for cell in line.split(separator)}
            if all(cells & {name.casefold() for name in names} for names in wanted):
                return number, separator
    return None


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"').replace("\r", "\n")
    return cell
