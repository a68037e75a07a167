"""A new CLDF wordlist from columns of text."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pycldf
from csvw.dsv_dialects import Dialect

from .cldf import TERMS, table_bytes
from .tables import Column

Columns = dict[tuple[str, str], Sequence[str]]
"""The cells by the name and the CLDF term of their column."""


def write_components(
    directory: Path,
    components: Mapping[tuple[str, str], Mapping[tuple[str, str], Sequence[str]]],
    properties: Mapping[str, str] | None = None,
) -> Path:
    """`components` are keyed by their kind and their file. Returns the metadata file."""
    dataset = pycldf.Wordlist.in_dir(directory, empty_tables=True)
    dataset.tablegroup.dialect = dialect = Dialect(commentPrefix=None)
    dataset.properties.update(properties or {})
    for (component, url), columns in components.items():
        if component == "LanguageTable":  # cldfviz.tree fails without this column
            columns = dict(columns)
            columns.setdefault(("Glottocode", "glottocode"), [""] * len(columns["ID", "id"]))
        specs = [Column(name, term=term, datatype="").spec() for name, term in columns]
        schema = {"columns": specs, "primaryKey": ["ID"]}
        dataset.add_component(
            {"url": url, "dc:conformsTo": TERMS + component, "tableSchema": schema}
        )
        records = [[name for name, _ in columns], *zip(*columns.values())]
        (directory / url).write_bytes(table_bytes(records, dialect))
    return dataset.write_metadata(directory / "cldf-metadata.json")
