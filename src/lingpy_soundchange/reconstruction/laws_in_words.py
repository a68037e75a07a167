"""Laws, their exceptions and the derivations of reflexes, in the dataset's own symbols and IDs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data import Wordlist
from ..laws.application import derive
from ..laws.notation import NOTHING
from .comparative.method import Analysis
from .comparative.sound_laws import MORPHOLOGY, SPORADIC, BranchLaws, Law, Mismatch
from .methods import Evidence


class Irregularity(NamedTuple):
    cognateset: str
    form_ids: tuple[str, ...]  # the reflexes below the branch
    found: str
    expected: str
    node: str
    kind: str


@dataclass(frozen=True, eq=False)
class SoundLaw:
    """What a rule does to one sound, or one sequence."""

    node: str  # at the lower end of the branch
    source: str
    target: str
    context: str  # with classes by name
    examples: tuple[str, ...]  # cognate sets
    exceptions: tuple[Irregularity, ...]
    order: int  # of its rule within the branch, from 1; 0 for a sporadic change
    rule: str  # for all its sounds, with classes spelled out
    wording: str  # the same with classes by name
    given: bool
    is_notational: bool  # the two sounds may be two ways to write one

    def __str__(self) -> str:
        return f"{self.source} > {self.target}" + (f" / {self.context}" if self.context else "")


class Step(NamedTuple):
    node: str
    segments: tuple[str, ...]
    law: SoundLaw | None  # None for the first form, and for one that the laws do not give


class ReflexDerivation(NamedTuple):
    form_id: str
    cognateset: str
    steps: list[Step]
    failure: Irregularity | None  # the first
    broken: SoundLaw | None  # the law that it is an exception to

    def __str__(self) -> str:
        first, *later = self.steps
        words = (
            f"{'>' if step.law else '≠'} {''.join(step.segments) or NOTHING}"
            + (f" ({step.law})" if step.law else "")
            for step in later
        )
        return " ".join([f"*{''.join(first.segments)}", *words])


@dataclass(frozen=True, eq=False)
class LawBook:
    analysis: Analysis
    wordlist: Wordlist
    evidence: Evidence

    def _spell(self, sounds: Sequence[int]) -> str:
        return (
            " ".join(map(self.analysis.comparison.inventory.symbols.__getitem__, sounds)) or NOTHING
        )

    def _irregularity(self, node: int, mismatch: Mismatch) -> Irregularity:
        sets, tree, ids = self.evidence.sets, self.analysis.comparison.tree, self.wordlist.form_ids
        forms: list[int] = [sets.form[mismatch.member]] * (mismatch.member >= 0)
        if not forms and mismatch.law >= 0:
            members = slice(*sets.offsets[mismatch.set_index : mismatch.set_index + 2])
            leaf = self.evidence.leaf[members]
            forms = sets.form[members][(leaf >= node) & (leaf < tree.end[node])].tolist()
        words = self._spell(mismatch.found), self._spell(mismatch.expected)
        return Irregularity(
            sets.ids[mismatch.set_index],
            tuple([ids[form] for form in forms]),
            *words,
            tree.ids[node],
            mismatch.kind,
        )

    def _law(self, branch: BranchLaws, law: Law, exceptions: list[Mismatch]) -> SoundLaw:
        comparison, rule = self.analysis.comparison, law.rule
        symbols = comparison.inventory.symbols
        return SoundLaw(
            comparison.tree.ids[branch.node],
            self._spell(law.source),
            self._spell(law.target),
            rule.context(symbols, by_name=True) if rule else SPORADIC,
            tuple(map(self.evidence.sets.ids.__getitem__, law.examples)),
            tuple(self._irregularity(branch.node, each) for each in exceptions),
            law.order,
            rule.spell(symbols) if rule else "",
            rule.spell(symbols, by_name=True) if rule else "",
            rule in self.analysis.constraints.rules(branch.node, True),
            comparison.finder.is_notational(law.source, law.target),
        )

    @cached_property
    def by_branch(self) -> dict[int, list[SoundLaw]]:
        """In their order, and then the sporadic changes."""
        found = {}
        for branch in self.analysis.branches:
            broken: dict[int, list[Mismatch]] = {}
            for each in branch.mismatches:
                broken.setdefault(each.law, []).append(each)
            found[branch.node] = [
                self._law(branch, law, broken.get(at, [])) for at, law in enumerate(branch.laws)
            ]
        return found

    def unexplained(self) -> Iterator[Irregularity]:
        """The differences between a word and its parent that concern no law."""
        for branch in self.analysis.branches:
            yield from (
                self._irregularity(branch.node, each) for each in branch.mismatches if each.law < 0
            )

    def derivations(self, members: Sequence[int]) -> Iterator[ReflexDerivation]:
        """From the oldest form of each reflex's set.

        After a failure, they go on from the real form.
        """
        sets, tree = self.evidence.sets, self.analysis.comparison.tree
        branches, set_of = (
            {branch.node: branch for branch in self.analysis.branches},
            sets.set_index,
        )
        known: dict[int, dict[tuple[int, int], tuple]] = {}
        for member in members:
            index, node, parts = int(set_of[member]), int(self.evidence.leaf[member]), list[tuple]()
            while node in branches:
                if node not in known:
                    known[node] = self._steps(branches[node])
                if part := known[node].get((index, -1 if parts else member)):
                    parts.append(part)
                node = int(tree.parent[node]) if part else -1
            if parts:
                steps = [parts[-1][0][0], *(step for own, _ in parts[::-1] for step in own[1:])]
                failure = next((each for _, each in parts[::-1] if each), (None, None))
                yield ReflexDerivation(
                    self.wordlist.form_ids[sets.form[member]], sets.ids[index], steps, *failure
                )

    def _steps(self, branch: BranchLaws) -> dict[tuple[int, int], tuple]:
        """By set and member: the steps on one branch, and its first failure."""
        inventory, tree = self.analysis.comparison.inventory, self.analysis.comparison.tree
        words, laws, node = branch.old, self.by_branch[branch.node], tree.ids[branch.node]
        law_of = {(law.order, law.source): spelled for law, spelled in zip(branch.laws, laws)}
        steps = [
            [Step(tree.ids[tree.parent[branch.node]], tuple(inventory.spell(words[at])), None)]
            for at in range(len(words))
        ]
        for order, rule in enumerate(branch.rules, 1):
            events = derive([rule], words, len(inventory))
            words = events.words
            for at, first in zip(*np.unique(events.word, return_index=True)):
                law = law_of[order, tuple(filter(None, events.found[first].tolist()))]
                steps[at].append(Step(node, tuple(inventory.spell(words[at])), law))
        for at, own in enumerate(steps):
            if own[-1].segments != (real := tuple(inventory.spell(branch.new[at]))):
                own.append(Step(node, real, None))
        failures = {
            (each.set_index, each.member): (
                self._irregularity(branch.node, each),
                laws[each.law] if each.law >= 0 else None,
            )
            for each in reversed(sorted(branch.mismatches, key=lambda each: each.law < 0))  # noqa: C413
            if each.kind != MORPHOLOGY
        }
        keys = zip(branch.sets.tolist(), branch.members.tolist())
        return {key: (own, failures.get(key)) for key, own in zip(keys, steps)}
