"""The files of a CLDF dataset. pycldf reads the schema, and csvw each distinct cell."""

import csv
import io
import os
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

import pycldf
from csvw.dsv_dialects import Dialect

from ..errors import SoundChangeError
from .archives import packaged
from .text import RawTable, decode, fit_rows, parse_records

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
# The standard fixes these separators, and `cldf validate` checks them.
LISTS = {"segments": " ", "alignment": " ", "segmentSlice": " ", "source": ";"}
GENERATED_BY = "prov:wasGeneratedBy"
_ROWS_AT_ONCE = 200
OUR_MARK = "lingpy_soundchange"
READING = "soundchange:reading"  # the choices with which the dataset is to be read


def load_metadata(path: Path) -> pycldf.Dataset:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return pycldf.Dataset.from_metadata(path)
    except Exception as error:  # csvw raises whatever a malformed description runs into
        raise SoundChangeError(
            f"{path} is not valid CLDF metadata ({error}). `cldf validate` may say more."
        ) from None


def term_of(column: Any) -> str:
    uri = column.propertyUrl.uri if column.propertyUrl else ""
    return uri.removeprefix(TERMS) if uri.startswith(TERMS) else ""


def made_by(table: Any) -> str:
    """The command of ours that made a table; empty for the authors' tables."""
    mark, _, command = str(table.common_props.get(GENERATED_BY, "")).partition(" ")
    return command if mark == OUR_MARK else ""


def provenance(dataset: pycldf.Dataset) -> list[tuple[str, Any]]:
    """The title of each entry, and the entry."""
    entries = dataset.properties.get(GENERATED_BY, [])
    listed = entries if isinstance(entries, list) else [entries]
    return [(str(x.get("dc:title", "")) if isinstance(x, dict) else "", x) for x in listed]


def local_file(directory: Path, url: str) -> Path:
    """The file behind a URL of the metadata, or its zipped form. It must lie in the dataset."""
    path = Path(os.path.normpath(directory / url))
    zipped = path.with_name(path.name + ".zip")
    path = zipped if not path.exists() and zipped.exists() else path
    if (
        urlparse(url).scheme
        or not path.is_relative_to(directory)
        or not path.parent.resolve().is_relative_to(directory)
        or not path.resolve().is_relative_to(directory.parent)  # git-annex links stay in the repo
    ):
        raise SoundChangeError(
            f"The metadata points to {url}, outside the dataset's folder. Move that file into "
            f"{directory}."
        )
    return path


@dataclass(frozen=True, eq=False)
class TableFile:
    """A table with all the records of its file, so that it can be changed without loss."""

    path: Path
    dialect: Dialect
    records: list[list[str]]
    header: list[str]  # the very record of the file, where it has one
    table: RawTable  # its rows are records too
    comments: list[list[str]]

    def content(self, records: list[list[str]]) -> bytes:
        content = table_bytes(records, self.dialect)
        return packaged({self.path.stem: content}, None) if self.path.suffix == ".zip" else content


def table_bytes(records: Iterable[Sequence[str]], dialect: Dialect) -> bytes:
    """Rows that need no quotes are just joined, which takes a third of the writer's time."""
    text, settings = io.StringIO(), dialect.as_python_formatting_parameters()
    writer, rows = csv.writer(text, **settings), iter(records)
    between, end = writer.dialect.delimiter, writer.dialect.lineterminator
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        cells = "".join(chain.from_iterable(chunk))
        signs = (between, "\r", "\n", writer.dialect.quotechar, writer.dialect.escapechar)
        if min(map(len, chunk)) < 2 or any(sign in cells for sign in filter(None, signs)):
            writer.writerows(chunk)
        else:
            text.write(end.join([*map(between.join, chunk), ""]))
    return text.getvalue().encode(dialect.python_encoding)


def cell_values(column: Any, cell: str) -> tuple[str, ...]:
    """What csvw makes of a cell, as text. What it rejects stays as it is, to be judged by use."""
    try:
        value = column.read(cell)
    except ValueError, ArithmeticError:
        return () if cell in column.inherit_null() else (cell,)
    if isinstance(value, bool | Decimal | float):
        return (str(value).lower(),)
    if isinstance(value, list):
        return tuple(str(each).strip() for each in value if each is not None)
    return (
        () if value is None else (value.strip() if isinstance(value, str) else cell or str(value),)
    )


def _is_plain(column: Any) -> bool:
    """Whether a cell means just what it says, so that csvw need not see it."""
    datatype = column.inherit("datatype")
    return (
        not column.inherit("default")
        and set(column.inherit_null()) <= {""}
        and column.inherit("separator") in (None, "", " ")
        and not (datatype and datatype.format and datatype.base != "string")
    )


