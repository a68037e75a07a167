"""The rows that a cldfbench writer has gathered: out to files, and back with our changes."""

import json
import shutil
from pathlib import Path
from typing import Any

from .basis import DIGEST
from .cldf import GENERATED_BY, load_metadata, local_file


def _keys(writer: Any) -> dict[str, str]:
    """By the URL of a table, its key in `writer.objects`, which may be a component or a URL."""
    return {writer.cldf[key].url.string: key for key in writer.objects if key in writer.cldf}


def write_draft(writer: Any, folder: Path) -> Path:
    """The dataset as the writer would leave it now. Returns its metadata file."""
    shutil.copytree(writer.cldf.directory, folder)  # for trees and other media
    metadata = folder / writer.cldf_spec.metadata_fname
    metadata.write_text(json.dumps(writer.cldf.tablegroup.asdict(omit_defaults=True)), "utf-8")
    keys = _keys(writer)
    for table in load_metadata(metadata).tables:
        url = table.url.string
        path = local_file(folder.resolve(), url)
        if url in keys or not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            table.write(writer.objects[keys[url]] if url in keys else [], path)
    return metadata


def table_contents(metadata: Path) -> dict[str, bytes]:
    urls = [table.url.string for table in load_metadata(metadata).tables]
    return {url: local_file(metadata.parent.resolve(), url).read_bytes() for url in urls}


def take_changes(writer: Any, metadata: Path, before: dict[str, bytes]) -> None:
    """Give the writer each table of the draft that is new, or differs from `before`."""
    draft, keys, after = load_metadata(metadata), _keys(writer), table_contents(metadata)
    tables = writer.cldf.tables
    changed = [each for each in draft.tables if after[str(each.url)] != before.get(str(each.url))]
    for table in changed:
        url, urls = table.url.string, [each.url.string for each in tables]
        # pylexibank drops the CognateTable unless its rows are under the component's name.
        component = str(table.common_props.get("dc:conformsTo", "")).rpartition("#")[2]
        writer.objects[keys.get(url) or component or url] = list(table)
        position = urls.index(url) if url in urls else len(urls)
        del tables[position : position + 1]
        table.common_props.pop(DIGEST, None)  # the writer spells the rows in its own way
        writer.cldf.add_component(table.asdict(omit_defaults=True))
        tables.insert(position, tables.pop())
    writer.cldf.properties[GENERATED_BY] = draft.properties.get(GENERATED_BY, [])
