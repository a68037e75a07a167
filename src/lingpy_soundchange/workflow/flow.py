"""Find out which languages of a dataset passed words to which."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from ..flow.causal.skeleton import MAX_TRIES
from ..flow.lexicon import check_language_count
from ..flow.links import Link
from ..flow.network import Network, check_bootstrap, infer_network
from ..flow.options import Variant
from ..io import graphs
from ..io.reading import ReadingOptions
from ..io.source import Source, open_source
from ..io.stored import stored_ancestors
from ..io.tables import OUR_PREFIX, Column, Table
from ..learning.weights import VERSION as FORMAT_VERSION
from .ancestors import with_ancestors
from .inputs import Judgements, PathArgument, cognates_of
from .placement import PlacedTree, holder_of_tree, tree_of
from .result import Result

_LISTED = 12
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
_BORROWINGS = (
    Column("ID", term="id"),
    Column("Target_Form_ID", term="targetFormReference"),
    Column("Source_Form_ID", "Where the donor is unattested, a reflex", "sourceFormReference"),
    Column("Flow_ID", "The link that brought the word", references="flow.csv"),
    Column("Score", "The chance that the word is borrowed", datatype="decimal"),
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
    """A row of the BorrowingTable."""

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
    network: Network

    def _rows(self, links: tuple[Link, ...], prefix: str) -> tuple[Contact, ...]:
        ids = self.network.tree.ids
        return tuple(
            Contact(
                f"{prefix}-{number}",
                ids[link.source],
                ids[link.target],
                link.kind,
                link.weight,
                link.support,
                link.direction_support,
            )
            for number, link in enumerate(links, 1)
        )

    @cached_property
    def contacts(self) -> tuple[Contact, ...]:
        """The heaviest first."""
        return self._rows(self.network.links, "contact")

    @cached_property
    def borrowings(self) -> tuple[Borrowing, ...]:
        ids = self.source.wordlist.form_ids
        loans = sorted(self.network.loans, key=lambda loan: (loan.link, ids[loan.target_form]))
        return tuple(
            Borrowing(
                ids[each.target_form], ids[each.source_form], self.contacts[each.link], each.score
            )
            for each in loans
        )

    def _all_rows(self) -> tuple[Contact, ...]:
        return self.contacts + self._rows(self.network.inheritance, "branch")

    def graph(self) -> Any:
        """A `networkx.MultiDiGraph` with one edge for each row of flow.csv, keyed by its ID."""
        import networkx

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
        flow = [
            (
                r.id,
                r.source,
                r.target,
                r.kind,
                *map(_decimal, (r.weight, r.support, r.direction_support)),
            )
            for r in self._all_rows()
        ]
        loans = [
            (f"{OUR_PREFIX}loan-{n}", b.target_form, b.source_form, b.contact.id, _decimal(b.score))
            for n, b in enumerate(self.borrowings, 1)
        ]
        tables = [*self.judgements.tables(), *self.placed.tables()]
        tables.append(Table("flow.csv", _FLOW, flow, f"Lexical flow by {self.variant}"))
        earlier = self.source.table("BorrowingTable")
        if self.variant.method == "learned" or (earlier and earlier.column("Flow_ID")):
            tables.append(
                Table(
                    "borrowings.csv", _BORROWINGS, loans, component="BorrowingTable", mode="append"
                )
            )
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
        if not self.contacts:
            return [*lines, "No contact found."]
        loans = f" Loanwords: {len(self.borrowings):,}." if self.borrowings else ""
        lines += [f"Links: {found}.{loans}", "", "Strongest contacts:"]
        words = Counter(loan.link for loan in self.network.loans)
        links = sorted(enumerate(self.network.links), key=lambda each: _prominence(each[1]))
        for number, link in links[:_LISTED]:
            facts = [f"{link.weight:.1%} of the concepts"]
            if words[number]:
                where = "" if tree.is_leaf[link.target] else " in its descendants"
                facts.append(f"{words[number]:,} likely loans{where}")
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
    tree: PathArgument = None,
    glottolog: PathArgument = None,
    seed: int = 1,
    **reading: Unpack[ReadingOptions],
) -> LexicalFlow:
    """Infer contacts, and by the default method the loanwords too.

    `states`, `skeleton` and `direction` belong to the methods "plfi" and "clfi". The dataset's
    own loan annotations are kept, and never used as evidence.
    """
    variant = Variant.of(method, states, skeleton, direction)
    check_bootstrap(bootstrap)
    source = open_source(dataset, tree=tree, **reading)
    wordlist = source.wordlist
    check_language_count(len(np.unique(wordlist.language[wordlist.attested])))
    judgements = cognates_of(source, seed, "flow")
    holder = None if tree or glottolog else holder_of_tree(source, "flow")
    ids = {language.id: index for index, language in enumerate(wordlist.languages)}
    ancestors = stored_ancestors(holder) if holder else {}
    known = {ids[language]: node for language, node in ancestors.items() if language in ids}
    placed = tree_of(source, judgements.sets, tree, glottolog, without=known, command="flow")
    network = infer_network(
        wordlist, judgements.sets, placed.tree, variant, bootstrap=bootstrap, seed=seed
    )
    placed = replace(placed, tree=with_ancestors(placed.tree, wordlist, judgements.sets, known))
    _take_notes(source, judgements, network)
    options: dict[str, object] = {key: value for key, value in asdict(variant).items() if value}
    options |= {"model": f"shipped, format {FORMAT_VERSION}"} if method == "learned" else {}
    options |= {"bootstrap": bootstrap, "tree": placed.origin, "seed": seed}
    return LexicalFlow(source, options, variant, judgements, placed, network)


def _take_notes(source: Source, judgements: Judgements, network: Network) -> None:
    unjudged = source.wordlist.attested.copy()
    unjudged[judgements.sets.form] = False
    example = source.wordlist.form_ids[int(unjudged.argmax())]
    source.notes.count("Forms in no cognate set, counted as missing", example, int(unjudged.sum()))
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