class CldfFiles:
    def __init__(self, metadata: Path) -> None:
        self.directory = metadata.parent.resolve()
        self.metadata = self.directory / metadata.name
        self.dataset = load_metadata(self.metadata)
        self.description = self.metadata.read_bytes()
        self.cached = cache(self.read)  # for those who leave the records as they are

    def table(self, component_or_url: str) -> RawTable | None:
        file = self.cached(component_or_url)
        return file.table if file else None

    def path_of(self, table: Any) -> Path:
        return local_file(self.directory, table.url.string)

    def read(self, component_or_url: str) -> TableFile | None:
        table = self.dataset.get(component_or_url)
        if table is None:
            return None
        path = self.path_of(table)
        return parse_table(table, self.dialect_of(table), path, _read_bytes(path))

    def dialect_of(self, table: Any) -> Dialect:
        return table.dialect or self.dataset.tablegroup.dialect or Dialect()

    def media_urls(self) -> dict[str, str]:
        """By ID. As in pycldf, a table without a column of URLs makes them from its IDs."""
        media = self.table("MediaTable")
        if media is None:
            return {}
        ids, template = media.required("id"), self.dataset.get(("MediaTable", "id"))
        if media.position("downloadUrl") is not None or not (template and template.valueUrl):
            return dict(zip(ids, media.optional("downloadUrl")))
        rows = (dict(zip(media.header, row)) for row in media.rows)
        return {key: template.valueUrl.expand(**row) for key, row in zip(ids, rows)}

    def media_file(self, url: str) -> Path | None:
        """The local file of a row of the MediaTable; None for remote and inline media."""
        parsed = urlparse(url)
        if parsed.scheme not in ("", "file") or not parsed.path:
            return None
        return local_file(self.directory, unquote(parsed.path).lstrip("/"))

    def data_files(self) -> dict[str, Path]:
        """By their names within the folder, all existing files that the metadata refers to."""
        bibliography = str(self.dataset.properties.get("dc:source") or "sources.bib")
        paths: list[Path | None] = [local_file(self.directory, bibliography)]
        paths += map(self.path_of, self.dataset.tables)
        paths += map(self.media_file, self.media_urls().values())
        return {self.name_of(path): path for path in paths if path and path.is_file()}

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.directory).as_posix()


def parse_table(table: Any, dialect: Dialect, path: Path, content: bytes) -> TableFile:
    encoding = dialect.python_encoding
    encoding = "utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding
    text = decode(content, path.name, encoding)
    records = parse_records(text, path.name, **dialect.as_python_formatting_parameters())
    numbers = list(range(dialect.skipRows, len(records)))
    is_even = len(set(map(len, records))) == 1
    if not (is_even and records[0] and all(map(str.strip, map(itemgetter(0), records)))):
        numbers = [number for number in numbers if "".join(records[number]).strip()]
    comments = []
    sign = dialect.commentPrefix
    if sign and sign in text and sign in "".join(map(itemgetter(0), filter(None, records))):
        comments = [records[number] for number in numbers if records[number][0].startswith(sign)]
        numbers = [number for number in numbers if not records[number][0].startswith(sign)]
    schema = table.tableSchema
    columns = [column for column in schema.columns if not column.virtual]
    header = [""] * dialect.skipColumns + [column.header for column in columns]
    if dialect.header and numbers:
        header, numbers = records[numbers[0]], numbers[dialect.headerRowCount :]
    if not (is_even and len(records[0]) == len(header)):
        fit_rows(records, numbers, len(header), path.name)
    rows = list(map(records.__getitem__, numbers))
    by_name = RawTable(path.name, header, [])
    by_title = {
        id(schema.get_column(title.strip())): at for at, title in enumerate(header) if title
    }
    positions, readers = {}, {}
    for column in columns:
        at = by_title.get(id(column), by_name.position(column.header))
        if at is None and (column.required or term_of(column) == "id"):
            raise SoundChangeError(
                f"{path.name} lacks the column {column.header}. Its first row must be the "
                f"header, separated by {dialect.delimiter!r} as the metadata says."
            )
        if at is not None:
            positions[term_of(column) or column.header] = positions[column.header] = at
            if not _is_plain(column):
                readers[at] = partial(cell_values, column)
    virtual = {
        term_of(column): partial(_expanded, column.valueUrl, header)
        for column in schema.columns
        if column.virtual and column.valueUrl and term_of(column)
    }
    raw = RawTable(path.name, header, rows, positions, readers, virtual)
    return TableFile(path, dialect, records, header, raw, comments)


def _expanded(template: Any, header: list[str], row: list[str]) -> str:
    return str(template.expand(**dict(zip(header, row))))


def _read_bytes(path: Path) -> bytes:
    try:
        if path.suffix != ".zip":
            return path.read_bytes()
        with zipfile.ZipFile(path) as zipped:
            names = [name for name in zipped.namelist() if name.endswith(path.stem)]
            return zipped.read(names[0] if names else path.stem)
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or error
        raise SoundChangeError(
            f"Cannot read the table {path} that the metadata lists: {reason}."
        ) from None
