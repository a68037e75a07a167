"""Everything that the page shows, as plain data. Rows are lists, to keep large reports small."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..io.stored import Etymologies, our_rows
from . import figures
from .colours import colour_of
from .figures import Figure
from .findings import StoredContact, StoredLaw, read_contacts, read_laws
from .tree_figure import tree_parts


@dataclass(frozen=True, eq=False)
class Content:
    found: Etymologies
    by_concept: bool  # the dataset has no cognates, and its sets are the concepts

    @cached_property
    def laws(self) -> list[StoredLaw]:
        found = self.found
        return read_laws(found.source, found.sets, found.tree) if found.tree else []

    @cached_property
    def contacts(self) -> list[StoredContact]:
        return read_contacts(self.found.source, self.found.tree) if self.found.tree else []

    @cached_property
    def contact_figures(self) -> list[Figure]:
        tree, languages = self.found.tree, self.found.source.wordlist.languages
        return list(figures.contact_figures(tree, languages, self.contacts)) if tree else []

    @cached_property
    def drift_figures(self) -> list[Figure]:
        return list(figures.correspondence_figures(self.found.source))

    def main_figures(self) -> list[Figure]:
        """Here the tree is whole, however large."""
        tree, origin, laws = self.found.tree, self.found.origin, figures.laws_by_node(self.laws)
        whole = [figures.tree_figure(tree, origin, range(len(tree)), laws)] if tree else []
        return whole + self.drift_figures + self.contact_figures

    def counts(self) -> list[tuple[int, str]]:
        wordlist = self.found.source.wordlist
        counts = (
            (len(np.unique(wordlist.language)), "language"),
            (len(np.unique(wordlist.concept)), "concept"),
            (len(wordlist), "form"),
            (0 if self.by_concept else len(self.found.sets), "cognate set"),
            (sum(map(len, self.found.protoforms.values())), "proto-form"),
            (len(self.laws), "sound law"),
            (len(self.contacts), "contact"),
            (sum(len(each.loans) for each in self.contacts), "loanword"),
        )
        return [(count, name + "s" * (count > 1)) for count, name in counts if count]

    def data(self) -> dict[str, Any]:
        """page/data.js names the cells of each row."""
        found, wordlist = self.found, self.found.source.wordlist
        proto_rows = (form.alignment for forms in found.protoforms.values() for form in forms)
        segments = {cell for row in {*found.rows, *proto_rows} for cell in row.split()}
        forms = found.source.forms.optional("form", "value")
        return {
            "byConcept": self.by_concept,
            "hasFlow": any(our_rows(found.source, "flow.csv", "ID")),
            "languages": [[each.name, each.is_proto] for each in wordlist.languages],
            "concepts": [each.name for each in wordlist.concepts],
            "forms": [forms, wordlist.language.tolist(), wordlist.concept.tolist()],
            "markedLoans": np.flatnonzero(wordlist.loan).tolist(),
            "colours": [[segment, colour_of(segment)] for segment in sorted(segments)],
            "sets": list(self._sets()),
            "laws": list(map(vars, self.laws)),
            "contacts": list(map(vars, self.contacts)),
            "contactFigures": list(map(vars, self.contact_figures)),
            "driftFigures": list(map(vars, self.drift_figures)),
            **self._tree(),
        }

    def _sets(self) -> Iterator[list[Any]]:
        found, sets, wordlist = self.found, self.found.sets, self.found.source.wordlist
        forms, concepts = sets.form.tolist(), wordlist.concept[sets.form].tolist()
        for index, set_id in enumerate(sets.ids):
            span = slice(*sets.offsets[index : index + 2])
            meanings = [concept for concept, _ in Counter(concepts[span]).most_common()]
            protoforms, aligned_here = found.protoforms.get(set_id, []), found.aligned_here[index]
            yield [set_id, meanings, forms[span], found.rows[span], protoforms, bool(aligned_here)]

    def _tree(self) -> dict[str, list[Any]]:
        tree, origin, laws = self.found.tree, self.found.origin, figures.laws_by_node(self.laws)
        if tree is None:
            return {"nodes": [], "treeParts": [], "branchFigures": []}
        parts = tree_parts(tree)
        # A clade that is closed in one part opens the part of its own, which comes later.
        part_of = {node: at for at, shown in enumerate(parts.values()) for node in shown}
        arrays = (each.tolist() for each in (tree.parent, tree.end, tree.language))
        return {
            "nodes": list(zip(tree.ids, tree.names, *arrays, map(part_of.get, range(len(tree))))),
            "treeParts": [
                vars(figures.tree_figure(tree, origin, shown, laws)) for shown in parts.values()
            ],
            "branchFigures": [
                [node, vars(figures.branch_figure(tree, node, own))] for node, own in laws.items()
            ],
        }
