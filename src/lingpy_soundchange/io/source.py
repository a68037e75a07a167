"""A dataset opened for reading, whatever form it came in."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Unpack

import pycldf

from ..data import Alignments, CognateSets, Language, Wordlist
from ..data.tree import Clade
from ..errors import SoundChangeError, SpellingError, file_errors
from ..notes import Notes
from ..sounds import Resolver
from . import catalogs, judgements, metadata_free, trees
from .alignment_text import read_alignments
from .basis import CHANGES, State, basis_of, is_edited
from .cldf import READING, CldfFiles, made_by
from .forms import Forms, from_an_export, read_forms, segment_joint
from .locate import locate
from .reading import Reading, ReadingOptions
from .segmentation import Segmenter
from .selection import select
from .sheets.conversion import write_as_cldf
from .sheets.grids import Sheet, read_sheet, sheet_of_lingpy
from .sheets.roles import chosen_column, require_chosen
from .tables import REVIEW
from .text import RawTable
from .transaction import interrupted

_TERMS = {
    "language": "languageReference",
    "concept": "parameterReference",
    "form": "form",
    "segments": "segments",
    "cognates": "cognatesetReference",
    "loan": "Loan",
}


class Source:
    """Tables are read when first needed. `notes` gathers what was left out or reinterpreted."""

    def __init__(
        self,
        origin: Path | Sheet | dict[str, Path],
        name: str,
        asked: Reading,
        notes: Notes,
        resolver: Resolver | None = None,
        use_config: bool = False,
    ) -> None:
        """`origin` is a metadata file, a table, or CLDF tables without metadata."""
        self.name, self.use_config, self.notes, self.resolver = name, use_config, notes, resolver
        self.is_cldf = isinstance(origin, Path)
        self.segmenter = Segmenter(asked.profile, notes)
        self.inputs: list[Path] = []  # the user's files beside the dataset's own
        self.earlier: Source | None = None  # a result for this input, which the run adds to
        self._extended: RawTable | None = None  # its judgements, if they extend the dataset's
        self.clade_file: Path | None = None  # a tree in which --only may name a node
        self._roles: dict[str, str] = {}
        if not isinstance(origin, Path):
            origin, asked = self._converted(origin, asked)
        self.files = CldfFiles(origin)
        self.reading = asked.over(Reading.from_text(self.files.dataset.properties.get(READING, "")))
        self.segmenter.profile = self.reading.profile

    def _converted(self, origin: Sheet | dict[str, Path], asked: Reading) -> tuple[Path, Reading]:
        remedy = "Make room there, or name another in TMPDIR."
        with file_errors("Cannot write to the folder for temporary files", remedy):
            self._scratch = tempfile.TemporaryDirectory(prefix="soundchange-")
            folder = Path(self._scratch.name)
            if isinstance(origin, dict):
                return metadata_free.write_described(origin, folder), asked
            metadata, self._roles = write_as_cldf(origin, asked.columns, self.segmenter, folder)
        return metadata, Reading(only=asked.only)

    def table(self, component_or_url: str) -> RawTable | None:
        """With the user's choice of columns."""
        if component_or_url == "FormTable":
            return self._all_forms
        if component_or_url == "CognateTable" and self._extended is not None:
            return self._extended
        if component_or_url == "CognateTable" and "cognates" in self.reading.columns:
            described = self.files.dataset.get("CognateTable")
            if described is None or not made_by(described):
                return None
        return self.files.table(component_or_url)

    def take_extended_judgements(self) -> None:
        """Those that `cognates --extend` has left in the output folder stand for the dataset's."""
        if self._extended is None and self.earlier and self.earlier.current(REVIEW) is not None:
            self._extended = self.earlier.table("CognateTable")
            for cached in ("cognates", "expert_alignments", "state"):
                vars(self).pop(cached, None)
            self.notes.say("The extended cognate judgements in the output folder are used")

    @cached_property
    def _all_forms(self) -> RawTable:
        file, chosen = self.files.cached("FormTable"), self.reading.columns
        if file is None:
            raise SoundChangeError(f"{self.name} has no FormTable, so it is not a wordlist.")
        for comment in (each for each in file.comments if len(each) == len(file.header)):
            self.notes.count("Rows left out, as the metadata makes # start a comment", comment[0])
        require_chosen(file.table.name, file.header, chosen)
        positions = dict(file.table.positions)
        if chosen.get("form") and "segments" not in chosen:
            positions["segments"] = -1
        for role, title in chosen.items():
            at = chosen_column(file.header, title) if title else None
            positions[_TERMS[role]] = -1 if at is None else at
        if "cognates" in chosen:
            positions["Partial_Cognacy"] = -1
        return replace(file.table, positions=positions)

    @cached_property
    def _read(self) -> Forms:
        known = self.files, self.reading, self._chosen, self.segmenter, self.resolver
        return read_forms(self._all_forms, *known)

    def _chosen(self, languages: list[Language]) -> list[Language]:
        if not self.reading.only:
            return languages
        kept = select(languages, self.reading.only, self.table("LanguageTable"), self._trees())
        named = ", ".join(self.reading.only[:4]) + "…" * (len(self.reading.only) > 4)
        self.notes.say(f"Only {named}: {len(kept):,} of {len(languages):,} languages")
        return kept

    def _trees(self) -> Iterator[list[Clade]]:
        if self.clade_file:
            yield trees.from_file(self.clade_file)
        yield trees.from_earlier_run(self.files)[0]
        yield trees.from_tree_table(self.files, Notes())

    @property
    def wordlist(self) -> Wordlist:
        return self._read.wordlist

    @cached_property
    def form_rows(self) -> list[int]:
        """Per form of the wordlist: its row in the FormTable."""
        return list(self._read.rows.tolist())

    @cached_property
    def forms(self) -> RawTable:
        """The FormTable, parallel to the wordlist."""
        return self._all_forms.take(self.form_rows)

    @cached_property
    def cognates(self) -> CognateSets | None:
        """The dataset's own judgements, those of loans and proto-languages included."""
        described, table = self.files.dataset.get("CognateTable"), self.table("CognateTable")
        if described is not None and described.url.string in self.stale:
            return None
        if table:
            by_morpheme = segment_joint(self.files, self._all_forms) != " "
            rows = judgements.in_table(table, self._read, by_morpheme, self.notes)
        else:
            rows = judgements.in_forms(self.forms, self.wordlist, self.notes)
        if self.is_cldf and rows.set_ids:
            self._roles["cognates"] = rows.column
        lists_sets = "CognatesetTable" in self.files.dataset and table is not None
        return judgements.read_judgements(
            rows, self.wordlist, lambda: self.forms.optional("form"), lists_sets, self.notes
        )

    @cached_property
    def expert_alignments(self) -> Alignments | None:
        """Parallel to `cognates`."""
        table = self.table("CognateTable")
        cells = table.optional("alignment") if table else []
        if self.cognates is None or not any(cells):
            return None
        guessed = from_an_export(self.forms, self.wordlist.language)
        return read_alignments(
            self.wordlist, self.cognates, cells, guessed, self.resolver, self.notes
        )

    @cached_property
    def state(self) -> State:
        return State(self.table, replace(self.reading, only=()).text())

    @cached_property
    def stale(self) -> dict[str, str]:
        """By their file, why tables of ours no longer hold. Corrected cognates are the user's."""
        found, unfinished = {}, interrupted(self.files.directory)
        for table in self.files.dataset.tables:
            url, is_sets = table.url.string, table is self.files.dataset.get("CognateTable")
            if made_by(table) and url in unfinished and "dc:conformsTo" not in table.common_props:
                found[url] = "a run was interrupted while it replaced them"
            elif (changed := self.state.changed_since(basis_of(table))) and not (
                is_sets and is_edited(self.files, table)
            ):
                found[url] = f"{' and '.join(CHANGES[part] for part in changed)} changed since"
        return found

    def current(self, url: str) -> RawTable | None:
        """A table that we wrote and that still holds."""
        described = self.files.dataset.get(url)
        ours = described is not None and made_by(described)
        return self.table(url) if ours and url not in self.stale else None

    def require_current(self, url: str) -> None:
        if url in self.stale:
            command = made_by(self.files.dataset[url])
            raise SoundChangeError(
                f"{url} is stale, as {self.stale[url]}. Run soundchange.{command}."
            )

    def note_stale(self) -> None:
        for reason in dict.fromkeys(self.stale.values()):
            urls = ", ".join(url for url in self.stale if self.stale[url] == reason)
            self.notes.say(f"Stale tables, not used, as {reason}: {urls}")

    def roles(self) -> dict[str, str]:
        """The column that played each role."""
        own = {role: self._all_forms.title(term) for role, term in _TERMS.items()}
        roles = own | self._roles if self.is_cldf or not self._roles else self._roles
        return {role: roles[role] for role in _TERMS if roles.get(role)}

    def input_files(self) -> list[Path]:
        own = [self.files.metadata, *self.files.data_files().values()] if self.is_cldf else []
        return [*self.inputs, *own]

    def require_segments(self) -> None:
        spoken = set(self.wordlist.language[self.wordlist.sounds.lengths > 0].tolist())
        if len(spoken) > bool(self.segmenter.spelled):
            return
        if self.segmenter.spelled:
            raise SpellingError(
                f"The forms of {self.name} are in a spelling, not IPA (e.g. "
                f"{self.segmenter.example}), so at most one language has segments. Give an "
                "orthography profile with --profile.",
                self.segmenter.spelled,
            )
        raise SoundChangeError(
            f"No form of {self.name} has segments. Name the column with the IPA by --column "
            "form=NAME, or give an orthography profile with --profile."
        )


