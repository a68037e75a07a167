"""A wordlist in one table, rewritten as a CLDF dataset that keeps every cell."""

import base64
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import SoundChangeError
from ...notes import Notes
from ...sounds.transcription import variants
from ..cldf import READING
from ..components import Columns, write_components
from ..reading import Reading
from ..segmentation import Segmenter
from ..text import RawTable, refuse_twin_columns
from . import judged
from .grids import Sheet
from .identifiers import identifiers
from .roles import DATES, LANGUAGE_FACTS, NAMES, columns_named, find_roles, require_chosen
from .wide import lengthened
from .words import SheetWords, words_in


def write_as_cldf(
    sheet: Sheet, chosen: Mapping[str, str], segmenter: Segmenter, directory: Path
) -> tuple[Path, dict[str, str]]:
    """Returns the metadata file, and the column that played each role."""
    table, notes, said = sheet.table, segmenter.notes, dict[str, str]()
    if not len(table) and find_roles(table.header, chosen):
        raise SoundChangeError(f"{table.name} holds no forms, only a header.")
    require_chosen(table.name, table.header, chosen)
    roles = find_roles(table.header, chosen)
    if "concept" not in roles and {"language", "cognates"} <= roles.keys():
        roles["concept"] = roles["cognates"]  # a list of sets without meanings
    if not {"language", "concept"} <= roles.keys():
        table, said = lengthened(table, chosen, notes)
        chosen = {role: name for role, name in chosen.items() if not name}
        roles = find_roles(table.header, chosen)
    refuse_twin_columns(table.name, table.header)
    table = _entries(table, roles, notes)
    words = words_in(table, roles, chosen, segmenter)
    column, judgements = judged.judged_rows(table, words, roles, "cognates" in chosen, notes)
    roles = {role: at for role, at in (roles | {"cognates": column}).items() if at is not None}

    lects, meanings = (
        [" ".join(row[roles[role]].split()) for row in table.rows]
        for role in ("language", "concept")
    )
    names = [
        _unified("Languages", lects, meanings, notes),
        _unified("Concepts", meanings, lects, notes),
    ]
    language_ids, concept_ids = map(identifiers, names)
    forms: Columns = {
        ("ID", "id"): words.ids,
        ("Language_ID", "languageReference"): [language_ids[names[0][row]] for row in words.row],
        ("Parameter_ID", "parameterReference"): [concept_ids[names[1][row]] for row in words.row],
        ("Form", "form"): _spellings(table, words, roles),
        ("Segments", "segments"): words.segments,
    }
    carried = _carry(table, words, roles, names, forms)
    components = {
        ("FormTable", "forms.csv"): forms,
        ("LanguageTable", "languages.csv"): _languages(table, names[0], language_ids, notes),
        ("ParameterTable", "parameters.csv"): _concepts(table, names[1], concept_ids, notes),
        **_tree(sheet.tree),
    }
    if judgements:
        cells: Columns = {("ID", "id"): [str(n) for n in range(1, len(judgements) + 1)]}
        cells |= dict(zip(judged.COLUMNS, zip(*judgements)))
        if not any(cells["Doubt", ""]):
            del cells["Doubt", ""]
        components["CognateTable", "cognates.csv"] = cells
    columns = {"loan": carried.get(roles.get("loan", -1), "")}
    columns |= {} if judgements or "cognates" not in chosen else {"cognates": ""}
    reading = {READING: Reading(columns, segmented=True).text()}
    titles = {role: table.header[at] or f"column {at + 1}" for role, at in roles.items()}
    return write_components(directory, components, reading), said or titles


def _entries(table: RawTable, roles: Mapping[str, int], notes: Notes) -> RawTable:
    """Without the rows that hold no word of any language, such as headings and notes."""
    language, concept = roles["language"], roles["concept"]
    content = {roles[role] for role in ("form", "segments", "cognates") if role in roles}
    content |= set(columns_named(table.header, NAMES["form"]))
    content -= {language, concept}
    spoken = {row[language] for row in table.rows if any(row[at] for at in content)}
    kept = []
    for number, row in enumerate(table.rows):
        text = " ".join(filter(None, row))[:60]
        if row[language] and row[concept] and (row[language] in spoken or not spoken):
            kept.append(number)
        elif sum(map(bool, row)) > 1 and any(
            row[at]
            for at in content
            if row[language] or row[concept] or at != roles.get("cognates")
        ):
            raise SoundChangeError(
                f"{table.name}: entry {number + 1} ({text}) has no "
                f"{'concept' if row[language] else 'language'}. Fill it in, or remove the row."
            )
        else:
            notes.count("Rows left out, as they hold no word of a language", text)
    if not kept:
        raise SoundChangeError(f"{table.name} holds no forms, only a header.")
    return table.take(kept)


