"""The tables of earlier runs, read back from a dataset."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..data import CognateSets, Tree
from ..data.mappings import grouped, positions
from ..trees.assembly import pruned
from .cldf import OUR_MARK, provenance
from .source import Source
from .text import finite
from .trees import from_earlier_run


class StoredForm(NamedTuple):
    """A row of protoforms.csv."""

    node: int
    form: str
    alignment: str
    confidence: str
    segment_confidence: str
    alternatives: str
    projected: bool
    given: bool


@dataclass(frozen=True, eq=False)
class Etymologies:
    """Each cognate set with all its words and proto-forms in one alignment."""

    source: Source
    sets: CognateSets
    tree: Tree | None
    origin: str  # of the tree
    rows: list[str]  # per member: its segments with gaps; empty without segments
    protoforms: dict[str, list[StoredForm]]  # by set, in the columns of `rows`
    aligned_here: np.ndarray  # per set: the dataset has no alignment for it
    left_out: np.ndarray  # per member: there is an alignments.csv, and it lacks the word

    @cached_property
    def spans(self) -> list[slice]:
        """Per set: its members."""
        return [slice(*each) for each in pairwise(self.sets.offsets.tolist())]

    @cached_property
    def leaves(self) -> list[int]:
        """Per member: the node of its language, or -1."""
        wordlist = self.source.wordlist
        if self.tree is None:
            return [-1] * len(self.rows)
        nodes = self.tree.node_of_language(len(wordlist.languages))
        return list(nodes[wordlist.language[self.sets.form]].tolist())

    @cached_property
    def is_evidence(self) -> list[bool]:
        """Per member: the reconstruction took it for an inherited word."""
        members = zip(self.leaves, self.rows, self.left_out.tolist())
        return [leaf >= 0 and bool(row) and not left_out for leaf, row, left_out in members]

    @cached_property
    def decided_loans(self) -> set[int]:
        """The forms that a reconstruction could have used, which only a decision leaves out."""
        sets, wordlist, leaves = self.sets, self.source.wordlist, np.array(self.leaves, int)
        if self.tree is None or not follows_decisions(self.source):
            return set()
        usable = (leaves >= 0) & self.tree.is_leaf[leaves] & (sets.stop > sets.start)
        usable &= (wordlist.attested & ~wordlist.loan)[sets.form]
        return set(sets.form[usable & self.left_out].tolist())


def our_rows(source: Source, url: str, *columns: str) -> Iterator[tuple[str, ...]]:
    """The cells as written. None where the table is missing, stale, or the authors' namesake."""
    table = source.current(url)
    return zip(*map(replace(table, readers={}).optional, columns)) if table else iter(())


def number(cell: str) -> float:
    """0 for a cell without a finite number."""
    return finite(cell) or 0.0


def without_gaps(alignment: str) -> str:
    return " ".join(cell for cell in alignment.split() if cell != "-")


def stored_tree(source: Source) -> tuple[Tree | None, str]:
    """The tree in nodes.csv, and where it came from."""
    roots, origin = from_earlier_run(source.files) if source.current("nodes.csv") else ([], "")
    index = positions(language.id for language in source.wordlist.languages)
    attested = {row[0]: row[1] for row in our_rows(source, "nodes.csv", "ID", "Language_ID")}
    for root in roots:
        for clade in root.walk():
            clade.language = index.get(attested[clade.label], -1)
    roots = pruned(roots, None) if source.reading.only else roots
    return Tree.from_clades(roots) if roots else None, origin


def stored_ancestors(source: Source) -> dict[str, str]:
    """The node of each language that nodes.csv has as a known ancestor."""
    rows = list(our_rows(source, "nodes.csv", "ID", "Parent_ID", "Language_ID"))
    inner = {parent for _, parent, _ in rows}
    return {language: node for node, _, language in rows if language and node in inner}


def stored_protoforms(source: Source, tree: Tree) -> dict[str, list[StoredForm]]:
    """By the ID of their set, each form before those below it."""
    nodes = positions(tree.ids)
    columns = "Form", "Alignment", "Confidence", "Segment_Confidence", "Alternatives", "Projected"
    rows = our_rows(source, "protoforms.csv", "Cognateset_ID", "Node_ID", *columns, "Given")
    found = grouped(
        (set_id, StoredForm._make([nodes[node], *texts, projected == "true", given == "true"]))
        for set_id, node, *texts, projected, given in rows
        if node in nodes
    )
    return {set_id: sorted(forms) for set_id, forms in found.items()}


def stored_runs(source: Source) -> list[tuple[str, str, dict[str, object]]]:
    """The command, version and options of each run in the provenance."""
    runs = []
    for title, entry in provenance(source.files.dataset):
        if title.startswith(f"{OUR_MARK} "):
            try:
                options = dict(json.loads(entry["dc:description"]))
            except KeyError, TypeError, ValueError:
                options = {}
            runs.append((title.partition(" ")[2], str(entry.get("dc:hasVersion", "")), options))
    return runs


def follows_decisions(source: Source) -> bool:
    return any(options.get("decisions") for _, _, options in stored_runs(source))
