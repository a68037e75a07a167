"""Everything that the page shows, as plain data. Rows are lists, to keep large reports small."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..data.mappings import grouped, positions
from ..findings.correspondences import daughters
from ..findings.derivations import law_steps
from ..findings.inventory import charts
from ..findings.laws import by_rule, wording
from ..findings.result import Findings
from ..io import glottolog
from ..io.basis import digest
from ..io.decisions import Decision
from ..io.stored import Etymologies, follows_decisions, number, our_rows
from . import figures
from .colours import colour_of
from .figures import Figure
from .tree_figure import tree_parts

SETS_PER_PART = 100
_NO_GAPS = str.maketrans("", "", "-+ ")


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True, eq=False)
class Content:
    findings: Findings
    by_concept: bool  # the dataset has no cognates, and its sets are the concepts
    decisions: Sequence[Decision] | None = None  # those that the page starts with

    @property
    def found(self) -> Etymologies:
        return self.findings.found

    @cached_property
    def contact_figures(self) -> list[Figure]:
        tree, languages = self.found.tree, self.found.source.wordlist.languages
        contacts = self.findings.contacts
        return list(figures.contact_figures(tree, languages, contacts)) if tree else []

    @cached_property
    def drift_figures(self) -> list[Figure]:
        return list(figures.correspondence_figures(self.found.source))

    @cached_property
    def whole_tree(self) -> list[Figure]:
        """However large; empty without a tree."""
        tree = self.found.tree
        return [figures.tree_figure(self.findings, range(len(tree)))] if tree else []

    def main_figures(self) -> list[Figure]:
        return self.whole_tree + self.drift_figures + self.contact_figures

    def counts(self) -> list[tuple[int, str]]:
        wordlist, findings = self.found.source.wordlist, self.findings
        counts = (
            (len(np.unique(wordlist.language)), "language"),
            (len(np.unique(wordlist.concept)), "concept"),
            (len(wordlist), "form"),
            (0 if self.by_concept else len(self.found.sets), "cognate set"),
            (sum(map(len, self.found.protoforms.values())), "proto-form"),
            (findings.law_count, "sound law"),
            (len(findings.contacts), "contact"),
            (len({loan.form for loan in findings.loans}), "possible loanword"),
        )
        return [(count, name + "s" * (count > 1)) for count, name in counts if count]

    def parts(self) -> Iterator[tuple[str, Any]]:
        """By name. The page reads the first when it opens, and each other when a view needs it.
        page/data.js names the cells of each row."""
        yield "main", self._main()
        yield from self._set_parts()
        if tree := self.found.tree:
            for at, shown in enumerate(self._tree_parts):
                yield f"tree-{at}", vars(figures.tree_figure(self.findings, shown))
            if len(self._tree_parts) > 1:
                yield "tree-whole", self.whole_tree[0].svg
            for node, own in self.findings.laws_at.items():
                yield f"branch-{node}", vars(figures.branch_figure(tree, node, own))
            languages = self.found.source.wordlist.languages
            for at, figure in figures.close_ups(tree, languages, self.findings.contacts):
                yield f"contact-{at}", vars(figure)
            yield from self._sounds()

    @cached_property
    def _tree_parts(self) -> list[list[int]]:
        return list(tree_parts(self.found.tree).values()) if self.found.tree else []

    def _main(self) -> dict[str, Any]:
        found, wordlist = self.found, self.found.source.wordlist
        proto_rows = (form.alignment for forms in found.protoforms.values() for form in forms)
        segments = {cell for row in {*found.rows, *proto_rows} for cell in row.split()}
        spellings = found.source.forms.optional("form", "value")
        about = wordlist.language.tolist(), wordlist.concept.tolist()
        return {
            "byConcept": self.by_concept,
            "hasFlow": found.source.current("flow.csv") is not None,
            "languages": list(self._languages()),
            "concepts": [each.name for each in wordlist.concepts],
            "forms": [list(wordlist.form_ids), spellings, *about],
            "markedLoans": np.flatnonzero(wordlist.loan).tolist(),
            "decidedLoans": sorted(found.decided_loans),
            "loans": self.findings.loans,
            "colours": [[segment, colour_of(segment)] for segment in sorted(segments)],
            "sets": list(self._sets()),
            "laws": list(self._laws()),
            "contacts": [vars(each) | {"loans": []} for each in self.findings.contacts],
            "contactFigures": list(map(vars, self.contact_figures)),
            "driftFigures": list(map(vars, self.drift_figures)),
            "nodes": self._nodes(),
            "protoNodes": list(self.findings.inventories),
            "setsPerPart": SETS_PER_PART,
            **self._decisions(),
        }

    def _languages(self) -> Iterator[list[Any]]:
        wordlist = self.found.source.wordlist
        names = glottolog.shipped({each.glottocode for each in wordlist.languages}).names
        spoken = set(wordlist.language[wordlist.sounds.lengths > 0].tolist())
        for at, each in enumerate(wordlist.languages):
            known_as = (each.name, each.id, each.glottocode, names.get(each.glottocode))
            yield [each.id, each.name, list(filter(None, known_as)), each.is_proto, at in spoken]

    def _laws(self) -> Iterator[dict[str, Any]]:
        for own in self.findings.laws_at.values():
            whole = {law.id: wording(rows) for rows in by_rule(own) for law in rows}
            for law in own:
                yield vars(law) | {"text": str(law), "wording": whole.get(law.id, str(law))}

    def _sets(self) -> Iterator[list[Any]]:
        """What the list shows and searches."""
        found, forms = self.found, self.found.sets.form.tolist()
        for index, (set_id, span) in enumerate(zip(found.sets.ids, found.spans)):
            protoforms = [
                (each.node, each.form, each.confidence, int(each.given))
                for each in found.protoforms.get(set_id, ())
            ]
            sounds = "\n".join(dict.fromkeys(row.translate(_NO_GAPS) for row in found.rows[span]))
            yield [set_id, self.findings.meanings[index], forms[span], sounds, protoforms]

    def _set_parts(self) -> Iterator[tuple[str, Any]]:
        found, findings, predicted = self.found, self.findings, self._predictions()
        steps = law_steps(found, findings.laws_at) if found.tree else {}
        bodies = [
            [
                found.rows[span],
                [
                    (each.alignment, each.segment_confidence, each.alternatives, each.projected)
                    for each in found.protoforms.get(set_id, ())
                ],
                bool(found.aligned_here[index]),
                findings.irregular.get(index, []),
                steps.get(index, []),
                predicted.get(set_id, []),
            ]
            for index, (set_id, span) in enumerate(zip(found.sets.ids, found.spans))
        ]
        for at, start in enumerate(range(0, len(bodies), SETS_PER_PART)):
            yield f"sets-{at}", bodies[start : start + SETS_PER_PART]

    def _predictions(self) -> dict[str, list[list[Any]]]:
        languages = positions(each.id for each in self.found.source.wordlist.languages)
        columns = "Cognateset_ID", "Language_ID", "Segments", "Confidence", "Alternatives"
        rows = our_rows(self.found.source, "predictions.csv", *columns)
        return grouped((key, [languages[x], *cells]) for key, x, *cells in rows if x in languages)

    def _nodes(self) -> list[tuple[Any, ...]]:
        if (tree := self.found.tree) is None:
            return []
        # A clade that is closed in one part opens the part of its own, which comes later.
        part_of = {node: at for at, shown in enumerate(self._tree_parts) for node in shown}
        arrays = (each.tolist() for each in (tree.parent, tree.end, tree.language))
        lookups = (map(each.get, range(len(tree))) for each in (part_of, self.findings.support))
        return list(zip(tree.ids, tree.names, *arrays, *lookups))

    def _sounds(self) -> Iterator[tuple[str, Any]]:
        """Per node: its inventory, and its table of correspondences."""
        inventories = self.findings.inventories
        tables = self.findings.correspondences(inventories)
        for node, sounds in inventories.items():
            leaves = daughters(rows := tables.get(node, []))
            lines = [
                [
                    *row[:4],
                    [row.reflexes.get(leaf, ()) for leaf in leaves],
                    row.examples if row.pattern else [],
                    row.node,
                ]
                for row in rows
            ]
            laid_out = list(charts([each.symbol for each in sounds]))
            yield f"sounds-{node}", [sounds, laid_out, leaves, lines]

    def _decisions(self) -> dict[str, Any]:
        source, sets = self.found.source, positions(self.found.sets.ids)
        nodes = positions(self.found.tree.ids if self.found.tree else ())
        columns = "Cognateset_ID", "Node_ID", "Reason", "Rank"
        asked = sorted(our_rows(source, "questions.csv", *columns), key=lambda row: number(row[3]))
        languages = source.table("LanguageTable")
        concepts = source.table("ParameterTable")
        # The same for every run on these data, so that a later report has the earlier decisions.
        identity = [sorted(each.optional("id")) for each in (languages, concepts) if each]
        return {
            "questions": [
                [sets[set_id], nodes[node], reason]
                for set_id, node, reason, _ in asked
                if set_id in sets and node in nodes
            ],
            "storageKey": f"soundchange-{digest(compact_json(identity).encode())}",
            "decisions": self.decisions and [each[1:5] for each in self.decisions],
            "hadDecisions": follows_decisions(source),
        }