def _spellings(table: RawTable, words: SheetWords, roles: Mapping[str, int]) -> list[str]:
    at = table.position("FORM")
    at = roles.get("form") if at is None else at
    spellings = []
    for row, variant, count, segments in zip(
        words.row, words.variant, words.variants, words.segments
    ):
        cell = "" if at is None else table.rows[row][at]
        if count > 1:
            listed = variants(cell, segmented=False)
            cell = listed[variant] if len(listed) == count else "" if variant else cell
        spellings.append(cell or segments.replace(" ", "") or "?")
    return [
        f"*{spelling}" if text.startswith("*") and not spelling.startswith("*") else spelling
        for spelling, text in zip(spellings, words.texts)
    ]


def _carry(
    table: RawTable,
    words: SheetWords,
    roles: Mapping[str, int],
    named: list[list[str]],
    forms: Columns,
) -> dict[int, str]:
    """Add to `forms` each column whose cells it does not have yet. Returns their new names."""
    taken, names = {name.upper() for name, _ in forms}, {}
    repeated = {
        table.position("ID"): forms["ID", "id"],
        table.position("FORM"): forms["Form", "form"],
        roles.get("segments"): words.segments,
        roles["concept"]: [named[1][row] for row in words.row],
        roles["language"]: forms["Language_ID", "languageReference"]
        if columns_named(table.header, LANGUAGE_FACTS["Name"])
        else [named[0][row] for row in words.row],
    }
    repeated.pop(roles.get("cognates", -1), None)
    for at, title in enumerate(table.header):
        cells = [table.rows[row][at] for row in words.row]
        if not (title or any(cells)):
            continue
        if at in repeated and all(not a or a == b for a, b in zip(cells, repeated[at])):
            continue
        name = re.sub(r"\W", "_", title.upper()).lstrip("_") or "COLUMN"
        while name in taken:
            name += "_IN_SOURCE"
        taken.add(name)
        forms[name, ""], names[at] = cells, name
    return names


def _unified(kind: str, names: list[str], others: list[str], notes: Notes) -> list[str]:
    """Names that differ only in case, spaces or dots are one, unless each has words of its own for
    the same `others`."""
    filled: dict[str, set[str]] = defaultdict(set)
    for name, other in zip(names, others):
        filled[name].add(other)
    usual: dict[str, str] = {}
    meant = {name: name for name in filled}
    for name in sorted(filled, key=lambda name: (-len(filled[name]), name)):
        key = re.sub(r"[\s.]", "", unicodedata.normalize("NFKC", name)).casefold()
        if (twin := usual.setdefault(key, name)) == name:
            continue
        if len(filled[name] & filled[twin]) <= 0.1 * len(filled[twin]):
            meant[name] = twin
            notes.count(f"{kind} typed in two ways, read as one", f"{twin} and {name}")
        else:
            text = f"{kind} kept apart, though their names differ only in case, spaces or dots"
            notes.count(text, f"{twin} and {name}")
    return list(map(meant.__getitem__, names))


def _facts(table: RawTable, keys: list[str], titles: Sequence[str], notes: Notes) -> dict[str, str]:
    """What a column says about each language or concept; where its rows differ, most do."""
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    for at in columns_named(table.header, titles)[:1]:
        for key, row in zip(keys, table.rows):
            if row[at]:
                cells[key][row[at]] += 1
        for key in (key for key, own in cells.items() if len(own) > 1):
            notes.count(f"Several values of {table.header[at]}, of which the commonest counts", key)
    return {key: max(sorted(own), key=own.__getitem__) for key, own in cells.items()}


def _languages(table: RawTable, names: list[str], ids: dict[str, str], notes: Notes) -> Columns:
    columns: Columns = {("ID", "id"): list(ids.values()), ("Name", "name"): list(ids)}
    for name, titles in (LANGUAGE_FACTS | DATES).items():
        told = Notes() if name in DATES else notes  # fieldworkers date each word
        given, term = _facts(table, names, titles, told), name.lower()
        if term in ("latitude", "longitude"):
            given = _coordinates(given, notes)
        if given:
            cells = [given.get(key, key if name == "Name" else "") for key in ids]
            columns[name, "" if name in ("Family", "Is_Proto", *DATES) else term] = cells
    return columns


def _concepts(table: RawTable, names: list[str], ids: dict[str, str], notes: Notes) -> Columns:
    columns: Columns = {("ID", "id"): list(ids.values()), ("Name", "name"): list(ids)}
    if given := _facts(table, names, ("CONCEPTICONID", "CONCEPTICON"), notes):
        columns["Concepticon_ID", "concepticonReference"] = [given.get(key, "") for key in ids]
    return columns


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


def _tree(newick: str) -> dict[tuple[str, str], Columns]:
    url = "data:text/x-nh;base64," + base64.b64encode(newick.strip().encode()).decode()
    media: Columns = {
        ("ID", "id"): ["tree"],
        ("Media_Type", "mediaType"): ["text/x-nh"],
        ("Download_URL", "downloadUrl"): [url],
    }
    trees: Columns = {
        ("ID", "id"): ["tree"],
        ("Name", "name"): ["1"],
        ("Media_ID", "mediaReference"): ["tree"],
    }
    return {("MediaTable", "media.csv"): media, ("TreeTable", "trees.csv"): trees} if newick else {}
