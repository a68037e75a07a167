"""A simulated history as a CLDF wordlist, with the truth in tables and files of its own."""

from pathlib import Path

from csvw.dsv_dialects import Dialect

from ..simulation.scenario import Scenario
from ..simulation.truth import lect_id
from .cldf import load_metadata, table_bytes
from .components import write_components
from .newick_text import to_newick
from .tables import Column, Table

_LECTS = (
    Column("ID", "Starts with L for a living language, and with D for a dead one", "id"),
    Column("Parent_ID", references="lects.csv"),
    Column("Born", "Years from the start", datatype="integer"),
    Column("Ended", datatype="integer"),
)
_HISTORIES = (
    Column("ID", term="id"),
    Column("Form_ID", term="formReference"),
    Column("Etymon", "The true cognate set"),
    Column("Event", "coined or borrowed; a word's events are in order of time"),
    Column("Year", datatype="integer"),
    Column("Lect_ID", "Where the word was coined, or who borrowed it", references="lects.csv"),
    Column("Donor_ID", references="lects.csv"),
)
_CONTACTS = ["Source", "Target", "Kind", "Words"]


def write_wordlist(scenario: Scenario, directory: Path) -> Path:
    """The wordlist, and contacts.tsv and tree.nwk for scoring. Returns the metadata file."""
    wordlist, sets, tree = scenario.wordlist, scenario.sets, scenario.tree
    form_ids, languages = list(wordlist.form_ids), wordlist.languages
    judged = [form_ids[form] for form in sets.form.tolist()]
    forms = {
        ("ID", "id"): form_ids,
        ("Language_ID", "languageReference"): [languages[n].id for n in wordlist.language],
        ("Parameter_ID", "parameterReference"): [wordlist.concepts[n].id for n in wordlist.concept],
        ("Form", "form"): [w.replace(" ", "") or n for w, n in zip(wordlist.segments, form_ids)],
        ("Segments", "segments"): list(wordlist.segments),
    }
    components = {
        ("LanguageTable", "languages.csv"): {
            (name, "" if name == "Family" else name.lower()): [
                str(getattr(each, name.lower())) for each in languages
            ]
            for name in ("ID", "Name", "Family", "Latitude", "Longitude")
        },
        ("ParameterTable", "parameters.csv"): {
            ("ID", "id"): [each.id for each in wordlist.concepts],
            ("Name", "name"): [each.name for each in wordlist.concepts],
        },
        ("FormTable", "forms.csv"): forms,
        ("CognateTable", "cognates.csv"): {
            ("ID", "id"): judged,
            ("Form_ID", "formReference"): judged,
            ("Cognateset_ID", "cognatesetReference"): [sets.ids[n] for n in sets.set_index],
        },
        ("MediaTable", "media.csv"): {
            ("ID", "id"): ["true-tree"],
            ("Media_Type", "mediaType"): ["text/x-nh"],
            ("Download_URL", "downloadUrl"): ["tree.nwk"],
        },
    }
    metadata = write_components(directory, components)
    families = ",".join(to_newick(tree, root).rstrip(";") for root in tree.roots)
    (directory / "tree.nwk").write_text(f"({families});\n", "utf-8")
    dataset, tabs = load_metadata(metadata), Dialect(delimiter="\t")
    dataset.add_table("contacts.tsv", *_CONTACTS, primaryKey=_CONTACTS[:2]).dialect = tabs
    rows = [
        (tree.ids[c.source], tree.ids[c.target], c.kind, str(c.words)) for c in scenario.contacts
    ]
    (directory / "contacts.tsv").write_bytes(table_bytes([_CONTACTS, *rows], tabs))
    return dataset.write_metadata(metadata)


def history_tables(scenario: Scenario) -> list[Table]:
    geography, etymologies = scenario.geography, scenario.etymologies
    names = [*(lect_id(geography, lect) for lect in range(len(geography.lects))), ""]
    lects = [
        (name, names[lect.parent], f"{lect.birth:.0f}", f"{lect.end:.0f}")
        for name, lect in zip(names, geography.lects)
    ]
    events = []
    for form_id, last in zip(scenario.wordlist.form_ids, scenario.stage.tolist()):
        etymon = etymologies.stages[last].etymon
        for number, index in enumerate([etymon, *reversed(etymologies.loans(last))]):
            stage = etymologies.stages[index]
            event, donor = ("borrowed", names[stage.donor]) if number else ("coined", "")
            cells = f"s{etymon}", event, f"{stage.time:.0f}", names[stage.lect], donor
            events.append((f"{form_id}-{number + 1}", form_id, *cells))
    return [
        Table("lects.csv", _LECTS, lects, "Every language that ever lived"),
        Table("histories.csv", _HISTORIES, events, "The true history of each word"),
    ]
