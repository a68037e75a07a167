"""The result of `reconstruct`: its forms, laws and inventories, as objects, tables and a
summary."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice

import numpy as np

from ..errors import SoundChangeError
from ..io import reconstruction_tables as tables
from ..io.alignment_text import lay_out
from ..io.tables import Table
from ..reconstruction.comparative.constraints import Constraints
from ..reconstruction.comparative.method import Analysis
from ..reconstruction.inventories import (
    CorrespondencePattern,
    Phoneme,
    list_patterns,
    list_phonemes,
)
from ..reconstruction.laws_in_words import LawBook, ReflexDerivation, SoundLaw
from ..reconstruction.methods import Evidence, Outcome, analysed
from ..reconstruction.protoforms import ProtoForm, glosses, spell_protoforms
from ..reconstruction.questions import Question, list_questions
from .ancestors import describe_ancestors, find_inner_node
from .decisions import Ruling
from .effects import Effect, effects_of
from .inputs import Judgements
from .placement import PlacedTree
from .result import Result

_SHOWN_SETS, _SHOWN_REFLEXES, _SHOWN_LAWS, _SHOWN_QUESTIONS, _SHOWN_EFFECTS = 5, 4, 5, 3, 40


@dataclass(frozen=True, eq=False)
class Reconstruction(Result):
    """The methods of parsimony give forms alone; all else is then empty."""

    command = "reconstruct"

    judgements: Judgements
    placed: PlacedTree
    evidence: Evidence
    outcome: Outcome
    rows: np.ndarray  # the inner nodes of the history that were asked for
    ruling: Ruling = field(default_factory=Ruling)
    nodes: list[int] = field(default_factory=list)  # of the tree, if some were asked for

    @cached_property
    def protoforms(self) -> tuple[ProtoForm, ...]:
        return tuple(self._spell(self.rows))

    def at(self, node: str | None = None) -> dict[str, ProtoForm]:
        """By cognate set, the form of every set with a reflex below a node, by default the root."""
        tree = self.placed.tree
        largest = max(tree.roots, key=lambda root: tree.end[root] - root)
        index = largest if node is None else find_inner_node(tree, node)
        rows = np.flatnonzero(self.outcome.history.subtrees.node == index)
        return {form.cognateset: form for form in self._spell(rows)}

    @cached_property
    def laws(self) -> tuple[SoundLaw, ...]:
        """By branch, in their order."""
        return tuple(law for law in self._changes if law.order)

    @property
    def fit(self) -> float | None:
        """In bits per attested sound. Lower is better."""
        return (
            round(analysis.fit.bits_per_sound, 4) if (analysis := self.outcome.analysis) else None
        )

    @cached_property
    def phonemes(self) -> tuple[Phoneme, ...]:
        return (
            tuple(list_phonemes(analysis, self.rows)) if (analysis := self.outcome.analysis) else ()
        )

    @cached_property
    def patterns(self) -> tuple[CorrespondencePattern, ...]:
        analysis = self.outcome.analysis
        return (
            tuple(list_patterns(analysis, self.evidence.sets, self.nodes, self.rows))
            if analysis
            else ()
        )

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return (
            tuple(list_questions(analysis, self.evidence.sets))
            if (analysis := self.outcome.analysis)
            else ()
        )

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """Of the decisions on forms, phonemes and laws."""
        return (
            tuple(effects_of(self.ruling, self._undecided, self._analysis, self.rows))
            if self.ruling.constraints
            else ()
        )

    def derive(self, form_id: str) -> list[ReflexDerivation]:
        """A reflex from its oldest proto-form, law by law; once for each set that it is in."""
        ids = self.source.wordlist.form_ids
        if form_id not in ids:
            raise SoundChangeError(f"There is no form {form_id!r}.")
        return list(
            self._book.derivations(
                np.flatnonzero(self.evidence.sets.form == ids.index(form_id)).tolist()
            )
        )

    @property
    def _analysis(self) -> Analysis:
        if self.outcome.analysis is None:
            raise SoundChangeError("Only the method regular finds sound laws.")
        return self.outcome.analysis

    @cached_property
    def _undecided(self) -> Analysis:
        return analysed(self._analysis.comparison, Constraints())

    @cached_property
    def _book(self) -> LawBook:
        return LawBook(self._analysis, self.source.wordlist, self.evidence)

    @cached_property
    def _changes(self) -> list[SoundLaw]:
        return (
            [law for own in self._book.by_branch.values() for law in own]
            if self.outcome.analysis
            else []
        )

    @cached_property
    def _glosses(self) -> list[str]:
        return glosses(self.source.wordlist, self.evidence.sets)

    @cached_property
    def _tested(self) -> list[ReflexDerivation]:
        """The reflexes below the branches that were given laws."""
        tree, leaf = self.placed.tree, self.evidence.leaf
        below = np.zeros(len(tree), bool)
        for law in self._analysis.constraints.laws:
            below[law.node : tree.end[law.node]] |= law.holds
        return list(self._book.derivations(np.flatnonzero((below & tree.is_leaf)[leaf]).tolist()))

    def _spell(self, rows: np.ndarray) -> Iterator[ProtoForm]:
        return spell_protoforms(self.outcome, self.evidence, self.placed.tree, rows)

    def _asked(self) -> Iterator[tuple[Question, ProtoForm]]:
        tree, ids = self.placed.tree, self.evidence.sets.ids
        trees = self.outcome.history.subtrees
        tops = {
            (ids[index], tree.ids[trees.node[row]]): row
            for index, row in enumerate(trees.offsets[:-1].tolist())
            if row < trees.offsets[index + 1]
        }
        return zip(
            self.questions, self._spell(np.array([tops[each[:2]] for each in self.questions], int))
        )

    def tables(self) -> list[Table]:
        wordlist, sets, analysis = self.source.wordlist, self.evidence.sets, self.outcome.analysis
        layout = lay_out(wordlist, sets, self.outcome.history.alignments)
        made = [
            *self.judgements.tables(),
            *self.placed.tables(),
            tables.protoform_table(self._spell(self.rows), layout, self._glosses),
            tables.alignment_table(wordlist, sets, layout),
        ]
        if analysis:
            made += [
                *tables.law_tables(self._changes, self._book.unexplained()),
                tables.phoneme_table(self.phonemes),
                tables.pattern_table(self.patterns),
                tables.question_table(self._asked(), self._glosses),
            ]
            if analysis.constraints.forms:
                made.append(tables.disagreement_table(analysis, wordlist, sets))
            if self._tested:
                made.append(tables.derivation_table(self._tested, self._changes))
        return made

    def provenance(self) -> dict[str, object]:
        return {**self.options, **({} if self.fit is None else {"fit": self.fit})}

    def describe(self) -> list[str]:
        tree, history = self.placed.tree, self.outcome.history
        sets = np.unique(history.set_index[self.rows])
        families = f" in {len(tree.roots)} families" if len(tree.roots) > 1 else ""
        lines = [
            f"{self.source.name}: {len(self.rows):,} proto-forms for {len(sets):,} cognate sets, "
            f"by the method {self.options['method']}.",
            f"Tree: {self.placed.origin}, with {tree.is_leaf.sum():,} languages{families}.",
            *describe_ancestors(tree, self.source.wordlist),
        ]
        if self.fit is not None:
            lines.append(f"fit: {self.fit:.4f} bits per attested sound; lower is better.")
        for part in (
            self._examples(),
            self._headline_laws(),
            self._verdicts(),
            self._first_questions(),
        ):
            lines += ["", *own] if (own := list(part)) else []
        return lines

    def _examples(self) -> Iterator[str]:
        """The highest form of the widest sets, beside reflexes from across the tree."""
        wordlist, sets, tree = self.source.wordlist, self.evidence.sets, self.placed.tree
        indices, first = np.unique(self.outcome.history.set_index[self.rows], return_index=True)
        owners = np.unique(sets.set_index * len(tree) + self.evidence.leaf) // len(tree)
        languages = np.bincount(owners, minlength=len(sets))[indices]
        # Several words in each language are the mark of an affix, or of sets run together.
        widest = np.argsort(-(languages**2) / sets.sizes[indices], kind="stable")[:_SHOWN_SETS]
        for form in self._spell(self.rows[first[widest]]):
            node, leaf = tree.ids.index(form.node), self.evidence.leaf
            members = [m for m in sets.members(form.set_index) if node < leaf[m] < tree.end[node]]
            reflexes = {
                "".join(wordlist.inventory.spell(self.evidence.alignments.words[m])): leaf[m]
                for m in sorted(members, key=leaf.__getitem__)
            }
            shown = list(reflexes.items())[:: max(len(reflexes) // _SHOWN_REFLEXES, 1)]
            beside = ", ".join(f"{tree.names[at]} {word}" for word, at in shown[:_SHOWN_REFLEXES])
            yield f"  {tree.names[node]} {form} '{self._glosses[form.set_index]}': {beside}"

    def _headline_laws(self) -> Iterator[str]:
        names = dict(zip(self.placed.tree.ids, self.placed.tree.names))
        rules = [list(own) for _, own in groupby(self.laws, lambda law: (law.node, law.order))]
        if rules:
            yield f"{len(rules):,} sound law{'s' * (len(rules) > 1)}, among them:"
        ranked = sorted(
            rules,
            key=lambda own: (
                -sum(
                    len(law.examples) - len(law.exceptions) for law in own if not law.is_notational
                )
            ),
        )
        for own in ranked[:_SHOWN_LAWS]:
            examples = len({each for law in own for each in law.examples})
            against = len({each.cognateset for law in own for each in law.exceptions})
            yield (
                f"  {names[own[0].node]}: {own[0].wording} ({examples} sets for, {against} against)"
            )

    def _verdicts(self) -> Iterator[str]:
        ruling, analysis = self.ruling, self.outcome.analysis
        if self.effects:
            before = self._undecided.fit.bits_per_sound
            yield f"The decisions take fit from {before:.4f} to {self.fit:.4f}:"
            shown = sorted(self.effects, key=lambda each: (not each.remark, -each.forms))[
                :_SHOWN_EFFECTS
            ]
            yield from (f"  {each}" for each in self.effects if each in shown)
            if len(self.effects) > len(shown):
                yield f"  and {len(self.effects) - len(shown):,} that changed less"
        yield from (
            f"  {each}: left out, so fit is over fewer words"
            for each in ruling.loans[:_SHOWN_EFFECTS]
        )
        if ruling.problems:
            yield "Decisions that were not followed:"
            yield from (f"  {each}" for each in ruling.problems)
        if analysis and self._tested:
            failed = sum(bool(each.failure) for each in self._tested)
            at_given = sum(bool(each.broken and each.broken.given) for each in self._tested)
            yield (
                f"{failed:,} of {len(self._tested):,} reflexes under your laws fail, {at_given:,} "
                "of them first at one of these; see derivations.csv."
            )
        if analysis and analysis.disagreements:
            yield (
                f"{len(analysis.disagreements):,} given forms differ from the model's; see "
                "disagreements.csv."
            )

    def _first_questions(self) -> Iterator[str]:
        if self.questions:
            yield "Your decision on these would settle most (more in questions.csv):"
        for question, form in islice(self._asked(), _SHOWN_QUESTIONS):
            yield (
                f"  set {question.cognateset}, {form} '{self._glosses[form.set_index]}': "
                f"{question.reason}"
            )