def open_source(
    dataset: Any,
    *,
    use_config: bool = True,
    tree: str | PathLike[str] | None = None,
    ancestors: Iterable[str] = (),
    **options: Unpack[ReadingOptions],
) -> Source:
    """Open a path or ID as the commands take it, a `pycldf.Dataset` or a `lingpy.Wordlist`.

    With `use_config`, catalogs that are not named come from cldfbench's configuration. `only` may
    name a node of `tree`, and does not drop the `ancestors`.
    """
    asked = Reading.of(options)
    if isinstance(dataset, Source):
        if asked.text():
            raise SoundChangeError("The dataset is open already. Give these options to sc.read.")
        source = dataset
    else:
        asked = replace(asked, only=asked.only and (*asked.only, *ancestors))
        clts = options.get("clts") or (catalogs.configured("clts") if use_config else None)
        resolver, notes = catalogs.clts_resolver(Path(clts)) if clts else None, Notes()
        origin, name, inputs = _origin(dataset, options.get("sheet"), asked, notes)
        source = Source(origin, name, asked, notes, resolver, use_config)
        source.inputs += [*inputs, *map(Path, filter(None, [options.get("profile")]))]
        source.note_stale()
    if tree is not None and tree != trees.INFER:
        source.clade_file = Path(tree)
        source.inputs.append(Path(tree))
    return source


def _origin(
    dataset: Any, sheet: str | None, asked: Reading, notes: Notes
) -> tuple[Path | Sheet | dict[str, Path], str, list[Path]]:
    if isinstance(dataset, pycldf.Dataset):
        metadata = Path(dataset.directory) / dataset.filename
        dataset = metadata if metadata.exists() else metadata.parent / str(dataset.tables[0].url)
    if isinstance(dataset, str | PathLike):
        path = locate(fspath(dataset))
        folder = path.parent.resolve()
        name = folder.parent.name if folder.name == "cldf" else folder.name
        if path.suffix.lower() == ".json":
            return path, name, []
        if tables := metadata_free.tables_of(path):
            return tables, name, list(tables.values())
        return read_sheet(path, sheet, asked.columns, notes), path.name, [path]
    if not hasattr(dataset, "iter_rows"):
        raise SoundChangeError(
            f"Cannot read a {type(dataset).__name__}. Pass a path, a pycldf Dataset or a "
            "LingPy Wordlist."
        )
    found = sheet_of_lingpy(dataset)
    return found, found.table.name, []
