"""The files of a CLDF dataset: schema and dialect from pycldf, rows by a faster way."""

import csv
import io
import os
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

import pycldf
from csvw.dsv_dialects import Dialect

from ..errors import SoundChangeError
from .text import RawTable, decode, fit_rows, parse_records

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
GENERATED_BY = "prov:wasGeneratedBy"
OUR_MARK = "lingpy_soundchange"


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

    def content(self, records: list[list[str]]) -> bytes:
        content = table_bytes(records, self.dialect)
        if self.path.suffix != ".zip":
            return content
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            zipped.writestr(zipfile.ZipInfo(self.path.stem), content, zipfile.ZIP_DEFLATED)
        return archive.getvalue()


def table_bytes(records: Any, dialect: Dialect) -> bytes:
    text = io.StringIO()
    csv.writer(text, **dialect.as_python_formatting_parameters()).writerows(records)
    return text.getvalue().encode(dialect.python_encoding)


class CldfFiles:
    def __init__(self, metadata: Path) -> None:
        self.directory = metadata.parent.resolve()
        self.metadata = self.directory / metadata.name
        self.dataset = load_metadata(self.metadata)

    def read(self, component_or_url: str) -> TableFile | None:
        table = self.dataset.get(component_or_url)
        if table is None:
            return None
        path = local_file(self.directory, table.url.string)
        dialect = table.dialect or self.dataset.tablegroup.dialect or Dialect()
        encoding = dialect.python_encoding
        encoding = "utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding
        text = decode(_read_bytes(path), path.name, encoding)
        records = parse_records(text, path.name, **dialect.as_python_formatting_parameters())

        comment = dialect.commentPrefix
        numbers = [
            number
            for number, record in enumerate(records[dialect.skipRows :], dialect.skipRows)
            if (record and record[0].strip()) or "".join(record).strip()
            if not (comment and record[0].startswith(comment))
        ]
        columns = [column for column in table.tableSchema.columns if not column.virtual]
        header = [""] * dialect.skipColumns + [column.header for column in columns]
        if dialect.header and numbers:
            header, numbers = records[numbers[0]], numbers[dialect.headerRowCount :]
        by_name = RawTable(path.name, header, [])
        positions, nulls = {}, {}
        for column in columns:
            title = column.titles.getfirst() if column.titles else column.header
            at = by_name.position(column.header, str(title))
            if at is None and (column.required or term_of(column) == "id"):
                raise SoundChangeError(
                    f"{path.name} lacks the column {column.header}. Its first row must be the "
                    f"header, separated by {dialect.delimiter!r} as the metadata says."
                )
            if at is not None:
                positions[term_of(column) or column.header] = positions[column.header] = at
                nulls[at] = column.inherit_null()
        fit_rows(records, numbers, len(header), path.name)
        rows = [records[number] for number in numbers]
        raw = RawTable(path.name, header, rows, positions, nulls)
        return TableFile(path, dialect, records, header, raw)

    def media_file(self, url: str) -> Path | None:
        """The local file of a row of the MediaTable; None for remote and inline media."""
        parsed = urlparse(url)
        if parsed.scheme not in ("", "file") or not parsed.path:
            return None
        return local_file(self.directory, unquote(parsed.path).lstrip("/"))

    def data_files(self) -> list[Path]:
        """Every existing file that the metadata refers to."""
        urls = [table.url.string for table in self.dataset.tables]
        urls.append(self.dataset.properties.get("dc:source") or "sources.bib")
        paths: list[Path | None] = [local_file(self.directory, str(url)) for url in urls]
        media = self.read("MediaTable")
        paths += map(self.media_file, media.table.optional("downloadUrl") if media else [])
        return [path for path in paths if path and path.is_file()]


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
