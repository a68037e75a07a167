"""The comparative part of a paper: tree, inventory, correspondences, laws and dictionary."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from .. import __version__
from ..findings.correspondences import CorrespondenceRow, daughters
from ..findings.inventory import charts
from ..findings.laws import StoredLaw, by_rule, wording
from ..findings.result import Findings
from ..io.stored import StoredForm
from ..report.svg import shortened
from .blocks import Block, Field, Heading, Paragraph, Span, TreeLine, grids
from .citations import Citations
from .dictionary import Dictionary, joined

_EXAMPLES = 2
_BESIDE = 170  # points that the examples need beside the reflexes, or they get a table of their own
_RARE = 3  # a sound with fewer occurrences is in parentheses


def _text(text: str) -> Paragraph:
    return Paragraph([Span(text)])


class Manuscript:
    """Of the proto-languages at `nodes`, by default the oldest, and all below them."""

    def __init__(
        self,
        findings: Findings,
        nodes: Collection[int],
        headwords: Mapping[str, Sequence[StoredForm]],
    ) -> None:
        assert findings.found.tree
        self.findings, self.found, self.tree = findings, findings.found, findings.found.tree
        self.tops, self.headwords = findings.tops(nodes), headwords
        roots = nodes or self.tree.roots.tolist()
        self.nodes = sorted({node for top in roots for node in range(top, self.tree.end[top])})
        self.citations = Citations(self.found)
        self._sizes = self.found.sets.sizes.tolist()

    def blocks(self) -> Iterator[Block]:
        yield Heading(0, self.findings.title)
        yield _text(
            f"Reconstructed with lingpy_soundchange {__version__}. Proto-forms and sound laws are "
            "a model’s inferences, unless they are marked as given. The confidence of a form is "
            "the share of it that the model expects to be right."
        )
        properties = self.found.source.files.dataset.properties
        if citation := properties.get("dc:bibliographicCitation"):
            yield _text(f"Data: {citation}")
        yield from self._languages()
        tables = self.findings.correspondences(self.tops)
        for top in self.tops:
            yield Heading(1, self.tree.names[top])
            yield from self._inventory(top)
            yield from self._correspondences(top, tables.get(top, []))
        yield from self._laws()
        yield Heading(1, "Etymological dictionary")
        yield _text(
            "Entries are ordered by meaning, and reflexes by subgroup. Square brackets hold the "
            "sounds that were compared, where the source writes them otherwise or they are only "
            "part of the word. Loans were no evidence; a question mark follows one that the model "
            "only suspects. Sets without a proto-form are left out."
        )
        if cited := self.citations.of_judgements():
            yield _text(f"The cognate judgements are from {cited}.")
        yield from Dictionary(self.findings, self.citations).entries(self.headwords)
        if works := list(self.citations.bibliography()):
            yield Heading(1, "References")
            for label, text in works:
                yield Paragraph([Span(label, "bold"), Span(f" = {text}")], "entry")

    def _languages(self) -> Iterator[Block]:
        tree, wordlist, support = self.tree, self.found.source.wordlist, self.findings.support
        yield Heading(1, "Languages")
        explained = " Numbers give the support for a subgroup or a rooting, from 0 to 1." * bool(
            support
        )
        yield _text(f"Tree: {self.found.origin or 'from nodes.csv'}.{explained}")
        stems: dict[int, str] = {}  # the lines that pass by the children of each node
        for node in self.nodes:
            parent, branches = int(tree.parent[node]), ""
            stems[node] = ""
            if parent in stems:
                is_last = node == tree.children[parent][-1]
                branches = stems[parent] + "├└"[is_last]
                stems[node] = stems[parent] + "│ "[is_last]
            name = Span(tree.names[node], "bold" if tree.children[node] else "")
            yield TreeLine(
                branches, [name, Span(f" {support[node]:.2f}" if node in support else "")]
            )
        attested = [int(tree.language[node]) for node in self.nodes if tree.language[node] >= 0]
        languages, words = [wordlist.languages[at] for at in attested], Counter(wordlist.language)
        fields = (
            Field("Glottocode", [each.glottocode for each in languages]),
            Field("Words", [str(words[at]) for at in attested]),
            Field("Main sources", list(map(self.citations.of_language, attested))),
        )
        names = Field("Language", [each.name or each.id for each in languages], widest=170)
        if len(filled := [each for each in fields if any(each.cells)]) > 1:
            yield from grids("The languages", [names], filled)
        else:
            counts = ", ".join(map(" ".join, zip(names.cells, filled[0].cells)))
            yield _text(f"Numbers of words: {counts}.")

    def _inventory(self, top: int) -> Iterator[Block]:
        sounds = {each.symbol: each.tokens for each in self.findings.inventories[top]}
        yield Heading(2, "Inventory")
        yield _text(
            f"{len(sounds)} sounds occur in the forms of {self.tree.names[top]}. Those in "
            f"parentheses occur fewer than {_RARE} times."
        )
        written = {each: f"*{each}" if n >= _RARE else f"(*{each})" for each, n in sounds.items()}
        for chart in charts(list(sounds)):
            cells = [[" ".join(map(written.__getitem__, c)) for c in row] for _, row in chart.rows]
            many = len(chart.columns) > 6
            fields = [
                Field(heading, column, turned=many, widest=max(400 / len(chart.columns), 30))
                for heading, column in zip(chart.columns, zip(*cells))
            ]
            labels = Field("", [label for label, _ in chart.rows])
            yield from grids(f"{chart.title} of {self.tree.names[top]}", [labels], fields)

    def _correspondences(self, top: int, rows: Sequence[CorrespondenceRow]) -> Iterator[Block]:
        if not rows:
            return
        name = self.tree.names[top]
        yield Heading(2, "Correspondences")
        yield _text(
            (
                "Each row is a pattern that recurs, or the commonest one of its sound. A context "
                "is given where one tells a pattern from the commonest."
                if rows[0].pattern
                else "Each cell has the commonest reflex and others that recur, with their "
                "context in a note where a law gives one."
            )
            + " N counts occurrences, ∅ is a loss, and an empty cell means that no word shows it."
        )
        keys = [
            Field("No.", [str(number) for number in range(1, len(rows) + 1)]),
            Field("Sound", [f"*{row.phoneme}" for row in rows], widest=50),
            Field("Context", [row.context for row in rows], widest=70),
            Field("N", [str(row.tokens) for row in rows]),
        ]
        keys, notes = [key for key in keys if any(key.cells)], dict[str, int]()

        def cell(reflexes: Sequence[tuple[str, str]]) -> str:
            return ", ".join(
                f"{sound}\u00a0({notes.setdefault(context, len(notes) + 1)})" if context else sound
                for sound, context in reflexes
            )

        fields = [
            Field(
                shortened(self.tree.names[leaf], 45),
                [cell(row.reflexes.get(leaf, ())) for row in rows],
                turned=True,
                widest=55,
            )
            for leaf in daughters(rows)
        ]
        examples = Field("Examples", [self._examples(top, row) for row in rows], widest=_BESIDE)
        together = list(grids(f"Reflexes of {name}", keys, [*fields, examples]))
        yield from together if len(together) == 1 else grids(f"Reflexes of {name}", keys, fields)
        if notes:
            listed = "; ".join(f"({number})\u00a0{context}" for context, number in notes.items())
            yield _text(f"Contexts: {listed}.")
        if len(together) > 1:
            apart = replace(examples, widest=280)
            yield from grids(f"Examples of the correspondences of {name}", keys, [apart])

    def _examples(self, top: int, row: CorrespondenceRow) -> str:
        forms = {index: self._form_at(index, top) for index in row.examples}
        best = sorted(forms, key=lambda at: (not forms[at], -self._sizes[at]))[: _EXAMPLES + 1]
        return ", ".join(f"{forms[at]} ‘{self.findings.gloss(at)}’".lstrip() for at in best)

    def _laws(self) -> Iterator[Block]:
        laws = self.findings.laws_at
        branches = [n for n in self.nodes if n in laws and self.tree.parent[n] in self.nodes]
        if not branches:
            return
        is_ordered = any(law.order for law in self.findings.laws)
        yield Heading(1, "Sound laws")
        yield _text(
            ("The laws of a branch apply in the order of their numbers. " * is_ordered)
            + "In a law, ∅ is no sound, # the edge of the word and _ the place of the change; "
            "braces hold alternatives, and a star after an item means any number of it. For and "
            "Against count cognate sets."
        )
        for node in branches:
            caption = f"From {self.tree.names[self.tree.parent[node]]} to {self.tree.names[node]}"
            if rules := by_rule(laws[node]):
                yield from grids(caption, *self._law_fields(rules))

    def _law_fields(self, rules: Sequence[Sequence[StoredLaw]]) -> tuple[list[Field], list[Field]]:
        shown = [list(dict.fromkeys(at for law in own for at in law.examples)) for own in rules]
        broken = [{at for law in own for at, _ in law.exceptions} for own in rules]
        texts = [wording(own) + " (given)" * own[0].given for own in rules]
        examples = [self._changes(own[0].node, sets) for own, sets in zip(rules, shown)]
        return [Field("No.", [str(own[0].order or "") for own in rules])], [
            Field("Law", texts, widest=150),
            Field("For", [str(len(each)) for each in shown]),
            Field("Against", [str(len(each)) for each in broken]),
            Field("Examples", examples, widest=225),
        ]

    def _changes(self, node: int, sets: Sequence[int]) -> str:
        """The large sets that show the law, those with nothing irregular on the branch first."""

        def rank(index: int) -> tuple[bool, int]:
            irregular = self.findings.irregular.get(index, ())
            return any(each.node == node for each in irregular), -self._sizes[index]

        shown = []
        for index in sorted(sets, key=rank)[:_EXAMPLES]:
            words = self._form_at(index, self.tree.parent[node]), self._form_at(index, node)
            shown.append(f"{' > '.join(filter(None, words))} ‘{self.findings.gloss(index)}’")
        return "; ".join(shown)

    def _form_at(self, index: int, node: int) -> str:
        found = self.found
        for form in found.protoforms.get(found.sets.ids[index], ()):
            if form.node == node:
                return f"*{joined(form.alignment)}"
        words = (
            joined(found.rows[member])
            for member in found.sets.members(index)
            if found.leaves[member] == node and found.is_evidence[member]
        )
        return ", ".join(dict.fromkeys(words))
