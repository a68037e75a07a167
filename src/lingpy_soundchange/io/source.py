"""A dataset opened for reading, whatever form it came in."""

import tempfile
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pycldf

from ..data import Alignments, CognateSets, Wordlist
from ..errors import SoundChangeError
from ..notes import Notes
from ..sounds import Resolver
from . import catalogs, lingpy_table
from .alignment_text import read_alignments
from .cldf import CldfFiles
from .forms import read_wordlist
from .judgements import read_judgements
from .locate import locate
from .text import RawTable


class Source:
    """Tables are read when first needed. `notes` gathers what was left out or reinterpreted."""

    def __init__(
        self, origin: Path | RawTable, name: str, resolver: Resolver | None, use_config: bool
    ) -> None:
        self.name, self.use_config, self.notes = name, use_config, Notes()
        self.is_cldf = isinstance(origin, Path)
        if isinstance(origin, RawTable):
            self._scratch = tempfile.TemporaryDirectory(prefix="soundchange-")
            origin = lingpy_table.write_as_cldf(origin, Path(self._scratch.name), self.notes)
        self.files = CldfFiles(origin)
        self._resolver = resolver
        self._tables: dict[str, RawTable | None] = {}

    def table(self, component_or_url: str) -> RawTable | None:
        if component_or_url not in self._tables:
            file = self.files.read(component_or_url)
            self._tables[component_or_url] = file.table if file else None
        return self._tables[component_or_url]

    @property
    def forms(self) -> RawTable:
        table = self.table("FormTable")
        if table is None:
            raise SoundChangeError(f"{self.name} has no FormTable, so it is not a wordlist.")
        return table

    @cached_property
    def wordlist(self) -> Wordlist:
        forms, segments = self.forms, self.files.dataset.get(("FormTable", "segments"))
        return read_wordlist(
            forms,
            self.table("LanguageTable"),
            self.table("ParameterTable"),
            self.table("BorrowingTable"),
            (segments and segments.separator) or " ",
            self._resolver,
            self.notes,
        )

    @cached_property
    def cognates(self) -> CognateSets | None:
        """The dataset's own judgements, those of loans and proto-languages included."""
        lists_sets = "CognatesetTable" in self.files.dataset
        table = self.table("CognateTable")
        return read_judgements(self.wordlist, self.forms, table, lists_sets, self.notes)

    @cached_property
    def expert_alignments(self) -> Alignments | None:
        """Parallel to `cognates`."""
        table = self.table("CognateTable")
        cells = table.optional("alignment") if table else []
        if self.cognates is None or not any(cells):
            return None
        return read_alignments(self.wordlist, self.cognates, cells, self._resolver, self.notes)

    def require_segments(self) -> None:
        if not len(self.wordlist.sounds.values):
            raise SoundChangeError(
                f"No form of {self.name} has segments. Add a Segments (TOKENS) column with the "
                "sounds separated by spaces; in Lexibank, an orthography profile does that."
            )


def open_source(
    dataset: Any, clts: str | PathLike[str] | None = None, *, use_config: bool = True
) -> Source:
    """Open a path or ID as the commands take it, a `pycldf.Dataset` or a `lingpy.Wordlist`.

    With `use_config`, catalogs that are not named come from cldfbench's configuration.
    """
    if isinstance(dataset, Source):
        return dataset
    clts = clts or (catalogs.configured("clts") if use_config else None)
    resolver = catalogs.clts_resolver(Path(clts)) if clts else None
    if isinstance(dataset, pycldf.Dataset):
        metadata = Path(dataset.directory) / dataset.filename
        dataset = metadata if metadata.exists() else metadata.parent / str(dataset.tables[0].url)
    if isinstance(dataset, str | PathLike):
        path = locate(fspath(dataset))
        if path.suffix.lower() != ".json":
            return Source(lingpy_table.read_wordlist_table(path), path.name, resolver, use_config)
        folder = path.parent.resolve()
        name = folder.parent.name if folder.name == "cldf" else folder.name
        return Source(path, name, resolver, use_config)
    if not hasattr(dataset, "iter_rows"):
        raise SoundChangeError(
            f"Cannot read a {type(dataset).__name__}. Pass a path, a pycldf Dataset or a "
            "LingPy Wordlist."
        )
    table = lingpy_table.table_of_lingpy(dataset)
    return Source(table, table.name, resolver, use_config)
