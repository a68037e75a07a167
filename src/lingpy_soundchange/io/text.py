"""Delimited text as columns of strings."""

import csv
import io
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import SoundChangeError, file_errors
from ..limits import MAX_CELL_CHARACTERS
from ..notes import Notes
from .collection import without_collection

SEPARATORS = "\t,;|"
_SAMPLE = 2_000  # cells
# Spreadsheets quote a cell that holds a line break. It holds no tab, unlike two stray marks.
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"\t]|"")*+"(?![^\t\n])')


@dataclass(frozen=True, eq=False)
class RawTable:
    name: str
    header: list[str]
    rows: list[list[str]]  # as long as the header
    positions: Mapping[str, int] = field(default_factory=dict)  # of CLDF terms and schema names
    # For the columns whose schema says more than that they are text: the values of a cell.
    readers: Mapping[int, Callable[[str], tuple[str, ...]]] = field(default_factory=dict)
    virtual: Mapping[str, Callable[[list[str]], str]] = field(default_factory=dict)  # from a row
    numbers: Sequence[int] = ()  # of the rows in a file of delimited text, from 0
    _cells: dict[int, list[str]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.rows)

    def position(self, *keys: str) -> int | None:
        """Of the first key that is a CLDF term of a column, or its name in any letter case."""
        names = [name.strip().casefold() for name in self.header]
        for key in keys:
            if key in self.positions:
                return self.positions[key] if self.positions[key] >= 0 else None
            if key.casefold() in names:
                return names.index(key.casefold())
        return None

    def title(self, *keys: str) -> str:
        at = self.position(*keys)
        return "" if at is None else self.header[at].strip()

    def column(self, *keys: str, joint: str | None = " ") -> list[str] | None:
        """The cells without padding. `joint` goes between the values of a list; with None, the
        first stands for all."""
        at = self.position(*keys)
        if at is None:
            return list(map(self.virtual[keys[0]], self.rows)) if keys[0] in self.virtual else None
        if at not in self._cells:
            cells = list(map(str.strip, map(itemgetter(at), self.rows)))
            # Few objects for a column that repeats itself: all later passes then stay in the cache.
            if len(cells) > _SAMPLE and len(set(cells[:_SAMPLE])) < _SAMPLE / 2:
                cells = list(map(dict[str, str]().setdefault, cells, cells))
            self._cells[at] = cells
        cells = self._cells[at]
        if read := self.readers.get(at):
            meaning = {
                cell: "".join(read(cell)[:1]) if joint is None else joint.join(read(cell))
                for cell in set(cells)
            }
            return list(map(meaning.__getitem__, cells))
        return cells.copy()

    def optional(self, *keys: str, joint: str | None = " ") -> list[str]:
        return self.column(*keys, joint=joint) or [""] * len(self)

    def required(self, *keys: str, joint: str | None = " ") -> list[str]:
        cells = self.column(*keys, joint=joint)
        if cells is None:
            raise SoundChangeError(f"{self.name} has no column for {keys[0]}. Please add one.")
        return cells

    def take(self, numbers: Sequence[int]) -> RawTable:
        return replace(self, rows=list(map(self.rows.__getitem__, numbers)))


def decode(content: bytes, name: str, encoding: str = "utf-8-sig") -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise SoundChangeError(
            f"{name} is not {error.encoding.upper()} text (byte {error.start}). "
            f"Save it as {error.encoding.upper()}."
        ) from None


def read_text(path: str | PathLike[str]) -> str:
    with file_errors(f"Cannot read {path}"):
        return decode(Path(path).read_bytes(), str(path))


def read_lines(path: str | PathLike[str]) -> list[str]:
    return io.StringIO(read_text(path), newline=None).read().split("\n")


def finite(cell: str) -> float | None:
    try:
        return value if math.isfinite(value := float(cell)) else None
    except ValueError:
        return None


