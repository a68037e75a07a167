"""The sound laws of each branch, and the words that they do not explain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..data import CognateSets, Tree
from ..data.mappings import grouped, positions
from ..io.source import Source
from ..io.stored import number, our_rows

EXCEPTION, MORPHOLOGY = "exception", "morphology"


@dataclass(frozen=True)
class StoredLaw:
    """What a rule does to one sound: a row of soundlaws.csv."""

    id: str
    node: int
    source: str
    target: str
    context: str
    examples: list[int]  # sets
    exceptions: list[tuple[int, str]]  # a set, and the sound found in it
    order: int  # of its rule within the branch; 0 if sporadic, or if the result has no order
    rule: str  # with all its sounds
    given: bool
    sporadic: bool  # a frequent change that is no law

    def __str__(self) -> str:
        context = f" / {self.context}" if self.context else ""
        return f"{self.source} > {self.target}{' (sporadic)' if self.sporadic else context}"


class StoredIrregularity(NamedTuple):
    node: int
    form: int  # the reflex, on the branch to a language; else -1
    law: str  # its ID, for an exception
    expected: str
    found: str
    kind: str


def read_irregularities(
    source: Source, sets: CognateSets, tree: Tree
) -> dict[int, list[StoredIrregularity]]:
    """By set, in the order of the tree."""
    nodes, set_of = positions(tree.ids), positions(sets.ids)
    forms, is_leaf = positions(source.wordlist.form_ids), tree.is_leaf.tolist()
    columns = "Cognateset_ID", "Node_ID", "Form_IDs", "Law_ID", "Expected", "Found", "Kind"
    by_set: dict[int, list[StoredIrregularity]] = {}
    for set_id, node_id, form_ids, law, expected, found, kind in our_rows(
        source, "irregular.csv", *columns
    ):
        if set_id in set_of and (node := nodes.get(node_id)) is not None:
            form = forms.get(form_ids, -1) if is_leaf[node] else -1
            each = StoredIrregularity(node, form, law, expected, found, kind or EXCEPTION)
            by_set.setdefault(set_of[set_id], []).append(each)
    return {index: sorted(own) for index, own in by_set.items()}


def read_laws(
    source: Source, sets: CognateSets, tree: Tree, irregular: dict[int, list[StoredIrregularity]]
) -> list[StoredLaw]:
    """By branch, in their order or else the best attested first; then the sporadic changes."""
    nodes, set_of = positions(tree.ids), positions(sets.ids)
    broken = grouped((x.law, (index, x.found)) for index, own in irregular.items() for x in own)
    table = source.current("soundlaws.csv")
    is_ordered = table is not None and table.position("Order") is not None
    columns = "ID", "Node_ID", "Source", "Target", "Context", "Examples", "Order", "Rule", "Given"
    laws, rules = [], dict[tuple[str, str], str]()
    for key, node, old, new, context, listed, order, rule, given in our_rows(
        source, "soundlaws.csv", *columns
    ):
        if node in nodes:
            laws.append(
                StoredLaw(
                    *(key, nodes[node], old, new, context),
                    examples=[set_of[each] for each in listed.split(";") if each in set_of],
                    exceptions=broken.get(key, []),
                    order=int(number(order)),
                    rule=rules.setdefault((node, order), rule),
                    given=given == "true",
                    sporadic=is_ordered and not order,
                )
            )
    return sorted(laws, key=lambda law: (law.node, law.sporadic, law.order, -len(law.examples)))


def by_rule(laws: Sequence[StoredLaw]) -> list[list[StoredLaw]]:
    """Of one branch: the rows that make up each law. Sporadic changes are left out."""
    return list(grouped((law.order or law.id, law) for law in laws if not law.sporadic).values())


def wording(rows: Sequence[StoredLaw]) -> str:
    """A law with all its sounds, and with the classes of its context by name."""
    first = rows[0]
    if not first.rule:
        return str(first)
    return first.rule.partition(" / ")[0] + (f" / {first.context}" if first.context else "")
