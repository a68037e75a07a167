"""The laws of each branch of a history, and everything that they leave unexplained."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...data import Ragged
from ...data.ragged import offsets_of, spans
from ...jit import parallel_map
from ...laws.application import SOUND, Cascade
from ...laws.blame import blamed_events
from ...laws.induction import ROUNDS, LawFinder
from ...laws.notation import Rule
from ...laws.stages import Branch, LawStage
from ..branches import branches_of
from ..subtrees import History
from .constraints import Constraints

Sounds = tuple[int, ...]
EXCEPTION, SPORADIC, MORPHOLOGY = _KINDS = "exception", "sporadic", "morphology"
_EFFORT, _MOST_ROUNDS = 30_000, 24  # few pairs of words leave time for more rounds
_FREQUENT, _FEWEST, _COMMON = 8, 4, 0.25  # sets; or fewer, if they are this share of the sound's


class Law(NamedTuple):
    """What one rule does to one sound. A frequent change that follows no rule has none."""

    order: int  # of the rule, from 1
    rule: Rule | None
    source: Sounds
    target: Sounds
    examples: list[int]  # sets


class Mismatch(NamedTuple):
    """Where a word is not what the laws make of its parent."""

    set_index: int
    member: int  # -1 at an inner node
    kind: str
    law: int  # among those of the branch; -1 unless it is an EXCEPTION
    expected: Sounds
    found: Sounds


@dataclass(frozen=True, eq=False)
class BranchLaws:
    node: int
    rules: list[Rule]
    laws: list[Law]
    mismatches: list[Mismatch]
    sets: np.ndarray  # per word
    members: np.ndarray  # per word: its member, or -1 at an inner node
    old: Ragged
    new: Ragged
    edits: np.ndarray  # (3, cells): a word, its derived sound and its real one


def laws_of_branches(
    history: History, finder: LawFinder, constraints: Constraints
) -> list[BranchLaws]:
    cells, size = branches_of(history), len(finder.inventory)
    starts, set_of = (
        offsets_of(np.bincount(cells.branch, minlength=len(cells.node))),
        history.set_index[cells.upper],
    )
    rounds = max(ROUNDS, min(_MOST_ROUNDS, _EFFORT // max(len(cells.node), 1)))
    order = np.argsort(cells.node, kind="stable")

    def analyse(words: np.ndarray) -> BranchLaws:
        lengths, node = np.diff(starts[words[:, None] + [0, 1]])[:, 0], int(cells.node[words[0]])
        at, word = spans(starts[words], lengths), np.repeat(np.arange(len(words)), lengths)
        source, target = cells.source[at], cells.target[at]
        old, new = (
            Ragged(side[side > 0], offsets_of(np.bincount(word[side > 0], minlength=len(words))))
            for side in (source, target)
        )
        partner = np.where(source > 0, np.cumsum(source > 0) - 1 - old.offsets[word], -1)[
            target > 0
        ]
        branch = Branch(old, new, partner, cells.weight[words], size)
        given = constraints.rules(node, True)
        rules, stage = finder.find(branch, given, constraints.rules(node, False), rounds)
        sets, members = set_of[words], cells.member[words]
        laws, mismatches = _account(rules, stage, sets, members)
        # The search may keep a change that no word bears out, if its sound was wrong before too.
        while idle := [each for each in laws if not each.examples and each.rule not in given]:
            rules = _without(rules, idle)
            stage = branch.start().after(Cascade.of(rules, size), range(len(rules)))
            laws, mismatches = _account(rules, stage, sets, members)
        edits = stage.edits & np.array([[-1], [SOUND], [-1]], np.int32)
        return BranchLaws(node, rules, laws, mismatches, sets, members, old, new, edits)

    branches = np.split(order, np.flatnonzero(np.diff(cells.node[order])) + 1) if len(order) else []
    return parallel_map(analyse, branches, "Finding sound laws")


def _without(rules: list[Rule], laws: list[Law]) -> list[Rule]:
    left: list[Rule | None] = list(rules)
    for law in laws:
        rule = left[law.order - 1]
        left[law.order - 1] = rule and rule.without(law.source)
    return [rule for rule in left if rule]


def _account(
    rules: list[Rule], stage: LawStage, sets: np.ndarray, members: np.ndarray
) -> tuple[list[Law], list[Mismatch]]:
    """A wrong sound is laid to the last rule that touched it."""
    events = stage.derivation
    keys = list(
        zip(events.rule.tolist(), (tuple(filter(None, each)) for each in events.found.tolist()))
    )
    unused = {*range(len(rules))} - {rule for rule, _ in keys}
    listed = sorted(
        {*keys, *((at, tuple(item.sounds[0] for item in rules[at].source)) for at in unused)}
    )
    law_of_event = np.array(
        [*map({key: at for at, key in enumerate(listed)}.__getitem__, keys), -1]
    )

    blamed = blamed_events(stage)
    confirmed = np.setdiff1d(np.arange(len(keys)), blamed)
    examples: list[set[int]] = [set() for _ in listed]
    for law, index in zip(law_of_event[confirmed].tolist(), sets[events.word[confirmed]].tolist()):
        examples[law].add(index)
    laws = [
        Law(at + 1, rules[at], found, rules[at].outcome(found), sorted(own))
        for (at, found), own in zip(listed, examples)
    ]
    mismatches = list(_mismatches(stage, law_of_event[blamed], sets, members))
    return laws + _frequent(mismatches, stage), mismatches


def _mismatches(
    stage: LawStage, law: np.ndarray, sets: np.ndarray, members: np.ndarray
) -> Iterator[Mismatch]:
    """Neighbouring gains or losses with the same law, or none, are one mismatch."""
    word, old, new = stage.edits
    shape = np.where(stage.wrong, 1 + (old > 0) + 2 * (new > 0), 0)
    opens, replaced = np.diff(word, prepend=-1) != 0, shape == 4
    cuts = np.flatnonzero(
        opens | replaced | (np.diff(shape, prepend=-1) != 0) | (np.diff(law, prepend=-2) != 0)
    )
    start, stop = (each[stage.wrong[cuts]] for each in (cuts, np.append(cuts[1:], len(word))))
    outermost = opens[start] | np.append(opens, True)[stop]
    block = outermost & ((old[start] == 0) | ((new[start] == 0) & (stop > start + 1)))
    kinds = np.where(law[start] >= 0, 0, 1 + block)
    olds, news = tuple((old & SOUND).tolist()), tuple(new.tolist())
    about = sets[word[start]], members[word[start]], kinds, law[start], start, stop
    for index, member, kind, broken, first, end in zip(*(each.tolist() for each in about)):
        expected, found = (
            olds[first:end] if olds[first] else (),
            news[first:end] if news[first] else (),
        )
        yield Mismatch(index, member, _KINDS[kind], broken, expected, found)


def _frequent(mismatches: list[Mismatch], stage: LawStage) -> list[Law]:
    found: dict[tuple[Sounds, Sounds], set[int]] = {}
    for each in mismatches:
        if each.kind == SPORADIC and len(each.expected) < 2 and len(each.found) < 2:
            found.setdefault((each.expected, each.found), set()).add(each.set_index)
    occurs = np.bincount(stage.derivation.words.values)
    return [
        Law(0, None, old, new, sorted(sets))
        for (old, new), sets in sorted(found.items(), key=lambda each: (-len(each[1]), each[0]))
        if len(sets) >= _FREQUENT or (old and len(sets) >= max(_FEWEST, _COMMON * occurs[old[0]]))
    ]