def parse_records(text: str, name: str, **dialect: Any) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), **dialect)
    limit = csv.field_size_limit(MAX_CELL_CHARACTERS)
    try:
        with without_collection():
            return list(reader)
    except csv.Error as error:
        raise SoundChangeError(
            f"{name}, line {reader.line_num}: {error}. Check the quotation marks up to there."
        ) from None
    finally:
        csv.field_size_limit(limit)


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


def header_cells(line: str, separator: str) -> list[str]:
    """Good enough to tell a header by: a separator within quotes becomes a space."""
    quoted = re.compile(r'"[^"]*"')
    line = quoted.sub(lambda cell: cell[0].replace(separator, " "), line) if '"' in line else line
    return [cell.strip().strip('"').strip() for cell in line.split(separator)]


def find_header(lines: list[str], fits: Callable[[list[str]], bool]) -> tuple[int, str] | None:
    """The number of the first line whose cells fit, and its separator."""
    for number, line in enumerate(lines):
        present = [separator for separator in SEPARATORS if separator in line] or ["\t"]
        for separator in sorted(present, key=line.count, reverse=True):
            if fits(header_cells(line, separator)):
                return number, separator
    return None


def split_lines(lines: list[str], top: int, separator: str, name: str) -> list[list[str]]:
    """The records from line `top` on. Those above it are empty, to keep the numbers of the rows."""
    body = "\n" * top + "\n".join(lines[top:])
    if separator != "\t":
        return parse_records(body, name, delimiter=separator, skipinitialspace=True, strict=True)
    # LingPy never quotes, so a lone quotation mark must not swallow rows.
    rows = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", "\r"), body).split("\n")
    with without_collection():
        return [
            list(map(_unquote, row.split("\t"))) if '"' in row else row.split("\t") for row in rows
        ]


def table_below(records: list[list[str]], top: int, name: str, notes: Notes) -> RawTable:
    """The table whose header is record `top`, without empty rows, comments and repeated headers."""
    header = [cell.strip() for cell in records[top]]
    header[0] = header[0].removeprefix("#").strip() or ("ID" if header[0] else "")
    numbers = []
    for number, record in enumerate(records[top + 1 :], top + 1):
        if not "".join(record).strip() or record == records[top]:
            continue
        first = record[0].strip()
        filled = first.startswith("#") and sum(map(bool, map(str.strip, record)))
        # In "#1 hand" the sign numbers a concept. Before an ID, it puts the row out of use.
        if not filled or (filled > 1 and re.match(r"#\d+\W+\w", first)):
            numbers.append(number)
        elif filled > 1 and not first.startswith("#@"):
            notes.count("Rows left out, as they start with #", " ".join(record)[:40].strip())
    fit_rows(records, numbers, len(header), name)
    return RawTable(name, header, [records[number] for number in numbers], numbers=numbers)


def refuse_twin_columns(name: str, header: Sequence[str]) -> None:
    seen = set()
    for title in filter(None, header):
        if title.casefold() in seen:
            raise SoundChangeError(f"{name} has two columns called {title.upper()}. Rename one.")
        seen.add(title.casefold())


def read_delimited(
    path: str | PathLike[str], required: Sequence[str | Sequence[str]] = ()
) -> RawTable:
    """A table separated by tabs, commas or semicolons, whose header has the `required` columns.

    An entry of `required` may list several names for one column. Lines above the header are
    passed over.
    """
    lines, name = read_lines(path), Path(path).name
    wanted = [[names] if isinstance(names, str) else list(names) for names in required]

    def fits(cells: list[str]) -> bool:
        titles = {cell.casefold() for cell in cells}
        found = all(titles & {name.casefold() for name in names} for names in wanted)
        return found and any(cells) and not cells[0].startswith("#")

    if (found := find_header(lines, fits)) is None:
        raise SoundChangeError(
            f"{name} has no header row with the columns {', '.join(n[0] for n in wanted)}, "
            "separated by tabs, commas or semicolons, in UTF-8."
        )
    table = table_below(split_lines(lines, *found, name), found[0], name, Notes())
    refuse_twin_columns(name, table.header)
    return table


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"').replace("\r", "\n")
    return cell
