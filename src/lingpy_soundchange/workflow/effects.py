"""What each decision changed, against the same run without any."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ..io.decisions import Decision
from ..laws.notation import Rule
from ..reconstruction.comparative.constraints import GivenForm, GivenLaw, Renaming
from ..reconstruction.comparative.family import Settlement
from ..reconstruction.comparative.method import Analysis
from ..reconstruction.comparative.sound_laws import BranchLaws
from .decisions import Constraint, Ruling


class Effect(NamedTuple):
    decision: Decision
    forms: int  # the listed forms of its node that it changed
    fit: float  # its share of the change in fit; below 0 is better
    remark: str

    def __str__(self) -> str:
        changed = f"{self.forms:,} form{'s' * (self.forms != 1)} changed, fit {self.fit:+.4f}"
        return f"{self.decision}: {changed}" + f"; {self.remark}" * bool(self.remark)


def effects_of(ruling: Ruling, before: Analysis, after: Analysis, rows: np.ndarray) -> list[Effect]:
    """A changed sound is laid to the decisions that bear on its pattern, or else on its phoneme.

    What is left of the change in fit, mostly from laws found anew, is laid to none. `rows` are the
    forms of the history that were asked for.
    """
    decisions, found = list(ruling.constraints.items()), {}
    gained = (after.fit.of_sets - before.fit.of_sets) / after.fit.sounds
    for old, new in zip(before.settlements, after.settlements):
        tree = new.columns.tree
        own = [each for each in decisions if tree.root_of[each[1].node] == new.family.root]
        for node in {_node_of(constraint, new) for _, constraint in own}:
            here = [each for each in own if _node_of(each[1], new) == node]
            shares = list(_shares([each[1] for each in here], old, new, node))
            changed = _changed_forms(before, after, node, rows)
            total = np.bincount(np.concatenate(shares), minlength=len(gained)).clip(1)
            for (decision, constraint), sets in zip(here, shares):
                fit = (
                    _law_fit(constraint, before, after)
                    if isinstance(constraint, GivenLaw) and not len(sets)
                    else (gained[sets] / total[sets]).sum()
                )
                remark = _remark(constraint, new, after)
                if isinstance(constraint, Renaming) and not decision.node and after.settlements[1:]:
                    remark = "; ".join(filter(None, [f"only in {tree.names[node]}", remark]))
                found[decision] = Effect(decision, int(changed[sets].sum()), float(fit), remark)
    return [found[decision] for decision, _ in decisions if decision in found]


def _changed_forms(before: Analysis, after: Analysis, node: int, rows: np.ndarray) -> np.ndarray:
    """Per set. A form that is merely projected to the node counts only if it was asked for."""
    old, new = before.assembled[0], after.assembled[0]
    listed, changed = ~new.subtrees.projected, np.zeros(len(new.alignments), bool)
    listed[rows] = True
    own = np.flatnonzero(listed & (new.subtrees.node == node))
    changed[new.set_index[own]] = [
        [*filter(None, old.states[row])] != [*filter(None, new.states[row])] for row in own.tolist()
    ]
    return changed


def _node_of(constraint: Constraint, settlement: Settlement) -> int:
    parents = settlement.columns.tree.parent
    return int(parents[constraint.node]) if isinstance(constraint, GivenLaw) else constraint.node


def _shares(
    constraints: list[Constraint], old: Settlement, new: Settlement, node: int
) -> Iterator[np.ndarray]:
    """Per constraint: the changed sets that it bears on."""
    columns, before, after = new.columns, old.labels_at(node), new.labels_at(node)
    differs = before != after
    differs[[column for column, _ in getattr(new.ancestors.get(node), "extras", ())]] = True
    changed, pattern = np.flatnonzero(differs), new.survey.patterns.of_column
    spans = {
        each: np.arange(*columns.offsets[columns.sets.searchsorted(each.set_index) :][:2])
        for each in constraints
        if isinstance(each, GivenForm)
    }
    taught = np.zeros(len(columns), bool)
    for rows in (*spans.values(), *new.reach.values()):
        taught[rows] = True
    changed, size = changed[~taught[changed]], int(max(before.max(), after.max())) + 1
    by_pattern, by_change = pattern * size + after, before * size + after
    nearest = np.isin(by_pattern[changed], by_pattern[taught])
    for constraint in constraints:
        rows = (
            spans[constraint]
            if isinstance(constraint, GivenForm)
            else new.reach.get(constraint, np.zeros(0, int))
        )
        spread = np.where(
            nearest,
            np.isin(by_pattern[changed], by_pattern[rows]),
            np.isin(by_change[changed], by_change[rows]),
        )
        reached = np.append(
            rows[differs[rows]], changed[spread & isinstance(constraint, GivenForm)]
        )
        yield np.unique(columns.sets[columns.set_of[reached]])


def _law_fit(law: GivenLaw, before: Analysis, after: Analysis) -> float:
    """The laws given for a branch share what it gained."""
    costs = [each.fit.of_branches.get(law.node, 0.0) for each in (before, after)]
    return (
        (costs[1] - costs[0])
        / after.fit.sounds
        / sum(each.node == law.node for each in after.constraints.laws)
    )


def _remark(constraint: Constraint, settlement: Settlement, analysis: Analysis) -> str:
    if isinstance(constraint, Renaming):
        rows = settlement.reach.get(constraint, np.zeros(0, int))
        if not len(rows):
            return "it no longer applies: the node has no such sound or pattern"
        if clashes := len(
            np.unique(
                settlement.columns.set_of[
                    rows[settlement.labels_at(constraint.node)[rows] != constraint.sound]
                ]
            )
        ):
            return (
                f"it conflicts with other decisions in {clashes:,} of its sets, where these count"
            )
    if isinstance(constraint, GivenLaw) and constraint.holds:
        for branch in (each for each in analysis.branches if each.node == constraint.node):
            own = [at for at, law in enumerate(branch.laws) if law.rule == constraint.rule]
            examples = len({index for at in own for index in branch.laws[at].examples})
            against = len({each.set_index for each in branch.mismatches if each.law in own})
            if examples or against:
                return f"{examples:,} sets for, {against:,} against" + _sequel(
                    branch, own, analysis
                )
        return "it applies to no word"
    return ""


def _sequel(branch: BranchLaws, own: list[int], analysis: Analysis) -> str:
    """A false law has no exceptions if a law that is found for the purpose makes it good."""
    given, symbols = (
        analysis.constraints.rules(branch.node, True),
        analysis.comparison.inventory.symbols,
    )
    undone: dict[Rule, set[int]] = {}
    for first, later in product((branch.laws[at] for at in own), branch.laws):
        follows = later.order > first.order and later.source == first.target
        if follows and later.rule and later.rule not in given:
            undone.setdefault(later.rule, set()).update({*first.examples} & {*later.examples})
    if not (sets := set().union(*undone.values())):
        return ""
    main = max(undone, key=lambda rule: len(undone[rule]))
    return (
        f", but {len(sets):,} are for it only with a later law such as {main.spell(symbols, True)}"
    )
