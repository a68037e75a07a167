"""Decisions as constraints on the model, with those that conflict or no longer apply."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ..data import Tree, Wordlist
from ..errors import SoundChangeError
from ..io.decisions import FORM, LAW, LOAN, NOT_LAW, PHONEME, Decision
from ..laws.classes import SoundClasses
from ..laws.notation import NOTHING, parse_rule, symbols_in
from ..limits import MAX_LAWS, MAX_SOUNDS, MAX_WORD_SEGMENTS
from ..reconstruction.comparative.constraints import Constraints, GivenForm, GivenLaw, Renaming
from ..reconstruction.comparative.method import Comparison
from ..reconstruction.methods import Evidence
from ..reconstruction.stress import MARKS, stress_of
from ..sounds import GAP, VOWEL, Inventory
from ..sounds.inventory import kind_of
from ..sounds.lookup import look_up
from ..sounds.segments import sounds_of
from ..sounds.transcription import is_several_sounds, running_text, segment_ipa, tidy_segments
from .ancestors import find_inner_node, suggest

Constraint = GivenForm | Renaming | GivenLaw


def in_segments(decisions: Sequence[Decision], wordlist: Wordlist) -> list[Decision]:
    """With each form cut into segments as the dataset cuts its words."""
    symbols = {*wordlist.inventory.symbols, *wordlist.inventory.keys}

    @cache
    def is_one_segment(parts: tuple[str, ...]) -> bool:
        if "".join(parts) not in symbols:
            return False
        text = re.sub(f"[{MARKS}]", "", " | ".join(["", *wordlist.segments, ""]))
        return text.count(f" {''.join(parts)} ") > text.count(f" {' '.join(parts)} ")

    def segments(value: str) -> str:
        tokens = tidy_segments(value).split()
        uncut = sum(token not in symbols and is_several_sounds(token) for token in tokens)
        if len(tokens) > 1 and 2 * uncut <= len(tokens):
            return " ".join(_stress_on_vowels(tokens))
        parts, tokens = _running_sounds(value), []
        while parts:
            size = next((n for n in (3, 2) if parts[1:] and is_one_segment(tuple(parts[:n]))), 1)
            tokens.append("".join(parts[:size]))
            del parts[:size]
        return " ".join(_stress_on_vowels(tokens))

    return [
        each._replace(value=segments(each.value)) if each.kind == FORM else each
        for each in decisions
    ]


def _running_sounds(value: str) -> list[str]:
    """Stress marks stand apart."""
    stretches = re.split(f"([{MARKS}])", running_text(value))
    return [
        s
        for each in stretches
        for s in ([each] if each in MARKS else segment_ipa(each).split())
        if s
    ]


def _stress_on_vowels(tokens: list[str]) -> list[str]:
    """A mark may stand before the syllable, but it is the vowel that is stressed."""
    bare = [token.lstrip(MARKS) for token in tokens]
    is_vowel = [kind_of(look_up(each).name) == VOWEL for each in bare]
    marks = stress_of(tokens, list(range(len(tokens))), is_vowel)
    return [mark + each for mark, each in zip(marks, bare) if each]


def _symbols(decision: Decision) -> list[str]:
    """The sounds of a form, or the symbol of a phoneme."""
    tokens = decision.value.lstrip("*").split()
    sounds = [sound for token in tokens for sound in sounds_of(token)]
    if decision.kind == PHONEME and len(sounds) != 1 and tokens != [NOTHING]:
        raise SoundChangeError(
            f"{decision.where}: a phoneme takes one symbol, not {decision.value!r}."
        )
    if decision.kind == FORM and not 0 < len(sounds) <= MAX_WORD_SEGMENTS:
        raise SoundChangeError(
            f"{decision.where}: a form has from 1 to {MAX_WORD_SEGMENTS} sounds."
        )
    return sounds


def with_symbols(decisions: Sequence[Decision], inventory: Inventory) -> Inventory:
    classes = SoundClasses(inventory)
    written = [s for each in decisions if each.kind in (FORM, PHONEME) for s in _symbols(each)]
    written += [
        s
        for each in decisions
        if each.kind in (LAW, NOT_LAW)
        for s in symbols_in(each.value, classes)
    ]
    if len(extended := inventory.extended(written)) > MAX_SOUNDS + 500:
        raise SoundChangeError("The decisions hold too many symbols. Put spaces between sounds.")
    return extended


@dataclass
class Ruling:
    """Each decision either has a constraint, is a loan, or is among the `problems`."""

    constraints: dict[Decision, Constraint] = field(default_factory=dict)
    loans: list[Decision] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def mark_loans(self, decisions: Sequence[Decision], wordlist: Wordlist) -> np.ndarray:
        """Per form."""
        loans, index = np.zeros(len(wordlist), bool), dict[str, int]()
        for decision in (each for each in decisions if each.kind == LOAN):
            index = index or {key: at for at, key in enumerate(wordlist.form_ids)}
            if decision.subject in index:
                loans[index[decision.subject]] = True
                self.loans.append(decision)
            else:
                self.problems.append(f"{decision} no longer applies: there is no such form")
        return loans

    def resolve(
        self, decisions: Sequence[Decision], evidence: Evidence, comparison: Comparison
    ) -> Constraints:
        """Of two that conflict, the later counts; a word of the dataset goes before both."""
        resolver = _Resolver(evidence, comparison)
        attested = {
            (FORM, each.node, each.set_index): each for each in comparison.attested_ancestors
        }
        latest: dict[tuple, Decision] = {}
        for decision in (each for each in decisions if each.kind != LOAN):
            try:
                key, constraint = resolver.resolved(decision)
            except LookupError as reason:
                self.problems.append(f"{decision} no longer applies: {reason}")
                continue
            if key in attested:
                if attested[key][:3] != constraint[:3]:
                    self.problems.append(
                        f"{decision} conflicts with the ancestor's own word, which counts"
                    )
                continue
            if key in latest and self.constraints[latest[key]] == constraint:
                continue
            if key in latest:
                self.problems.append(f"{latest[key]} conflicts with {decision}, which counts")
                del self.constraints[latest[key]]
            latest[key], self.constraints[decision] = decision, constraint
        if (
            len(laws := list(self._of(GivenLaw))) > MAX_LAWS
            and np.bincount([each.node for each in laws]).max() > MAX_LAWS
        ):
            raise SoundChangeError(f"A branch may be given {MAX_LAWS} laws at most.")
        return Constraints(list(self._of(GivenForm)), list(self._of(Renaming)), laws)

    def _of(self, kind: type) -> Iterator:
        return (each for each in self.constraints.values() if isinstance(each, kind))


class _Resolver:
    def __init__(self, evidence: Evidence, comparison: Comparison) -> None:
        self.evidence, self.comparison, self.tree = evidence, comparison, comparison.tree
        self.units: dict[str, list[int]] = {}
        for index, set_id in enumerate(evidence.sets.ids):
            self.units.setdefault(set_id, []).append(index)

    def resolved(self, decision: Decision) -> tuple[tuple, Constraint]:
        """What it decides on, and how. Raises LookupError if the data no longer have that."""
        inventory = self.comparison.inventory
        if decision.kind in (LAW, NOT_LAW):
            try:
                rule = parse_rule(decision.value, self.comparison.finder.classes)
            except SoundChangeError as error:
                raise SoundChangeError(
                    f"{decision.where}: cannot read the rule {decision.value[:80]!r}: {error}."
                ) from None
            if self.tree.parent[node := self._node(decision, leaves=True)] < 0:
                raise LookupError("the root has no branch above it")
            return (LAW, node, rule.spell(inventory.symbols)), GivenLaw(
                node, rule, decision.kind == LAW
            )
        sounds = tuple(map(inventory.index, _symbols(decision)))
        if decision.kind == FORM:
            index, node = self._set(decision)
            return (FORM, node, index), GivenForm(index, node, sounds)
        subject: int | str = decision.subject.lstrip("*")
        if decision.subject.casefold().startswith("p-"):
            subject = decision.subject.casefold()
        elif look_up(str(subject)).key in inventory.keys or subject in inventory.symbols:
            subject = inventory.index(str(subject))
        else:
            raise LookupError("there is no such sound or pattern")
        node = self._node(decision) if decision.node else self._root_with(subject)
        return (PHONEME, node, subject), Renaming(node, subject, (*sounds, GAP)[0])

    def _root_with(self, subject: int | str) -> int:
        families = sorted(
            self.comparison.families, key=lambda each: -len(each.survey.columns.leaves)
        )
        for family in families * (isinstance(subject, str) and len(families) > 1):
            if (
                subject
                in family.table(family.root, family.guess.decided(family.survey)).identified()
            ):
                return family.root
        return families[0].root

    def _node(self, decision: Decision, leaves: bool = False) -> int:
        tree = self.tree
        for spell in (str, str.casefold) * leaves:
            for labels in ([*map(spell, tree.ids)], [*map(spell, tree.names)]):
                if labels.count(spell(decision.node)) == 1:
                    return labels.index(spell(decision.node))
        try:
            return find_inner_node(tree, decision.node)
        except SoundChangeError as error:
            if (node := _common_ancestor(tree, decision.clade.split())) >= 0:
                return node
            if leaves:
                hint = suggest(decision.node, [*tree.ids[::-1], *tree.names]).rstrip(".")
                raise LookupError(
                    f"the tree has no node or language of this name. {hint}"
                ) from None
            raise LookupError(str(error).rstrip(".")) from None

    def _set(self, decision: Decision) -> tuple[int, int]:
        sets, tree = self.evidence.sets, self.tree
        if decision.subject not in self.units:
            raise LookupError("no cognate set with an inherited word has this ID")
        node = self._node(decision) if decision.node else -1
        for index in sorted(self.units[decision.subject], key=lambda at: -len(sets.members(at))):
            leaves = self.evidence.leaf[sets.members(index)]
            own = node if node >= 0 else int(tree.root_of[leaves[0]])
            reflexes = (leaves > own) & (leaves < tree.end[own]) & tree.is_leaf[leaves]
            if (reflexes | (leaves == own)).any():
                return index, own
        raise LookupError("the set has no reflex below the node")


def _common_ancestor(tree: Tree, ids: Sequence[str]) -> int:
    known = len(ids) > 1 and all(each in tree.ids for each in ids)
    return tree.common_ancestor(list(map(tree.ids.index, ids))) if known else -1
