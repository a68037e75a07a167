"""The files and metadata that result from adding our tables to a dataset."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import Any

from csvw.metadata import Link

from ...errors import SoundChangeError
from ..basis import (
    BASIS,
    DIGEST,
    SETS,
    State,
    basis_of,
    digest,
    is_edited,
    our_rows_digest,
    parts_of,
)
from ..cldf import (
    READING,
    CldfFiles,
    TableFile,
    load_metadata,
    made_by,
    parse_table,
    table_bytes,
    term_of,
)
from ..reading import Reading
from ..source import Source
from ..tables import OUR_PREFIX, REVIEW, Column, Table
from ..text import RawTable, read_text
from ..transaction import interrupted, is_from_killed_run
from . import schema

# Our rows in these components go when the table that they belong to does.
_OWNERS = {"BorrowingTable": "flow.csv", "TreeTable": "nodes.csv", "MediaTable": "nodes.csv"}
_JUDGEMENTS = ("CognatesetTable", "CognateTable")


class DatasetUpdate:
    """Computed in memory; nothing is written. File names are relative to the dataset's folder.

    `base` is the dataset that takes the tables, and `source` what they were computed from.
    """

    def __init__(self, base: CldfFiles, source: Source, command: str, in_place: bool) -> None:
        self.base, self.source, self.command, self.in_place = base, source, command, in_place
        self.dataset = load_metadata(base.metadata)
        self.files: dict[str, bytes] = {}
        self.created: list[str] = []  # files that the metadata did not list before
        self.rewritten: list[str] = []  # files of which nothing old is left
        self.removed: list[str] = []
        self.altered: list[str] = []  # tables of earlier runs that are replaced or removed
        self.edited: list[str] = []  # those of them that a person has changed
        self.unverified: list[str] = []  # and those that have no digest to tell by
        self._restored: dict[str, CldfFiles] = {}
        self._parsed: dict[str, RawTable] = {}

    def apply(
        self, tables: Sequence[Table], options: Mapping[str, object], reading: Reading
    ) -> None:
        commands = {made_by(table) for table in self.dataset.tables}
        tables = [*self._languages(), *filter(self._fits, tables)]
        urls = [self._add(table) for table in tables]
        before, state = (
            self._state(self.base.dataset, self.base.table),
            self._state(self.dataset, self._table),
        )
        for each in self.dataset.tables:
            if BASIS not in each.common_props and parts_of(each) and each.url.string not in urls:
                each.common_props[BASIS] = before.record(parts_of(each))
            if any(table.restates_sets for table in tables) and basis_of(each):
                each.common_props[BASIS] = basis_of(each).replace(
                    before.record([SETS]), state.record([SETS])
                )
        self._remove_outdated(set(urls), state)
        for url, table in zip(urls, tables):
            schema.link(self.dataset, url, table.columns)
            if table.mode != "fill":
                parts = [p for p in table.basis if p != SETS or table.component not in _JUDGEMENTS]
                self.dataset[url].common_props[BASIS] = state.record(parts)
        for each in self.dataset.tables:  # the order must not depend on the number of runs
            if made_by(each):
                each.tableSchema.foreignKeys.sort(key=lambda key: key.columnReference)
        gone = commands - set(map(made_by, self.dataset.tables))
        schema.record_provenance(self.dataset, self.command, options, gone)
        if reading.text():
            self.dataset.properties[READING] = reading.text()
        versions = (
            each.tablegroup.asdict(omit_defaults=True) for each in (self.base.dataset, self.dataset)
        )
        description = schema.as_edit(json.loads(read_text(self.base.metadata)), *versions)
        text = json.dumps(description, indent=4, ensure_ascii=False)
        self.files[self.base.metadata.name] = f"{text}\n".encode()

    def restore_judgements(self, tables: Sequence[Table]) -> None:
        """Put the input's cognates back, if the run used them and `base` has others."""
        ours, original = self.dataset.get("CognateTable"), self.source.files
        review = self.dataset.get(REVIEW)
        if ours is None or self.command == "cognates":
            return
        if made_by(ours) != "cognates" and review is None:
            return
        if not any(SETS in table.basis for table in tables) or self.source.cognates is None:
            return
        if State(self.base.table, "").sets == self.source.state.sets:
            return
        if review is not None:
            self._remove(review, "is for extended sets, but this run uses the dataset's own")
        if made_by(ours) != "cognates":
            for table in filter(None, map(self.dataset.get, _JUDGEMENTS)):
                self._remove_our_rows(table)
            return
        for table in list(self.dataset.tables):
            is_ours = table in map(self.dataset.get, _JUDGEMENTS) and made_by(table)
            if is_ours or (
                table.url.string.startswith("authors-cog")
                and table.url.string not in original.dataset
            ):
                self._remove(
                    table, "was detected, but this run uses the dataset's own sets" * bool(is_ours)
                )
        for table in filter(None, map(original.dataset.get, _JUDGEMENTS)):
            if table.url.string not in self.dataset:
                name = original.name_of(original.path_of(table))
                self.dataset.add_component(table.asdict(omit_defaults=True))
                self.files[name] = original.path_of(table).read_bytes()
                self.removed = [each for each in self.removed if each != name]
                self._restored[table.url.string] = original

    def _state(self, dataset: Any, table: Callable[[str], RawTable | None]) -> State:
        """The words are those of `source`, and so are the sets unless a run of ours wrote them."""
        state, known = State(table, ""), self.source.state
        state.words, sets = known.words, dataset.get("CognateTable")
        appended = dataset is self.dataset and sets is not None and sets.url.string in self._parsed
        if sets is None or not (made_by(sets) or appended):
            state.sets = known.sets
        return state

    def _table(self, component_or_url: str) -> RawTable | None:
        """As it is after the changes."""
        table = self.dataset.get(component_or_url)
        if table is None:
            return None
        url = table.url.string
        if url not in self._parsed and url in self.rewritten:
            path = self.base.directory / url
            self._parsed[url] = parse_table(table, schema.OUR_DIALECT, path, self.files[url]).table
        return self._parsed.get(url) or self._restored.get(url, self.base).table(url)

    def _languages(self) -> list[Table]:
        """Our tables and trees refer to a LanguageTable, which CLDF does not require."""
        forms = self.source.table("FormTable")
        if "LanguageTable" in self.dataset or forms is None:
            return []
        rows = [[key] for key in sorted(set(forms.required("languageReference", joint=None)))]
        columns = [Column("ID", term="id")]
        return [
            Table("soundchange-languages.csv", columns, rows, component="LanguageTable", basis=())
        ]

    def _fits(self, table: Table) -> bool:
        """Trees are media, and a column of URLs would blank those that a template makes."""
        media = self.dataset.get(("MediaTable", "id"))
        if table.component not in ("MediaTable", "TreeTable") or not (media and media.valueUrl):
            return True
        if ("MediaTable", "downloadUrl") in self.dataset:
            return True
        self.source.notes.say("The tree is in nodes.csv alone, to leave the MediaTable as it is")
        return False

    def _add(self, table: Table) -> str:
        existing = self.dataset.get(table.component or table.url)
        if existing is not None and table.mode in ("append", "fill"):
            self._edit(existing, table)
            return existing.url.string
        url = existing.url.string if existing is not None else table.url
        header = [column.name for column in table.columns]
        rows = self._with_earlier_sections(existing, table) if table.sections else table.rows
        content = table_bytes(chain([header], rows), schema.OUR_DIALECT)
        if existing is not None and not made_by(existing):
            self._set_aside(existing, table)
        elif existing is not None:
            path = self.base.path_of(existing)
            if not path.is_file() or digest(path.read_bytes()) != digest(content):
                self._alter(existing)
        while existing is None and url in self.dataset:
            url = OUR_PREFIX + url
        schema.declare(self.dataset, table, url, self.command)
        self.files[url] = content
        self.rewritten.append(url)
        self.created += [url] * (existing is None)
        written = self._table(url) if table.mode == "append" else None
        mark = digest(content) if written is None else f"rows:{our_rows_digest(written)}"
        self.dataset[url].common_props[DIGEST] = mark
        return url

    def _with_earlier_sections(self, existing: Any, table: Table) -> list[Sequence[str]]:
        """All sections that still hold, in one order however the runs came, and numbered anew."""
        header, rows = [column.name for column in table.columns], list(table.rows)
        section = itemgetter(*map(header.index, table.sections))
        if existing is not None and made_by(existing) and self.base.path_of(existing).is_file():
            state, remade = self._state(self.base.dataset, self.base.table), set(map(section, rows))
            if not state.changed_since(basis_of(existing)):
                earlier = zip(
                    *map(replace(self._read(existing).table, readers={}).optional, header)
                )
                rows += [row for row in earlier if section(row) not in remade]
        return [(str(at), *row[1:]) for at, row in enumerate(sorted(rows, key=section), 1)]

    def _alter(self, table: Any) -> None:
        """Our part of a table is about to go."""
        name = self.base.name_of(self.base.path_of(table))
        self.altered.append(name)
        if not is_from_killed_run(self.base.directory, name):
            edited = is_edited(self.base, table)
            self.edited += [name] * bool(edited)
            self.unverified += [name] * (edited is None)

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
        self.created.append(kept)
        existing.common_props.pop("dc:conformsTo", None)
        existing.url = Link(kept.removesuffix(".zip"))
        for other in self.dataset.tables:
            for key in other.tableSchema.foreignKeys:
                if key.reference.resource.string == url:
                    key.reference.resource = existing.url
        self.source.notes.say(f"The dataset's own {url} is kept as {kept}")

    def _read(self, table: Any) -> TableFile:
        file = self._restored.get(table.url.string, self.base).read(table.url.string)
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
            mark = str(existing.common_props.get(DIGEST, ""))
            if mark and is_edited(self.base, existing) is False:
                existing.common_props[DIGEST] = (
                    f"rows:{our_rows_digest(file.table)}"
                    if mark.startswith("rows:")
                    else digest(file.content(records))
                )
        else:
            before = our_rows_digest(file.table)
            positions = [self._position(existing, file, column) for column in table.columns]
            ours = {id(row) for row in file.table.rows if row[positions[0]].startswith(OUR_PREFIX)}
            placed = (dict(zip(positions, row)) for row in table.rows)
            added = [[row.get(at, "") for at in range(len(file.header))] for row in placed]
            records = [record for record in records if id(record) not in ours] + added
            after = our_rows_digest(replace(file.table, rows=added))
            if ours and after != before:
                self._alter(existing)
            existing.common_props[DIGEST] = f"rows:{after}"
            for column in existing.tableSchema.columns:  # our rows leave these empty
                if (
                    added
                    and column.required
                    and file.table.position(column.header) not in positions
                ):
                    column.required = False
        if records != unchanged:
            name = file.path.relative_to(
                self._restored.get(existing.url.string, self.base).directory
            )
            self.files[name.as_posix()] = file.content(records)
            if table.mode == "append" and existing is self.dataset.get("CognateTable"):
                content = table_bytes(records, file.dialect)
                now = parse_table(existing, file.dialect, file.path, content)
                self._parsed[existing.url.string] = now.table

    def _position(self, existing: Any, file: TableFile, column: Column) -> int:
        """Where a column stands in the file; it is added to file and schema as needed."""
        columns = existing.tableSchema.columns
        matches = [each for each in columns if column.term and term_of(each) == column.term]
        matches += [each for each in columns if each.header.casefold() == column.name.casefold()]
        if not matches:
            self.dataset.add_columns(existing, column.spec())
        name = matches[0].header if matches else column.name
        at = file.table.position(name)
        if at is None:
            at = len(file.header)
            file.header.append(name)
            for row in file.table.rows:
                row.append("")
        return at

    def _remove_outdated(self, written: set[str], state: State) -> None:
        """Earlier tables of ours that this run has not remade and that no longer hold."""
        unfinished = interrupted(self.base.directory)
        others = [each for each in self.dataset.tables if each.url.string not in written]
        for table in sorted(others, key=lambda each: each.url.string != "nodes.csv"):
            url, is_shared = table.url.string, "dc:conformsTo" in table.common_props
            superseded = made_by(table) == self.command or (made_by(table) and url in unfinished)
            superseded = superseded and not is_shared and url != "nodes.csv"
            outdated = superseded or state.changed_since(basis_of(table))
            if outdated and not is_shared:
                self._remove(table, "of an earlier run no longer fits")
                if url == "nodes.csv":
                    vars(state).pop("tree", None)
        for component, owner in _OWNERS.items():
            table = self.dataset.get(component)
            if table is not None and owner in self.removed and table.url.string not in written:
                self._remove_our_rows(table)

    def _remove(self, table: Any, reason: str) -> None:
        url = table.url.string
        if made_by(table):
            self._alter(table)
        self.dataset.remove_table(table)
        self.removed.append(self.base.name_of(self.base.path_of(table)))
        if reason:
            self.source.notes.say(f"{url} {reason}, and is removed")

    def _remove_our_rows(self, table: Any) -> None:
        ids = self._read(table).table.required("id")
        if made_by(table) and all(key.startswith(OUR_PREFIX) for key in ids):
            self._remove(table, "of an earlier run no longer fits")
        else:
            self._edit(table, Table("", [Column("ID", term="id")], [], mode="append"))
            table.common_props.pop(BASIS, None)
