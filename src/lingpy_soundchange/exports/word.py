"""A document for Word and LibreOffice.

python-docx makes the package and its styles. The body is parsed from text in one go, as adding
a dictionary's runs one at a time takes minutes.
"""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor

from ..io.archives import packaged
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

_FONT, _BRANCH_FONT = "Charis SIL", "Courier New"
_TWIPS = 20  # to the point
_RUNS = {"": "", "bold": "<w:b/>", "italic": "<w:i/>", "label": "<w:smallCaps/>"}
_BRANCHES = str.maketrans({"│": "│ ", "├": "├─", "└": "└─", " ": "  "})
# Size, space before and after, indent and hanging indent, all in points.
_STYLES = {
    "Normal": (10, 0, 5, 0, 0),
    "Entry": (10, 5, 0, 10, 10),
    "Detail": (9, 0, 0, 20, 10),
    "Cell": (TABLE_SIZE, 0, 0, 0, 0),
    "Tree": (9, 0, 0, 0, 0),
    "Caption": (10, 12, 3, 0, 0),
    "Title": (18, 0, 10, 0, 0),
    "Heading 1": (14, 18, 6, 0, 0),
    "Heading 2": (12, 12, 4, 0, 0),
}
_RULE = '<w:{} w:val="single" w:sz="6" w:color="000000"/>'


def word_bytes(blocks: Iterable[Block]) -> bytes:
    document, numbers = docx.Document(), count(1)
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    document.core_properties.author = document.core_properties.comments = ""
    _define_styles(document.styles)
    for block in blocks:
        for element in list(parse_xml(f"<w:body {nsdecls('w')}>{_block(block, numbers)}</w:body>")):
            page._sectPr.addprevious(element)
    document.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        return packaged({name: archive.read(name) for name in archive.namelist()})


def _define_styles(styles: Any) -> None:
    for name, (size, before, after, indent, hanging) in _STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for themed in style.element.findall(f".//{qn('w:rFonts')}"):
            themed.getparent().remove(themed)
        style.font.name, style.font.size, style.font.color.rgb = _FONT, Pt(size), RGBColor(0, 0, 0)
        layout = style.paragraph_format
        layout.space_before, layout.space_after = Pt(before), Pt(after)
        layout.left_indent, layout.first_line_indent = Pt(indent), Pt(-hanging)
        layout.line_spacing = Pt(round(size * (1.15 if name == "Tree" else 1.35)))
    styles["Caption"].paragraph_format.keep_with_next = True


def _run(text: str, properties: str = "") -> str:
    properties = properties and f"<w:rPr>{properties}</w:rPr>"
    return (
        text and f'<w:r>{properties}<w:t xml:space="preserve">{escape(printable(text))}</w:t></w:r>'
    )


def _paragraph(style: str, spans: Sequence[Span], start: str = "") -> str:
    runs = "".join(_run(text, _RUNS[kind]) for text, kind in spans)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{start}{runs}</w:p>'


def _block(block: Block, numbers: Iterator[int]) -> str:
    match block:
        case Heading(level, text):
            return _paragraph(f"Heading{level}" if level else "Title", [Span(text)])
        case Paragraph(spans, style):
            return _paragraph("Normal" if style == "text" else style.title(), spans)
        case TreeLine(branches, spans):
            font = f'<w:rFonts w:ascii="{_BRANCH_FONT}" w:hAnsi="{_BRANCH_FONT}"/>'
            return _paragraph("Tree", spans, _run(branches.translate(_BRANCHES), font))
    caption = _paragraph("Caption", [Span(f"Table {next(numbers)}. {block.caption}")])
    return caption + "".join(_table(block))


def _table(grid: Grid) -> Iterator[str]:
    widths = [int(width * _TWIPS) for width in grid.widths]

    def cell(text: str, width: int, properties: str = "") -> str:
        size = f'<w:tcW w:w="{width}" w:type="dxa"/>'
        return f"<w:tc><w:tcPr>{size}{properties}</w:tcPr>{_paragraph('Cell', [Span(text)])}</w:tc>"

    padding = "".join(
        f'<w:{side} w:w="{int(CELL_PADDING * _TWIPS)}" w:type="dxa"/>' for side in ("left", "right")
    )
    yield (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblBorders>'
        f'{_RULE.format("top")}{_RULE.format("bottom")}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{padding}</w:tblCellMar></w:tblPr><w:tblGrid>"
    )
    yield from (f'<w:gridCol w:w="{width}"/>' for width in widths)
    height = int(grid.heading_height * _TWIPS)
    yield f'</w:tblGrid><w:tr><w:trPr><w:cantSplit/><w:trHeight w:val="{height}"/><w:tblHeader/>'
    yield "</w:trPr>"
    for text, width, turned in zip(grid.header, widths, grid.turned):
        place = '<w:textDirection w:val="btLr"/>' if turned else '<w:vAlign w:val="bottom"/>'
        yield cell(text, width, f"<w:tcBorders>{_RULE.format('bottom')}</w:tcBorders>{place}")
    yield "</w:tr>"
    yield from (f"<w:tr>{''.join(map(cell, row, widths))}</w:tr>" for row in grid.rows)
    yield "</w:tbl>"
