"""A wordlist in one table, as LingPy and EDICTOR keep it, rewritten as a CLDF dataset."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import pycldf
from csvw.dsv_dialects import Dialect

from ..errors import SoundChangeError
from ..notes import Notes
from ..sounds.segments import is_boundary
from .cldf import TERMS, table_bytes
from .slices import UNMATCHED_MORPHEMES
from .spreadsheet import unguarded
from .text import RawTable, read_delimited

LANGUAGE = ("DOCULECT", "LANGUAGE", "TAXON", "TAXA", "LANGUAGE_ID", "LANGUAGE_NAME")
CONCEPT = ("CONCEPT", "CONCEPTS", "GLOSS", "PARAMETER_ID", "CONCEPT_NAME", "MEANING")
_SEGMENTS = ("TOKENS", "SEGMENTS", "IPATOKENS")
_FORM = ("FORM", "IPA", "COUNTERPART", "WORD", "VALUE")
_COGNATES = ("COGID", "COGNATESET_ID", "COGNACY")
_PARTIAL = ("COGIDS", "PARTIAL_COGNACY")
_OF_LANGUAGE = {
    "Glottocode": "glottocode",
    "Family": "",
    "Latitude": "latitude",
    "Longitude": "longitude",
    "Is_Proto": "",
}
MEANINGFUL = frozenset((*LANGUAGE, *CONCEPT, *_SEGMENTS, *_COGNATES, *_PARTIAL))
"""The names of the columns that hold languages, concepts, segments or cognates."""


def read_wordlist_table(path: Path) -> RawTable:
    return read_delimited(path, required=(LANGUAGE, CONCEPT))


def table_of_lingpy(wordlist: Any) -> RawTable:
    """The cells of a `lingpy.Wordlist`, as its own TSV output would spell them."""

    def text(cell: object) -> str:
        return " ".join(map(str, cell)) if isinstance(cell, list | tuple) else str(cell or "")

    rows = [[str(key), *map(text, wordlist[key])] for key in wordlist]
    return RawTable("the LingPy wordlist", ["ID", *map(str.upper, wordlist.columns)], rows)


def write_as_cldf(table: RawTable, directory: Path, notes: Notes) -> Path:
    """Every column of the table is kept in the FormTable. Returns the metadata file."""
    cells = [[unicodedata.normalize("NFC", cell.strip()) for cell in row] for row in table.rows]
    for row in cells:
        for at, cell in enumerate(row):
            if cell.startswith("'") and unguarded(cell) != cell:
                notes.count("Cells read without the apostrophe that marks them as text", cell)
                row[at] = unguarded(cell)
    table = RawTable(table.name, table.header, cells)
    languages, concepts = table.required(*LANGUAGE), table.required(*CONCEPT)
    if not cells:
        raise SoundChangeError(f"{table.name} holds no forms, only a header.")
    for number, (language, concept) in enumerate(zip(languages, concepts), 1):
        if not (language and concept):
            raise SoundChangeError(
                f"{table.name}: entry {number} ({' '.join(cells[number - 1])[:60].strip()}) has "
                f"no {'concept' if language else 'language'}. Fill it in, or remove the row."
            )
    _note_near_twins("Languages", languages, notes)
    _note_near_twins("Concepts", concepts, notes)
    form_ids = _form_ids(table, notes)
    segments = [" ".join(written.split()) for written in table.optional(*_SEGMENTS)]
    language_ids, concept_ids = _identifiers(languages), _identifiers(concepts)
    spellings = zip(table.optional(*_FORM), segments)
    forms = {
        ("ID", "id"): form_ids,
        ("Language_ID", "languageReference"): [language_ids[name] for name in languages],
        ("Parameter_ID", "parameterReference"): [concept_ids[name] for name in concepts],
        ("Form", "form"): [form or written.replace(" ", "") or "?" for form, written in spellings],
        ("Segments", "segments"): segments,
    }
    used = {table.position(*names) for names in (LANGUAGE, CONCEPT, _SEGMENTS, ["FORM"])}
    if form_ids == table.column("ID"):
        used.add(table.position("ID"))
    taken = {name.upper() for name, _ in forms}
    for at, name in enumerate(table.header):
        values = [row[at] for row in cells]
        if at not in used and (name or any(values)):
            name = re.sub(r"\W", "_", name.upper(), flags=re.ASCII).lstrip("_") or "COLUMN"
            while name in taken:
                name += "_IN_SOURCE"
            taken.add(name)
            forms[name, ""] = values

    language_table, concept_table = _names(language_ids), _names(concept_ids)
    for name, term in _OF_LANGUAGE.items():
        if given := _by_key(languages, table.optional(name)):
            if term in ("latitude", "longitude"):
                given = _coordinates(given, notes)
            language_table[name, term] = [given.get(key, "") for key in language_ids]
    given = _by_key(languages, table.optional("DOCULECT_NAME"))
    language_table["Name", "name"] = [given.get(key, key) for key in language_ids]
    if given := _by_key(concepts, table.optional("CONCEPTICON_ID")):
        linked = [given.get(key, "") for key in concept_ids]
        concept_table["Concepticon_ID", "concepticonReference"] = linked
    components = {
        ("FormTable", "forms.csv"): forms,
        ("LanguageTable", "languages.csv"): language_table,
        ("ParameterTable", "parameters.csv"): concept_table,
    }
    if judgements := _judgements(table, form_ids, segments, notes):
        components["CognateTable", "cognates.csv"] = judgements
    return write_components(directory, components)


def _note_near_twins(kind: str, names: list[str], notes: Notes) -> None:
    first: dict[str, str] = {}
    for name in dict.fromkeys(names):
        key = re.sub(r"[\s.]", "", unicodedata.normalize("NFKC", name)).casefold()
        if first.setdefault(key, name) != name:
            text = f"{kind} kept apart, though their names differ only in case, spaces or dots"
            notes.count(text, f"{first[key]} and {name}")


def _refuse_grouped_digits(name: str, ids: list[str]) -> None:
    """A spreadsheet may write 1203 as 1,203, which would read as the sets 1 and 203."""
    grouped = list(filter(re.compile(r"[1-9]\d{0,2}([,\s]\d{3})+").fullmatch, ids))
    ungrouped = re.compile(r"\d{4}|\d[,\s]+\d{1,2}\b")
    if grouped and not any(map(ungrouped.search, ids)):
        raise SoundChangeError(
            f"{name} has the cognate ID {grouped[0]!r}, which may be one number or several. Save "
            "numbers without a thousands separator, and separate several sets with semicolons."
        )


def _by_key(keys: list[str], cells: list[str]) -> dict[str, str]:
    return {key: cell for key, cell in zip(keys, cells) if cell}


def _coordinates(cells: dict[str, str], notes: Notes) -> dict[str, str]:
    """As CLDF spells numbers."""
    found = {}
    for language, cell in cells.items():
        number = cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").removesuffix("°")
        if re.fullmatch(r"[-+]?\d*\.?\d+", number):
            found[language] = number
        else:
            notes.count("Coordinates left out, as they are no decimal numbers", cell)
    return found


def _form_ids(table: RawTable, notes: Notes) -> list[str]:
    given = table.optional("ID")
    seen: set[str] = set()
    for form_id in filter(None, given):
        if form_id in seen:
            raise SoundChangeError(f"{table.name} has the ID {form_id} twice. Renumber one row.")
        seen.add(form_id)
    if all(given):
        return list(_identifiers(given).values())
    if seen:
        notes.say("Some rows have no ID, so all forms are numbered anew")
    return [str(number) for number in range(1, len(table) + 1)]


def _identifiers(names: Iterable[str]) -> dict[str, str]:
    """A valid CLDF ID for each name. Names that are valid IDs stay as they are."""
    ids = dict.fromkeys(names, "")
    taken = {name for name in ids if re.fullmatch(r"[A-Za-z0-9_-]+", name)}
    valid, repeats = set(taken), dict[str, int]()
    for name in ids:
        if name in valid:
            ids[name] = name
            continue
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = candidate = re.sub(r"[^A-Za-z0-9_-]+", "_", letters).strip("_") or "id"
        while candidate in taken:
            repeats[stem] = repeats.get(stem, 1) + 1
            candidate = f"{stem}-{repeats[stem]}"
        taken.add(candidate)
        ids[name] = candidate
    return ids


def _names(ids: dict[str, str]) -> dict[tuple[str, str], list[str]]:
    return {("ID", "id"): list(ids.values()), ("Name", "name"): list(ids)}


def _judgements(
    table: RawTable, form_ids: list[str], segments: list[str], notes: Notes
) -> dict[tuple[str, str], list[str]]:
    def filled(cells: list[str]) -> int:
        return sum(bool(cell.strip("0 ")) for cell in cells)

    whole, partial = table.optional(*_COGNATES), table.optional(*_PARTIAL)
    alignments = table.optional("ALIGNMENT")
    rows = []
    if filled(partial) > filled(whole):
        for form_id, written, ids, aligned in zip(form_ids, segments, partial, alignments):
            morphemes, parts = _morpheme_ranges(written.split()), re.split(r"\s\+\s", aligned)
            if len(ids.split()) <= 1:  # a single ID stands for the whole form
                rows.append([form_id, ids, "", aligned])
            elif len(ids.split()) == len(morphemes):
                parts = parts if len(parts) == len(morphemes) else [""] * len(morphemes)
                rows += [[form_id, *each] for each in zip(ids.split(), morphemes, parts)]
            else:
                notes.count(UNMATCHED_MORPHEMES, form_id)
    else:
        _refuse_grouped_digits(table.name, whole)
        for form_id, ids, aligned in zip(form_ids, whole, alignments):
            for set_id in re.split(r"\s*[,;]\s*|(?<=\d)\s+(?=\d)", ids):
                rows.append([form_id, re.sub(r"^(-?\d+)\.0$", r"\1", set_id), "", aligned])
    rows = [row for row in rows if row[1] not in ("", "0")]
    names = [
        ("Form_ID", "formReference"),
        ("Cognateset_ID", "cognatesetReference"),
        ("Segment_Slice", "segmentSlice"),
        ("Alignment", "alignment"),
    ]
    ids_column = {("ID", "id"): [str(number) for number in range(1, len(rows) + 1)]}
    return ids_column | dict(zip(names, map(list, zip(*rows)))) if rows else {}


def _morpheme_ranges(tokens: Sequence[str]) -> list[str]:
    edges = [-1, *(at for at, token in enumerate(tokens) if is_boundary(token)), len(tokens)]
    return [f"{left + 2}:{right}" for left, right in pairwise(edges) if right > left + 1]


def write_components(
    directory: Path, components: dict[tuple[str, str], dict[tuple[str, str], list[str]]]
) -> Path:
    dataset = pycldf.Wordlist.in_dir(directory, empty_tables=True)
    dataset.tablegroup.dialect = dialect = Dialect(commentPrefix=None)
    for (component, url), columns in components.items():
        if component == "LanguageTable":  # cldfviz.tree fails without this column
            unknown = [""] * len(columns["ID", "id"])
            columns = dict(columns)
            columns.setdefault(("Glottocode", "glottocode"), unknown)
        specs = [
            {"name": name}
            | ({"propertyUrl": TERMS + term} if term else {})
            | ({"separator": " "} if term in ("segments", "segmentSlice", "alignment") else {})
            for name, term in columns
        ]
        schema = {"columns": specs, "primaryKey": ["ID"]}
        dataset.add_component(
            {"url": url, "dc:conformsTo": TERMS + component, "tableSchema": schema}
        )
        records = [[name for name, _ in columns], *zip(*columns.values())]
        (directory / url).write_bytes(table_bytes(records, dialect))
    return dataset.write_metadata(directory / "cldf-metadata.json")
