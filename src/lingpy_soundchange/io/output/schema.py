"""Describing our tables, and where they came from, in a dataset's metadata."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import pycldf
from csvw.dsv_dialects import Dialect

from ... import __version__
from ..cldf import GENERATED_BY, OUR_MARK, TERMS, provenance
from ..tables import Column, Table

OUR_DIALECT = Dialect(commentPrefix=None)


def declare(dataset: pycldf.Dataset, table: Table, url: str, command: str) -> None:
    """Add a table of ours, in the place of its earlier version if there is one."""
    schema = {
        "columns": [each.spec() for each in table.columns],
        "primaryKey": table.columns[0].name,
    }
    spec = {"url": url, GENERATED_BY: f"{OUR_MARK} {command}", "tableSchema": schema}
    if table.component:
        spec["dc:conformsTo"] = TERMS + table.component
    if table.description:
        spec["dc:description"] = table.description
    if table.source:
        spec["dc:source"] = table.source
    urls = [each.url.string for each in dataset.tables]
    position = urls.index(url) if url in urls else len(urls)
    del dataset.tables[position : position + 1]
    dataset.add_component(spec).dialect = OUR_DIALECT
    dataset.tables.insert(position, dataset.tables.pop())


def link(dataset: pycldf.Dataset, url: str, columns: Iterable[Column]) -> None:
    """Add the foreign keys that pycldf has not derived from the columns' terms."""
    schema = dataset[url].tableSchema
    for column in columns:
        linked = any(key.columnReference == [column.name] for key in schema.foreignKeys)
        present = schema.get_column(column.name) is not None
        if present and not linked and column.references and column.references in dataset:
            dataset.add_foreign_key(url, column.name, column.references)


def as_edit(written: Any, before: Any, after: Any) -> Any:
    """`after`, but as it was `written` wherever it equals `before`: pycldf drops some settings."""
    if before == after:
        return written
    if all(isinstance(each, dict) for each in (written, before, after)):
        kept = {key: value for key, value in written.items() if key in after or key not in before}
        for key, value in after.items():
            if key not in before or before[key] != value:
                kept[key] = as_edit(written.get(key), before.get(key), value)
        return kept
    if all(isinstance(each, list) for each in (written, before, after)) and len(written) == len(
        before
    ):
        earlier = {_identity(old): (spelled, old) for spelled, old in zip(written, before)}
        return [as_edit(*earlier.get(_identity(new), (None, None)), new) for new in after]
    return after


def _identity(item: Any) -> str:
    return str((item.get("url") or item.get("name") or item) if isinstance(item, dict) else item)


def record_provenance(
    dataset: pycldf.Dataset, command: str, options: Mapping[str, object], gone: Iterable[str]
) -> None:
    """One entry per command, replaced by each run of it. Those that are `gone` lose theirs."""
    title, *dropped = (f"{OUR_MARK} {each}" for each in (command, *gone))
    entry = {
        "dc:title": title,
        "dc:hasVersion": __version__,
        "dc:description": json.dumps(dict(options), ensure_ascii=False, default=str),
    }
    kept = [pair for pair in provenance(dataset) if pair[0] not in dropped]
    titles, entries = [pair[0] for pair in kept], [pair[1] for pair in kept]
    position = titles.index(title) if title in titles else len(entries)
    entries[position : position + 1] = [entry]
    dataset.properties[GENERATED_BY] = entries
