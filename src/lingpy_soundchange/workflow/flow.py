"""Find out which languages of a dataset passed words to which."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
lazy import networkx

from ..flow.causal.skeleton import MAX_TRIES
from ..flow.lexicon import check_language_count
from ..flow.links import NONE, SURE, ContactNetwork, Link
from ..flow.network import check_bootstrap, infer_network
from ..flow.options import Variant
from ..io import graphs
from ..io.reading import ReadingOptions, as_list
from ..io.source import Source, open_source
from ..io.tables import Column, Table
from ..learning.weights import VERSION as FORMAT_VERSION
from .ancestors import describe_ancestors, find_language, remembered_ancestors, with_ancestors
from .inputs import Judgements, PathArgument, cognates_of, note_forms_in_no_set
from .loanwords import Loanword, Loanwords
from .placement import PlacedTree, tree_of
from .result import Result

_LISTED, _NAMED = 12, 6
_SIGNS = {"directed": "->", "undirected": "--", "bidirected": "<->"}
_FLOW = (
    Column("ID", term="id"),
    Column("Source_ID", "The donor or parent, if the link has a direction", references="nodes.csv"),
    Column("Target_ID", references="nodes.csv"),
    Column("Kind", "inheritance, directed, undirected or bidirected"),
    Column("Weight", "Words that the link accounts for, per concept", datatype="decimal"),
    Column("Support", "For contact between the two, from 0 to 1", datatype="decimal"),
    Column("Direction_Support", "For the direction, given contact", datatype="decimal"),
)


@dataclass(frozen=True)
class Contact:
    """A row of flow.csv. `source` and `target` are IDs of nodes."""

    id: str
    source: str
    target: str
    kind: str
    weight: float
    support: float | None
    direction_support: float | None


@dataclass(frozen=True)
class Borrowing:
    """A row of the BorrowingTable that has a link."""

    target_form: str
    source_form: str
    contact: Contact
    score: float


@dataclass(frozen=True, eq=False)
class LexicalFlow(Result):
    command = "flow"

    variant: Variant
    judgements: Judgements
    placed: PlacedTree
    network: ContactNetwork

    def _rows(self, links: tuple[Link, ...], prefix: str) -> tuple[Contact, ...]:
        ids = self.network.tree.ids
        return tuple(
            Contact(f"{prefix}-{number}", ids[link.source], ids[link.target], *astuple(link)[2:])
            for number, link in enumerate(links, 1)
        )

    @cached_property
    def contacts(self) -> tuple[Contact, ...]:
        """The heaviest first."""
        return self._rows(self.network.links, "contact")

    @cached_property
    def _loanwords(self) -> Loanwords:
        flow_ids = [each.id for each in self.contacts]
        return Loanwords.of(self.source.wordlist, self.network.loans, flow_ids)

    @property
    def loans(self) -> tuple[Loanword, ...]:
        """All our rows of the BorrowingTable, also those without a link or a source."""
        return self._loanwords.rows

    @cached_property
    def borrowings(self) -> tuple[Borrowing, ...]:
        """The loans that came along a link."""
        contacts = {each.id: each for each in self.contacts}
        return tuple(
            Borrowing(each.target_form, each.source_form, contacts[each.flow_id], each.score)
            for each in self.loans
            if each.flow_id
        )

    def _all_rows(self) -> tuple[Contact, ...]:
        return self.contacts + self._rows(self.network.inheritance, "branch")

    def graph(self) -> Any:
        """A `networkx.MultiDiGraph` with one edge for each row of flow.csv, keyed by its ID."""
        graph, tree = networkx.MultiDiGraph(), self.network.tree
        for node in np.flatnonzero(tree.is_leaf | bool(self.network.inheritance)):
            graph.add_node(tree.ids[node], name=tree.names[node], attested=bool(tree.is_leaf[node]))
        for row in self._all_rows():
            about = {key: value for key, value in asdict(row).items() if value is not None}
            graph.add_edge(about.pop("source"), about.pop("target"), about.pop("id"), **about)
        return graph

    def graphml(self) -> str:
        return graphs.graphml_text(self.graph())

    def dot(self) -> str:
        return graphs.dot_text(self.graph())

    def tables(self) -> list[Table]:
        flow = [(*row[:4], *map(_decimal, row[4:])) for row in map(astuple, self._all_rows())]
        tables = [*self.judgements.tables(), *self.placed.tables()]
        tables.append(Table("flow.csv", _FLOW, flow, f"Lexical flow by {self.variant}"))
        earlier = self.source.table("BorrowingTable")
        if self.variant.method == "learned" or (earlier and earlier.column("Flow_ID")):
            tables.append(self._loanwords.borrowing_table())
        if self.variant.method == "learned" or self.source.table("adaptations.csv"):
            tables.append(self._loanwords.adaptation_table())
        return tables

    def describe(self) -> list[str]:
        tree, kinds = self.network.tree, Counter(each.kind for each in self.contacts)
        found = ", ".join(f"{kinds[kind]:,} {kind}" for kind in _SIGNS if kinds[kind])
        lines = [
            f"{self.source.name}: lexical flow among {tree.is_leaf.sum():,} languages, "
            f"by {self.variant}."
        ]
        if self.variant.method != "clfi":
            lines.append(f"Tree: {self.placed.origin}.")
            lines += describe_ancestors(self.placed.tree, self.source.wordlist)
        if self.network.ancestors:
            names = [tree.names[node] for node in self.network.ancestors]
            more = f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
            lines.append(
                "Close to an ancestor of other languages, and so not linked with these: "
                f"{'; '.join(names[:_NAMED])}{more}."
            )
        lines.append(f"Links: {found}." if self.contacts else "No contact found.")
        loans = [loan for loan in self.network.loans if not loan.is_alternative]
        likely = [loan for loan in loans if loan.score >= SURE]
        if loans:
            outside = sum(loan.source_form == NONE for loan in likely)
            lines.append(
                f"Loanwords: {len(likely):,} likely, {outside:,} of them without a source in the "
                f"data; {len(loans) - len(likely):,} more are possible."
            )
        if self.contacts:
            lines += ["", "Strongest contacts:"]
        words = Counter(loan.link for loan in likely)
        links = sorted(enumerate(self.network.links), key=lambda each: _prominence(each[1]))
        for number, link in links[:_LISTED]:
            facts = [f"{link.weight:.1%} of the concepts"]
            if words[number]:
                where = "" if tree.is_leaf[link.target] else " in its descendants"
                facts.append(f"{words[number]:,} likely loan{'s' * (words[number] > 1)}{where}")
            if link.support is not None:
                facts.append(f"support {link.support:.2f}, direction {link.direction_support:.2f}")
            source, target = tree.names[link.source], tree.names[link.target]
            lines.append(f"  {source} {_SIGNS[link.kind]} {target}: {', '.join(facts)}")
        return lines


def infer_flow(
    dataset: Any,
    *,
    method: str = "learned",
    states: str | None = None,
    skeleton: str | None = None,
    direction: str | None = None,
    bootstrap: int = 0,
    ancestors: Mapping[str, str] | Iterable[str] = (),
    tree: PathArgument = None,
    glottolog: PathArgument = None,
    seed: int = 1,
    **reading: Unpack[ReadingOptions],
) -> LexicalFlow:
    """Infer contacts, and by the default method the loanwords too.

    `states`, `skeleton` and `direction` belong to the methods "plfi" and "clfi". The dataset's
    own loan annotations are kept, and never used as evidence. `ancestors` are languages that
    stand for nodes, as "LANGUAGE" for the root or "LANGUAGE=NODE".
    """
    variant = Variant.of(method, states, skeleton, direction)
    check_bootstrap(bootstrap)
    if not isinstance(ancestors, Mapping):
        ancestors = dict(each.partition("=")[::2] for each in as_list(ancestors))
    source = open_source(dataset, tree=tree, ancestors=ancestors, **reading)
    wordlist = source.wordlist
    check_language_count(len(np.unique(wordlist.language[wordlist.attested])))
    judgements = cognates_of(source, seed, "flow")
    known = {} if tree or glottolog else remembered_ancestors(source, "flow")
    known |= {find_language(wordlist, language): node for language, node in ancestors.items()}
    sets, keep = judgements.sets, set(ancestors.values())
    placed = tree_of(source, sets, tree, glottolog, without=known, keep=keep, command="flow")
    placed = replace(placed, tree=with_ancestors(placed.tree, wordlist, sets, known))
    network = infer_network(wordlist, sets, placed.tree, variant, bootstrap=bootstrap, seed=seed)
    _take_notes(source, judgements, network)
    options: dict[str, object] = {key: value for key, value in asdict(variant).items() if value}
    options |= {"model": f"shipped, format {FORMAT_VERSION}"} if method == "learned" else {}
    options |= {"bootstrap": bootstrap, "tree": placed.origin, "seed": seed}
    options |= {"ancestors": dict(ancestors)} if ancestors else {}
    return LexicalFlow(source, options, variant, judgements, placed, network)


def _take_notes(source: Source, judgements: Judgements, network: ContactNetwork) -> None:
    note_forms_in_no_set(source, judgements.sets)
    if table := source.table("LanguageTable"):
        undated = {each.id for each in source.wordlist.languages if each.year is None}
        columns = table.optional("Year", "Date"), table.optional("Years_BP")
        for key, year, age in zip(table.required("id"), *columns):
            text = "Dates that are no year such as 1200 or 400 BCE, taken as the present"
            source.notes.count(text, year or age, bool(year or age) and key in undated)
    for pair in network.bounded:
        source.notes.count(
            f"Links tested against only the likeliest {MAX_TRIES:,} separating sets of a size",
            " and ".join(network.tree.names[node] for node in pair),
        )


def _prominence(link: Link) -> tuple[bool, float]:
    """Heavy and sure first. CLFI's bidirected links mean common descent, so they come last."""
    sureness = 1 if link.support is None else link.support * (link.direction_support or 0)
    return link.kind == "bidirected", -link.weight * sureness


def _decimal(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"
