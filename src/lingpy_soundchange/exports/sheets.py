"""The tables of a result as people read them: with a name or a gloss beside each ID."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..findings.correspondences import daughters
from ..findings.result import Findings
from ..io.cldf import made_by
from ..io.stored import our_rows
from ..io.tables import OUR_PREFIX
from ..io.text import RawTable
from .workbook import Worksheet

_NUMBERS = ("integer", "decimal", "float")
_OF_ONE_NODE = ("protoforms.csv", "phonemes.csv", "patterns.csv", "questions.csv")
_FIRST = ("protoforms.csv", "phonemes.csv", "patterns.csv", "soundlaws.csv", "irregular.csv")
_NOT_FOR_PEOPLE = ("MediaTable", "TreeTable", "FormTable", "LanguageTable", "ParameterTable")
Names = dict[str, Sequence[str]]  # by ID, the cells that go beside it


def result_sheets(findings: Findings, nodes: Collection[int]) -> Iterator[Worksheet]:
    """With `nodes`, only their forms and sounds, and what lies below them."""
    yield from _correspondence_sheets(findings, nodes)
    source, dataset = findings.found.source, findings.found.source.files.dataset
    below = _Glossary(findings, nodes)
    at_nodes = _Glossary(findings, nodes, exactly=True) if nodes else below
    skipped = [dataset.get(component) for component in _NOT_FOR_PEOPLE]
    order = {url: at - len(_FIRST) for at, url in enumerate(_FIRST)}
    for described in sorted(dataset.tables, key=lambda each: order.get(each.url.string, 0)):
        url = described.url.string
        if described is dataset.get("BorrowingTable"):
            table = source.table(url) if findings.loans else None
            if table is not None:
                ids = table.optional("id")
                table = table.take([n for n, key in enumerate(ids) if key.startswith(OUR_PREFIX)])
        else:
            is_shown = made_by(described) and not any(described is each for each in skipped)
            table = source.current(url) if is_shown else None
        if table is not None:
            yield (at_nodes if url in _OF_ONE_NODE else below).sheet(url, described, table)


def _correspondence_sheets(findings: Findings, nodes: Collection[int]) -> Iterator[Worksheet]:
    tree = findings.found.tree
    for top, rows in sorted(findings.correspondences(findings.tops(nodes)).items()):
        assert tree
        leaves = daughters(rows)
        header = ["Pattern", "Sound", "Context", "Count", *(tree.names[at] for at in leaves)]
        lines = [
            [row.pattern, f"*{row.phoneme}", row.context, str(row.tokens)]
            + [_reflex_text(row.reflexes.get(leaf, ())) for leaf in leaves]
            + [", ".join(dict.fromkeys(map(findings.gloss, row.examples)))]
            for row in rows
        ]
        yield Worksheet(f"reflexes of {tree.names[top]}", [*header, "Examples"], lines, {3})


def _reflex_text(reflexes: Sequence[tuple[str, str]]) -> str:
    return ", ".join(f"{sound} / {context}" if context else sound for sound, context in reflexes)


class _Glossary:
    """Knows the IDs that are in scope. A row about any other is left out."""

    def __init__(self, findings: Findings, nodes: Collection[int], exactly: bool = False) -> None:
        found, source = findings.found, findings.found.source
        tree, wordlist = found.tree, source.wordlist
        inside, languages = range(len(tree) if tree else 0), range(len(wordlist.languages))
        kept, spoken = set(inside), set(languages)
        if tree and nodes:
            kept = {node for top in nodes for node in range(top, tree.end[top])}
            spoken = {int(tree.language[node]) for node in kept}
        names = [each.name or each.id for each in wordlist.languages]
        spellings = source.forms.optional("form", "value")
        words = zip(wordlist.form_ids, wordlist.language.tolist(), wordlist.concept.tolist())
        self.every_form: Names = {
            key: (names[language], wordlist.concepts[concept].name, spelling)
            for (key, language, concept), spelling in zip(words, spellings)
        }
        self.forms = {
            key: self.every_form[key]
            for key, language in zip(wordlist.form_ids, wordlist.language.tolist())
            if language in spoken
        }
        self.languages: Names = {wordlist.languages[at].id: [names[at]] for at in spoken if at >= 0}
        self.every_node: Names = {tree.ids[at]: [tree.names[at]] for at in inside if tree}
        shown = nodes if exactly else kept
        self.nodes: Names = {tree.ids[at]: [tree.names[at]] for at in shown if tree}
        self.sets: Names = {key: [findings.gloss(at)] for at, key in enumerate(found.sets.ids)}
        self.laws: Names = {law.id: [str(law)] for law in findings.laws}
        links = our_rows(source, "flow.csv", "ID")
        titles = {each.id: each.title(tree) for each in findings.contacts if tree}
        self.contacts: Names = {key: [titles.get(key, "")] for (key,) in links}

    def _beside(self, url: str, column: str) -> tuple[Sequence[str], Names, bool]:
        """The headings and cells that follow a column, and whether it decides if a row stays."""
        word = "Language", "Concept", "Word"
        known: dict[str, tuple[Sequence[str], Names, bool]] = {
            "Node_ID": (["Node"], self.nodes, True),
            "Parent_ID": (["Parent"], self.every_node, False),
            "Source_ID": (["Source"], self.every_node, False),
            "Target_ID": (["Target"], self.nodes, True),
            "Language_ID": (["Language"], self.languages, url != "nodes.csv"),
            "Language_A_ID": (["Language_A"], self.languages, True),
            "Language_B_ID": (["Language_B"], self.languages, True),
            "Cognateset_ID": (["Gloss"], self.sets, True),
            "Form_ID": (word, self.forms, True),
            "Form_IDs": (word, self.every_form, False),
            "Target_Form_ID": (word, self.forms, True),
            "Source_Form_ID": ([f"Source_{each}" for each in word], self.every_form, False),
            "Law_ID": (["Law"], self.laws, False),
            "Flow_ID": (["Contact"], self.contacts, False),
        }
        if (url, column) == ("nodes.csv", "ID"):
            return (), dict.fromkeys(self.nodes, ()), True
        return known.get(column, ((), {}, False))

    def sheet(self, url: str, described: Any, table: RawTable) -> Worksheet:
        numeric = {
            column.header
            for column in described.tableSchema.columns
            if column.datatype and column.datatype.base in _NUMBERS and not column.separator
        }
        columns: dict[str, Sequence[str]] = {}
        keep = [True] * len(table)
        for at, title in enumerate(table.header):
            columns[title] = cells = [row[at] for row in table.rows]
            headings, names, decides = self._beside(url, title)
            if decides:
                keep = [kept and (not key or key in names) for kept, key in zip(keep, cells)]
            for place, heading in enumerate(headings):
                if heading not in table.header:
                    columns[heading] = [names[key][place] if key in names else "" for key in cells]
            if title == "Examples":
                columns["Example_Glosses"] = list(map(self._glosses, cells))
        rows = [row for row, kept in zip(zip(*columns.values()), keep) if kept]
        numbers = {at for at, title in enumerate(columns) if title in numeric}
        return Worksheet(url.removesuffix(".csv"), list(columns), rows, numbers)

    def _glosses(self, listed: str) -> str:
        return ", ".join(self.sets[key][0] for key in listed.split(";") if key in self.sets)
