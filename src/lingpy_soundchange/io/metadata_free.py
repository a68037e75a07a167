"""CLDF tables without metadata, which the standard knows by the names of files and columns."""

from pathlib import Path

import pycldf

from ..errors import SoundChangeError
from .cldf import term_of
from .components import Columns, write_components
from .locate import FORMS
from .text import read_delimited

_BESIDE = {
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "CognateTable": "cognates.csv",
    "CognatesetTable": "cognatesets.csv",
    "BorrowingTable": "borrowings.csv",
}


def tables_of(path: Path) -> dict[str, Path]:
    """By component; nothing unless `path` is a FormTable with other tables beside it."""
    beside = {kind: path.with_name(name) for kind, name in _BESIDE.items()}
    beside = {kind: each for kind, each in beside.items() if each.is_file()}
    if path.name != FORMS or not beside:
        return {}
    try:
        read_delimited(path, required=("ID", "Language_ID", "Parameter_ID"))
    except SoundChangeError:
        return {}
    return {"FormTable": path} | beside


def write_described(tables: dict[str, Path], directory: Path) -> Path:
    """A copy with metadata. Returns the metadata file."""
    standard, components = pycldf.Wordlist.in_dir(directory, empty_tables=True), {}
    for kind, path in tables.items():
        known = {c.name.casefold(): c for c in standard.add_component(kind).tableSchema.columns}
        table, columns = read_delimited(path, required=("ID",)), Columns()
        for title in filter(None, table.header):
            column = known.get(title.casefold())
            columns[(column.name, term_of(column)) if column else (title, "")] = table.required(
                title
            )
        components[kind, path.name] = columns
    return write_components(directory, components)
