"""A document, described without reference to its format. All strings are plain text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..report.svg import text_width

TEXT_WIDTH = 481.0  # points: A4 within margins of 2 cm
TABLE_SIZE, CELL_PADDING = 8.5, 2.5  # points
_WIDEST_COLUMN = 190.0
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Span(NamedTuple):
    text: str
    style: Literal["", "bold", "italic", "label"] = ""


class Heading(NamedTuple):
    level: int  # 0 for the title
    text: str


class Paragraph(NamedTuple):
    spans: Sequence[Span]
    style: Literal["text", "entry", "detail"] = "text"  # a headword's line, and those under it


class Grid(NamedTuple):
    """A table that fits the page."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    widths: Sequence[float]  # in points, with the padding
    turned: Sequence[bool]  # per column: its heading reads upwards

    @property
    def heading_height(self) -> float:
        upwards = (text for text, turned in zip(self.header, self.turned) if turned)
        return max((text_width(text, TABLE_SIZE) for text in upwards), default=0) + 8


class TreeLine(NamedTuple):
    branches: str  # of │, ├, └ and spaces, one for each level
    spans: Sequence[Span]


Block = Heading | Paragraph | Grid | TreeLine


@dataclass(frozen=True)
class Field:
    """A column of a table that is yet to be fitted to the page."""

    heading: str
    cells: Sequence[str]
    turned: bool = False
    widest: float = _WIDEST_COLUMN  # beyond this, its cells wrap

    def width(self, rows: Sequence[int]) -> float:
        texts = {self.cells[row] for row in rows} | {"M" if self.turned else self.heading}
        natural = max(text_width(text, TABLE_SIZE) for text in texts)
        return min(natural + 2, self.widest) + 2 * CELL_PADDING


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text))


def grids(caption: str, keys: Sequence[Field], fields: Sequence[Field]) -> Iterator[Grid]:
    """As many tables as it takes to fit `fields` across the page, each beginning with `keys`."""
    every = range(len(keys[0].cells))
    room = TEXT_WIDTH - sum(key.width(every) for key in keys)
    parts: list[list[Field]] = [[]]
    used = 0.0
    for field in fields:
        if (used := used + field.width(every)) > room and parts[-1]:
            parts.append([])
            used = field.width(every)
        parts[-1].append(field)
    for number, part in enumerate(parts, 1):
        rows = [row for row in every if any(field.cells[row] for field in part)]
        shown = [*keys, *part]
        yield Grid(
            f"{caption} (part {number} of {len(parts)})" if len(parts) > 1 else caption,
            [field.heading for field in shown],
            [[field.cells[row] for field in shown] for row in rows],
            [field.width(rows) for field in shown],
            [field.turned for field in shown],
        )
