"""Sound laws, correspondences and contacts, as the report takes them from the tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..data import CognateSets, Tree
from ..io.source import Source
from ..io.stored import number, our_rows


@dataclass(frozen=True)
class StoredLaw:
    node: int
    source: str
    target: str
    context: str
    examples: list[int]  # sets
    exceptions: list[tuple[int, str]]  # a set, and the sound found in it

    def __str__(self) -> str:
        return f"{self.source} > {self.target}" + (f" / {self.context}" if self.context else "")


@dataclass(frozen=True)
class StoredContact:
    source: int  # nodes
    target: int
    kind: str
    weight: float
    support: str
    direction_support: str
    loans: list[tuple[int, int, str]]  # the loanword, its model or -1, and the score

    @property
    def heads(self) -> int:
        return {"undirected": 0, "bidirected": 2}.get(self.kind, 1)

    def title(self, tree: Tree) -> str:
        return f"{tree.names[self.source]} {'—→↔'[self.heads]} {tree.names[self.target]}"


def read_laws(source: Source, sets: CognateSets, tree: Tree) -> list[StoredLaw]:
    """By branch, the best attested first."""
    nodes, set_of = _positions(tree.ids), _positions(sets.ids)
    broken: dict[str, list[tuple[int, str]]] = {}
    for law_id, set_id, found in our_rows(
        source, "irregular.csv", "Law_ID", "Cognateset_ID", "Found"
    ):
        if set_id in set_of:
            broken.setdefault(law_id, []).append((set_of[set_id], found))
    columns = "ID", "Node_ID", "Source", "Target", "Context", "Examples"
    laws = []
    for law_id, node, old, new, context, listed in our_rows(source, "soundlaws.csv", *columns):
        examples = [set_of[set_id] for set_id in listed.split(";") if set_id in set_of]
        if node in nodes:
            laws.append(StoredLaw(nodes[node], old, new, context, examples, broken.get(law_id, [])))
    return sorted(laws, key=lambda law: (law.node, -len(law.examples)))


def read_contacts(source: Source, tree: Tree) -> list[StoredContact]:
    """The heaviest first; CLFI's links of common descent come last."""
    nodes, forms = _positions(tree.ids), _positions(source.wordlist.form_ids)
    loans: dict[str, list[tuple[int, int, str]]] = {}
    if table := source.table("BorrowingTable"):
        terms = "Flow_ID", "targetFormReference", "sourceFormReference", "Score"
        for link, word, model, score in zip(*map(table.optional, terms)):
            if word in forms:
                loans.setdefault(link, []).append((forms[word], forms.get(model, -1), score))
    columns = "ID", "Source_ID", "Target_ID", "Kind", "Weight", "Support", "Direction_Support"
    contacts = []
    for link, donor, recipient, kind, weight, one, other in our_rows(source, "flow.csv", *columns):
        if kind != "inheritance" and donor in nodes and recipient in nodes:
            words = sorted(loans.get(link, []), key=lambda loan: -number(loan[2]))
            ends = nodes[donor], nodes[recipient]
            contacts.append(StoredContact(*ends, kind, number(weight), one, other, words))
    return sorted(contacts, key=lambda each: (each.kind == "bidirected", -each.weight))


def _positions(ids: Sequence[str]) -> dict[str, int]:
    return {key: at for at, key in enumerate(ids)}
