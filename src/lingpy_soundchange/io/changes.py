"""The files and metadata that result from adding our tables to a dataset."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from csvw.metadata import Link

from ..errors import SoundChangeError
from ..notes import Notes
from . import schema
from .cldf import CldfFiles, TableFile, load_metadata, made_by, table_bytes, term_of
from .tables import OUR_PREFIX, Column, Table
from .text import parse_records, read_text


class Changes:
    """Computed in memory; nothing is written. File names are relative to the dataset's folder."""

    def __init__(self, metadata: Path, command: str, in_place: bool, notes: Notes) -> None:
        self.before = CldfFiles(metadata)
        self.dataset = load_metadata(self.before.metadata)
        self.command, self.in_place, self.notes = command, in_place, notes
        self.files: dict[str, bytes] = {}
        self.created: list[str] = []  # files that the metadata did not list before
        self.removed: list[str] = []

    def apply(self, tables: Sequence[Table], options: Mapping[str, object]) -> None:
        urls = [self._add(table) for table in tables]
        self._remove_outdated(set(urls))
        for url, table in zip(urls, tables):
            schema.link(self.dataset, url, table.columns)
        for each in self.dataset.tables:  # the order must not depend on the number of runs
            if made_by(each):
                each.tableSchema.foreignKeys.sort(key=lambda key: key.columnReference)
        schema.record_provenance(self.dataset, self.command, options)
        versions = (
            each.tablegroup.asdict(omit_defaults=True)
            for each in (self.before.dataset, self.dataset)
        )
        description = schema.as_edit(json.loads(read_text(self.before.metadata)), *versions)
        text = json.dumps(description, indent=4, ensure_ascii=False)
        self.files[self.before.metadata.name] = f"{text}\n".encode()

    def _add(self, table: Table) -> str:
        existing = self.dataset.get(table.component or table.url)
        if existing is not None and table.mode in ("append", "fill"):
            self._edit(existing, table)
            return existing.url.string
        url = existing.url.string if existing is not None else table.url
        if existing is not None and not made_by(existing):
            self._set_aside(existing, table)
        while existing is None and url in self.dataset:
            url = OUR_PREFIX + url
        schema.declare(self.dataset, table, url, self.command)
        header = [column.name for column in table.columns]
        self.files[url] = table_bytes(chain([header], table.rows), schema.OUR_DIALECT)
        if existing is None:
            self.created.append(url)
        return url

    def _set_aside(self, existing: Any, table: Table) -> None:
        """Keep the authors' table under another name, so that ours can take its place."""
        url, file = existing.url.string, self._read(existing)
        if self.in_place and len(file.table):
            raise SoundChangeError(
                f"The dataset has its own {url}, which is never overwritten. Use --output."
            )
        if not len(file.table):
            return
        kept = f"authors-{file.path.name}"
        self.files[kept] = file.content(file.records)
        existing.common_props.pop("dc:conformsTo", None)
        existing.url = Link(kept.removesuffix(".zip"))
        for other in self.dataset.tables:
            for key in other.tableSchema.foreignKeys:
                if key.reference.resource.string == url:
                    key.reference.resource = existing.url
        self.notes.say(f"The dataset's own {url} is kept as {kept}")

    def _read(self, table: Any) -> TableFile:
        file = self.before.read(table.url.string)
        assert file is not None
        return file

    def _edit(self, existing: Any, table: Table) -> None:
        file = self._read(existing)
        unchanged = [list(record) for record in file.records]
        records = file.records or [file.header]
        if table.mode == "fill":
            positions = [self._position(existing, file, column) for column in table.columns[1:]]
            for number, *cells in table.rows:
                for at, cell in zip(positions, cells):
                    file.table.rows[int(number)][at] = cell
        else:
            positions = [self._position(existing, file, column) for column in table.columns]
            ours = {id(row) for row in file.table.rows if row[positions[0]].startswith(OUR_PREFIX)}
            records = [record for record in records if id(record) not in ours]
            for added in table.rows:
                filled = dict(zip(positions, added))
                records.append([filled.get(at, "") for at in range(len(file.header))])
            for column in existing.tableSchema.columns:  # our rows leave these empty
                if column.required and file.table.position(column.header) not in positions:
                    column.required = False
        if records != unchanged:
            self.files[file.path.relative_to(self.before.directory).as_posix()] = file.content(
                records
            )

    def _position(self, existing: Any, file: TableFile, column: Column) -> int:
        """Where a column stands in the file; it is added to file and schema as needed."""
        columns = existing.tableSchema.columns
        matches = [each for each in columns if column.term and term_of(each) == column.term]
        matches += [each for each in columns if each.header.casefold() == column.name.casefold()]
        if not matches:
            self.dataset.add_columns(existing, schema.column_spec(column))
        name = matches[0].header if matches else column.name
        at = file.table.position(name)
        if at is None:
            at = len(file.header)
            file.header.append(name)
            for row in file.table.rows:
                row.append("")
        return at

    def _remove_outdated(self, written: set[str]) -> None:
        """Earlier tables of ours that this run has not remade and that no longer hold."""
        new_sets = self._replaces_rows("CognateTable", "formReference", "cognatesetReference")
        new_tree = self._replaces_rows("nodes.csv", "ID", "Parent_ID")
        for table in list(self.dataset.tables):
            url, targets = table.url.string, table.tableSchema.foreignKeys
            if url in written or not made_by(table) or "dc:conformsTo" in table.common_props:
                continue
            on_tree = any(key.reference.resource.string == "nodes.csv" for key in targets)
            on_sets = on_tree or table.get_column("Cognateset_ID") is not None
            if url != "nodes.csv" and (
                made_by(table) == self.command or (new_sets and on_sets) or (new_tree and on_tree)
            ):
                self.dataset.remove_table(table)
                self.removed.append(url)
                self.notes.say(f"{url} of an earlier run no longer fits, and is removed")

    def _replaces_rows(self, name: str, *keys: str) -> bool:
        """Whether a row of the table, reduced to `keys`, is gone from its new version."""
        table = self.dataset.get(name)
        old = self.before.read(name) if table and table.url.string in self.files else None
        if old is None or not made_by(table):
            return False
        header, *rows = parse_records(self.files[table.url.string].decode(), name)
        at = [header.index(self.dataset[name, key].header) for key in keys]
        new = {tuple(row[position] for position in at) for row in rows}
        return not new.issuperset(zip(*map(old.table.optional, keys)))
