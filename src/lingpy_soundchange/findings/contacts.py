"""The contacts and loanwords that `flow` has found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..data import Tree
from ..data.mappings import grouped, positions
from ..io.source import Source
from ..io.stored import number, our_rows
from ..io.tables import OUR_PREFIX


class StoredLoan(NamedTuple):
    form: int
    model: int  # the form that it was borrowed from; -1 if that is outside the data
    score: str
    contact: str  # its ID; empty where no link brought the word


@dataclass(frozen=True)
class StoredContact:
    id: str
    source: int  # nodes
    target: int
    kind: str
    weight: float
    support: str = ""
    direction_support: str = ""
    loans: Sequence[StoredLoan] = ()

    @property
    def heads(self) -> int:
        return {"undirected": 0, "bidirected": 2}.get(self.kind, 1)

    def title(self, tree: Tree) -> str:
        return f"{tree.names[self.source]} {'—→↔'[self.heads]} {tree.names[self.target]}"


def read_loans(source: Source) -> list[StoredLoan]:
    """Ours, the surest first. The authors' own are marked in the wordlist."""
    table, forms = source.table("BorrowingTable"), positions(source.wordlist.form_ids)
    if table is None or source.current("flow.csv") is None:
        return []
    terms = "id", "targetFormReference", "sourceFormReference", "Score", "Flow_ID"
    loans = (
        StoredLoan(forms[word], forms.get(model, -1), score, link)
        for key, word, model, score, link in zip(*map(table.optional, terms))
        if key.startswith(OUR_PREFIX) and word in forms
    )
    return sorted(loans, key=lambda loan: -number(loan.score))


def read_contacts(source: Source, tree: Tree, loans: Sequence[StoredLoan]) -> list[StoredContact]:
    """The heaviest first; CLFI's links of common descent come last."""
    nodes, brought = positions(tree.ids), grouped((loan.contact, loan) for loan in loans)
    columns = "ID", "Source_ID", "Target_ID", "Kind", "Weight", "Support", "Direction_Support"
    contacts = [
        StoredContact(
            key, nodes[donor], nodes[taker], kind, number(weight), one, other, brought.get(key, ())
        )
        for key, donor, taker, kind, weight, one, other in our_rows(source, "flow.csv", *columns)
        if kind != "inheritance" and donor in nodes and taker in nodes
    ]
    return sorted(contacts, key=lambda each: (each.kind == "bidirected", -each.weight))
