"""Tables as an Excel workbook in which text stays text, even when a cell is edited.

The XML is written here, as a library that takes one cell at a time is slower than a
reconstruction. A cell is a number or a shared string, so that none can be a formula.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from ..io.archives import packaged
from ..io.text import finite

_MOST_ROWS, _LONGEST_CELL, _LONGEST_TITLE = 2**20 - 1, 2**15 - 1, 31  # Excel's limits
_NOT_IN_TITLES = re.compile("[\\[\\]:*?/\\\\'\x00-\x1f\ufffe\uffff]")
# Excel writes what XML cannot hold as _x0001_, so an underscore before such a code needs one too.
_CODED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_GENERAL, _TEXT, _HEADING = range(3)  # the cell formats of _STYLES
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="2">'
    '<font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" '
    'applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


class Worksheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Collection[int] = ()  # the columns that hold numbers; all others are text


def workbook_bytes(tables: Iterable[Worksheet]) -> bytes:
    sheets, strings = list(_within_limits(tables)), dict[str, int]()
    # By its name in xl/: the kind of each part, and its XML.
    parts = {
        f"worksheets/sheet{number}.xml": ("worksheet", _worksheet(sheet, strings))
        for number, sheet in enumerate(sheets, 1)
    }
    parts["styles.xml"] = "styles", _STYLES
    parts["sharedStrings.xml"] = (
        "sharedStrings",
        f"<sst {_MAIN}>{''.join(map(_string, strings))}</sst>",
    )
    listed = "".join(
        f'<sheet name={quoteattr(sheet.title)} sheetId="{number}" r:id="rId{number}"/>'
        for number, sheet in enumerate(sheets, 1)
    )
    book = (
        f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{listed}</sheets></workbook>"
    )
    kinds = {name: kind for name, (kind, _) in parts.items()}
    files = {
        "[Content_Types].xml": _content_types({"workbook.xml": "sheet.main", **kinds}),
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": book,
        "xl/_rels/workbook.xml.rels": _relations(kinds),
        **{f"xl/{name}": xml for name, (_, xml) in parts.items()},
    }
    declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return packaged({name: declaration + xml for name, xml in files.items()})


def _content_types(kinds: dict[str, str]) -> str:
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        + "".join(
            f'<Override PartName="/xl/{name}" ContentType="{_TYPE}.{kind}+xml"/>'
            for name, kind in kinds.items()
        )
        + "</Types>"
    )


def _relations(kinds: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{name}"/>'
        for number, (name, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _string(text: str) -> str:
    text = text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"
    coded = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text))
    return f'<si><t xml:space="preserve">{coded}</t></si>'


def _letters(column: int) -> str:
    """
    >>> _letters(0), _letters(25), _letters(26)
    ('A', 'Z', 'AA')
    """
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _worksheet(sheet: Worksheet, strings: dict[str, int]) -> str:
    """Adds its texts to `strings`."""

    def content(text: str, style: int) -> str:
        if style == _GENERAL and (value := finite(text)) is not None:
            return f"><v>{value:.15g}</v></c>"
        return f' s="{style or _TEXT}" t="s"><v>{strings.setdefault(text, len(strings))}</v></c>'

    columns, formats = [], []
    for at, (heading, *cells) in enumerate(zip(sheet.header, *sheet.rows)):
        style, start = _GENERAL if at in sheet.numbers else _TEXT, f'<c r="{_letters(at)}'
        ends = {text: content(text, style) for text in dict.fromkeys(cells) if text}
        written = [text and f'{start}{row}"{ends[text]}' for row, text in enumerate(cells, 2)]
        columns.append([f'{start}1"{content(heading, _HEADING)}', *written])
        width = min(max(len(heading) + 2, *map(len, cells[:500]), 0) + 2, 40)
        span = f'min="{at + 1}" max="{at + 1}"'
        formats.append(f'<col {span} width="{width}" style="{style}" customWidth="1"/>')
    rows = (f'<row r="{row}">{"".join(own)}</row>' for row, own in enumerate(zip(*columns), 1))
    area = f"A1:{_letters(len(columns) - 1)}{len(sheet.rows) + 1}"
    return (
        f'<worksheet {_MAIN}><dimension ref="{area}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{''.join(formats)}</cols>"
        f'<sheetData>{"".join(rows)}</sheetData><autoFilter ref="{area}"/></worksheet>'
    )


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
