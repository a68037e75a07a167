"""The entries of an etymological dictionary."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from ..data.mappings import grouped
from ..findings.laws import EXCEPTION, MORPHOLOGY
from ..findings.result import Findings
from ..flow.links import SURE
from ..io.stored import StoredForm, number
from ..sounds import sounds_of
from .blocks import Paragraph, Span
from .citations import Citations

_MOST_IRREGULARITIES = 8
_LARGE_GROUP = 8  # languages; a larger subgroup that is most of its family is split further


def joined(alignment: str) -> str:
    """A row of an alignment as a word, with hyphens between its morphemes."""
    cells = ("-" if cell == "+" else "".join(sounds_of(cell)) for cell in alignment.split())
    return "-".join(filter(None, "".join(cells).split("-")))


class Dictionary:
    def __init__(self, findings: Findings, citations: Citations) -> None:
        assert findings.found.tree
        self.findings, self.found, self.tree = findings, findings.found, findings.found.tree
        self.citations, self.wordlist = citations, self.found.source.wordlist
        self._spellings = self.found.source.forms.optional("form", "value")
        self._attested = self.wordlist.attested
        self._loans = {x.form: x for x in reversed(findings.loans) if number(x.score) >= SURE}
        self._donors = {each.id: self.tree.names[each.source] for each in findings.contacts}
        self._laws = {law.id: law for law in findings.laws}
        self._subgroups = cache(self._find_subgroups)

    def entries(self, headwords: Mapping[str, Sequence[StoredForm]]) -> Iterator[Paragraph]:
        """By meaning; within it, the largest set first."""
        sets, gloss = self.found.sets, self.findings.gloss
        sizes = sets.sizes
        for index in sorted(range(len(sets)), key=lambda at: (gloss(at).casefold(), -sizes[at])):
            for head in headwords.get(sets.ids[index], ()):
                yield from self._entry(index, head)

    def _entry(self, index: int, head: StoredForm) -> Iterator[Paragraph]:
        found, tree, set_id = self.found, self.tree, self.found.sets.ids[index]
        inside = range(head.node, tree.end[head.node])
        is_oldest = head is found.protoforms[set_id][0]
        members = sorted(
            (
                member
                for member in found.sets.members(index)
                if found.leaves[member] in inside
                or (is_oldest and (found.leaves[member] < 0 or self._is_loan(member)))
            ),
            key=found.leaves.__getitem__,
        )
        yield Paragraph(self._headword(index, head), "entry")
        loans = [member for member in members if self._is_loan(member)]
        forms = {form.node: form for form in found.protoforms[set_id]}
        starred = [each for each in members if not self._attested[found.sets.form[each]]]
        inherited = (each for each in members if not (self._is_loan(each) or each in starred))
        groups = grouped(
            (self._subgroups(head.node).get(found.leaves[x], -1), x) for x in inherited
        )
        for group, own in sorted(groups.items()):
            spans = [Span(f"{tree.names[group]} ", "label")] if group >= 0 else []
            if group in forms:
                spans.append(Span(f"*{joined(forms[group].alignment)}: "))
            yield Paragraph([*spans, *self._reflexes(index, own)], "detail")
        notes = (
            ("Irregular", self._irregularities(index, inside)),
            ("Loans", self._reflexes(index, loans)),
            ("Reconstructed in the data", self._reflexes(index, starred)),
            ("Sources", [Span(each) for each in [self.citations.of_entry(index, members)] if each]),
        )
        for label, spans in notes:
            if spans:
                yield Paragraph([Span(f"{label}: ", "bold"), *spans], "detail")

    def _headword(self, index: int, head: StoredForm) -> list[Span]:
        facts = [self.tree.names[head.node], f"set {self.found.sets.ids[index]}"]
        facts += ["projected"] * head.projected
        if head.given:
            facts.append("given")
        elif head.confidence:
            facts.append(f"confidence {number(head.confidence):.2f}")
            others = [f"*{joined(each)}" for each in head.alternatives.split("; ") if each]
            facts += [f"or {', '.join(others)}"] * bool(others)
        return [
            Span(f"*{joined(head.alignment)}", "bold"),
            Span(f" ‘{self.findings.gloss(index)}’ ({'; '.join(facts)})"),
        ]

    def _find_subgroups(self, top: int) -> dict[int, int]:
        """By leaf. A language that is a branch of its own has none."""
        tree, is_leaf, groups = self.tree, self.tree.is_leaf, dict[int, int]()
        waiting, most = list(tree.children[top]), is_leaf[top : tree.end[top]].sum() / 2
        for node in waiting:
            if is_leaf[node : tree.end[node]].sum() > max(most, _LARGE_GROUP):
                waiting += tree.children[node]
            elif not is_leaf[node]:
                groups |= dict.fromkeys(range(node, tree.end[node]), node)
        return groups

    def _is_loan(self, member: int) -> bool:
        form = int(self.found.sets.form[member])
        return bool(self.wordlist.loan[form]) or form in self.found.decided_loans

    def _language(self, form: int) -> str:
        return self.wordlist.languages[self.wordlist.language[form]].name

    def _word(self, index: int, member: int) -> tuple[Span, Span]:
        """As the source writes it; then the sounds that were compared, and a deviant meaning."""
        form = int(self.found.sets.form[member])
        sounds = joined(self.found.rows[member])
        spelling, concept = self._spellings[form] or sounds, self.wordlist.concept[form]
        same = sounds.replace("-", "") == "".join(spelling.replace("-", "").split())
        more = f" [{sounds}]" if sounds and not same else ""
        if concept != self.findings.meanings[index][0]:
            more += f" ‘{self.wordlist.concepts[concept].name}’"
        if (loan := self._loans.get(form)) and not self._is_loan(member):
            donor = self._donors.get(loan.contact) or (
                loan.model >= 0 and self._language(loan.model)
            )
            more += f" (loan from {donor}?)" if donor else " (loan?)"
        return Span(spelling, "italic"), Span(more)

    def _reflexes(self, index: int, members: Sequence[int]) -> list[Span]:
        """Languages with the same word share it."""
        languages: dict[tuple[Span, Span], dict[str, None]] = {}
        for member in members:
            name = self._language(self.found.sets.form[member])
            languages.setdefault(self._word(index, member), {})[name] = None
        return [
            span
            for word, names in languages.items()
            for span in (Span("; "), Span(f"{', '.join(names)} "), *word)
        ][1:]

    def _irregularities(self, index: int, inside: range) -> list[Span]:
        """Exceptions to laws come before sporadic changes, and affixes are none."""
        own = [
            each
            for each in self.findings.irregular.get(index, ())
            if each.kind != MORPHOLOGY and each.node in inside[1:]
        ]
        branches: dict[str, dict[str, None]] = {}
        for each in sorted(own, key=lambda each: each.kind != EXCEPTION):
            law = f" ({self._laws[each.law]})" if each.law in self._laws else ""
            text = f"{each.found} for expected {each.expected}{law}"
            branches.setdefault(text, {})[self.tree.names[each.node]] = None
        texts = [f"{', '.join(names)} {text}" for text, names in branches.items()]
        if (more := len(texts) - _MOST_IRREGULARITIES) > 0:
            texts[_MOST_IRREGULARITIES:] = [f"and {more} more"]
        return [Span("; ".join(texts))] if texts else []
