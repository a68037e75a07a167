"""A document for XeLaTeX. Whatever comes from a dataset passes through `escaped`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ..report.svg import text_width
from .blocks import (
    CELL_PADDING,
    TABLE_SIZE,
    Block,
    Grid,
    Heading,
    Paragraph,
    Span,
    TreeLine,
    printable,
)

_SPECIAL = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}
# Latin letters, the IPA, their diacritics and common punctuation are in every font that we prefer.
_COMMON = (
    "\x20-\u0148\u014a-\u0320\u0323-\u033f\u0346-\u036f\u1d00-\u1dbf\u1e00-\u1eff\u2013-\u201e"
    "\u2026\u2070\u2074-\u207fβθχ"
)
_MARKS = "\u0300-\u036f"
_JOINERS = "\u200c\u200d"  # part of the spelling in Persian and Indic scripts
_PIECE = re.compile(f"((?:[^{_COMMON}][{_MARKS}]*)+)|[{re.escape(''.join(_SPECIAL))}]")
_GENERAL_FONTS = ("Noto Serif", "DejaVu Serif", "DejaVu Sans", "Noto Sans", "Noto Sans Math")
# Every name has a space, or TeX would try to build a missing font with Metafont.
_CJK_FONTS = ("Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "Microsoft YaHei")
_LAST_FONTS = ("HanaMinB Regular", "Segoe UI Symbol", "Arial Unicode MS")
_BRANCHES = str.maketrans({"│": r"\I", "├": r"\T", "└": r"\E", " ": r"\N"})
_STYLES = {"bold": "textbf", "italic": "textit", "label": "subgroup"}
_LEAST_ROOM = 110  # points for a caption and the first rows
_LONG_WORD = 200.0  # points; a longer word may break anywhere


def latex_bytes(blocks: Iterable[Block]) -> bytes:
    body = "\n".join(map(_block, blocks))
    fonts = "\n".join(f"\\sparefont{{{name}}}" for name in _spare_fonts(set(body)))
    preamble = Path(__file__).with_name("preamble.tex").read_text("utf-8")
    for mark, value in (("%SPARE FONTS", fonts), ("%PADDING", CELL_PADDING), ("%SIZE", TABLE_SIZE)):
        preamble = preamble.replace(mark, str(value))
    return f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n".encode()


def _script(sign: str) -> str:
    return unicodedata.name(sign, "").replace("-", " ").partition(" ")[0]


def _spare_fonts(signs: set[str]) -> list[str]:
    """The Noto fonts are named after their scripts, as Unicode's letters are."""
    rare = [sign for sign in signs if not re.match(f"[{_COMMON}]", sign)]
    scripts = sorted({_script(sign).title() for sign in rare if unicodedata.category(sign) == "Lo"})
    by_script = [f"Noto {face} {script}" for script in scripts for face in ("Serif", "Sans")]
    is_wide = any(unicodedata.east_asian_width(sign) in "WF" for sign in rare)
    return [*_GENERAL_FONTS, *by_script, *_CJK_FONTS * is_wide, *_LAST_FONTS]


def _piece(found: re.Match[str]) -> str:
    if not found[1]:
        return _SPECIAL[found[0]]
    runs: list[str] = []  # one script each, or one ideograph, as no font has them all
    for sign in found[1]:
        alike = runs and _script(sign) == _script(runs[-1][0]) and _script(sign) != "CJK"
        if alike or (runs and (unicodedata.category(sign)[0] == "M" or sign in _JOINERS)):
            runs[-1] += sign
        elif unicodedata.category(sign) != "Cf":
            runs.append(sign)
    return "".join(f"\\rare{{{run}}}" for run in runs)


@lru_cache(maxsize=2**16)
def escaped(text: str, size: float = 10.0, room: float = _LONG_WORD) -> str:
    """A word wider than `room` may break between any two letters."""

    def word(written: str) -> str:
        parts = [written]
        if len(written) * size > room and text_width(written, size) > room:
            parts = re.findall(f".[{_MARKS}]*", written)
        return "\\allowbreak{}".join(_PIECE.sub(_piece, part) for part in parts)

    return " ".join(map(word, printable(text).split(" ")))


def _spans(spans: Sequence[Span]) -> str:
    return "".join(
        f"\\{_STYLES[style]}{{{escaped(text)}}}" if style else escaped(text)
        for text, style in spans
    )


def _block(block: Block) -> str:
    match block:
        case Heading(0, text):
            return f"{{\\LARGE {escaped(text)}\\par}}\\bigskip"
        case Heading(level, text):
            return f"\n\\{'sub' * (level - 1)}section{{{escaped(text)}}}"
        case Paragraph(spans, "text"):
            return f"\n{_spans(spans)}\n"
        case Paragraph(spans, style):
            return f"\\{style}{{{_spans(spans)}}}"
        case TreeLine(branches, spans):
            return f"\\treeline{{{branches.translate(_BRANCHES)}}}{{{_spans(spans)}}}"
    return "\n".join(_table(block))


def _table(grid: Grid) -> Iterator[str]:
    rooms = [width - 2 * CELL_PADDING for width in grid.widths]

    def line(cells: Iterable[str]) -> str:
        # The group keeps a * or [ at the start of a row from being read as part of the \\ above.
        return "{}" + " & ".join(cells) + r" \\"

    def fitted(cells: Sequence[str]) -> list[str]:
        return [escaped(cell, TABLE_SIZE, room) for cell, room in zip(cells, rooms)]

    header = zip(grid.header, fitted(grid.header), grid.turned)
    head = line(f"\\turned{{{escaped(text)}}}" if turned else cell for text, cell, turned in header)
    yield f"\\starttable{{{grid.heading_height + _LEAST_ROOM:.0f}}}"
    yield r"{\tablefont\begin{longtable}{" + "".join(f"L{{{room:.1f}}}" for room in rooms) + "}"
    yield f"\\tablecaption{{{len(rooms)}}}{{{escaped(grid.caption)}}}"
    yield f"\\toprule{head}\\midrule\\endfirsthead"
    yield f"\\toprule{head}\\midrule\\endhead\\bottomrule\\endfoot"
    yield from (line(fitted(row)) for row in grid.rows)
    yield r"\end{longtable}}"
