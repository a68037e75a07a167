"""One family: its root, the nodes that the linguist has decided on, and then all the others."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...data import Ragged
from ...data.ragged import spans
from ...laws.application import derive
from ...laws.environments import Environments
from ...learning.network import Networks
from ...sounds import GAP
from ..subtrees import Doubts
from .analogy import Analogy
from .columns import tally
from .confidence import calibrated, with_rival_roots
from .constraints import Constraints, GivenForm, GivenLaw, Renaming
from .contrasts import with_contrasts, without_twins
from .descent import FREE, InnerNodes
from .known import Extras, Known, spelled_out
from .labels import Draft
from .phonemes import Tabulation
from .placing import place
from .scoring import Guess, drafted
from .survey import Survey

_FOLDS = 5


@dataclass(eq=False)
class Ancestor:
    """The words of one node. The arrays are per column."""

    guess: Guess
    labels: np.ndarray
    fixed: np.ndarray  # the linguist has decided it
    extras: Extras = field(default_factory=dict)
    known: Known | None = None


@dataclass(frozen=True, eq=False)
class Family:
    """All that does not depend on decisions."""

    root: int
    survey: Survey
    networks: Networks
    environments: Environments

    def table(self, node: int, labels: np.ndarray) -> Tabulation:
        return Tabulation(self.survey, node, labels, self.environments)

    @cached_property
    def draft(self) -> Draft:
        return drafted(self.survey, self.networks)

    @cached_property
    def guess(self) -> Guess:
        guess = without_twins(self.survey, Guess.of(self.draft))
        return with_contrasts(self.table(self.root, guess.decided(self.survey)), guess)

    @cached_property
    def analogy(self) -> Analogy:
        return Analogy(self.survey, self.guess)

    def cells_at(self, node: int, states: Ragged) -> tuple[np.ndarray, np.ndarray]:
        """The columns of the sets that reach a node, and where they are among the `states`."""
        columns = self.survey.columns
        rows = np.flatnonzero(columns.trees.node == node)
        sets, widths = columns.trees.offsets.searchsorted(rows, "right") - 1, states.lengths[rows]
        return spans(columns.offsets[sets], widths), spans(states.offsets[rows], widths)


class Settlement:
    """A family under some constraints."""

    def __init__(self, family: Family, constraints: Constraints) -> None:
        self.family, self.survey, self.columns = family, family.survey, family.survey.columns
        self.reach: dict[Renaming | GivenLaw, np.ndarray] = {}  # the columns that each concerned
        root, tree, guess = family.root, self.columns.tree, family.guess
        self.ancestors = {
            root: Ancestor(guess, guess.decided(self.survey), np.zeros(len(self.columns), bool))
        }
        self.analogies = {root: family.analogy} if constraints.forms else {}
        forms = [each for each in constraints.forms if each.set_index in self._own_index]
        renamings = [each for each in constraints.renamings if tree.root_of[each.node] == root]
        for node in sorted({each.node for each in forms} | {each.node for each in renamings}):
            self._learn(node, [each for each in forms if each.node == node])
            self._rename(node, [each for each in renamings if each.node == node])
            self._hand_up(node)
        made: set[tuple[int, int]] = set()  # by earlier laws of a branch, for later ones to change
        for law in (each for each in constraints.laws if tree.root_of[each.node] == root):
            if not (
                law.holds
                and any((law.node, s) in made for item in law.rule.source for s in item.sounds)
            ):
                self._obey(law)
            made |= {
                (law.node, sound) for item in law.rule.target * law.holds for sound in item.sounds
            }

    @cached_property
    def _own_index(self) -> dict[int, int]:
        return {index: at for at, index in enumerate(self.columns.sets.tolist())}

    @cached_property
    def descended(self) -> tuple[Ragged, np.ndarray]:
        return InnerNodes(
            self.survey, {node: self.ancestors[node].labels for node in sorted(self.ancestors)}
        ).states()

    def _changed(self) -> None:
        vars(self).pop("descended", None)

    def labels_at(self, node: int) -> np.ndarray:
        """Per column; the gap in the sets that do not reach the node."""
        if node == self.family.root:
            return self.ancestors[node].labels
        states, labels = self.descended[0], np.zeros(len(self.columns), np.int64)
        if self.columns.tree.is_leaf[node]:
            cells = np.flatnonzero(self.columns.leaf[self.columns.member] == node)[::-1]
            labels[self.columns.column[cells]] = self.columns.sound[cells]
        else:
            rows, cells = self.family.cells_at(node, states)
            labels[rows] = states.values[cells]
        return labels

    def _ancestor(self, node: int) -> Ancestor:
        """Until now it was what the root and the reflexes made it."""
        if node not in self.ancestors:
            labels, root = self.labels_at(node), self.ancestors[self.family.root].guess
            states = root.states.copy()
            absent = ~(states == labels[:, None]).any(axis=1)
            states[absent, -1] = labels[absent]
            own = (states == labels[:, None]).argmax(axis=1)[:, None] == np.arange(states.shape[1])
            guess = Guess(states, 0.2 * root.chances + 0.8 * own)
            self.ancestors[node] = Ancestor(guess, labels, np.zeros(len(labels), bool))
            self._before = labels.copy()
        self._changed()
        return self.ancestors[node]

    def _learn(self, node: int, forms: list[GivenForm]) -> None:
        ancestor = self._ancestor(node)
        if not forms:
            return
        sets, words = (
            np.array([self._own_index[each.set_index] for each in forms]),
            Ragged.from_rows(each.sounds for each in forms),
        )
        ancestor.known = known = Known.of(
            self.columns, sets, words, place(self.survey, sets, words)
        )
        analogy = self.analogies.setdefault(node, Analogy(self.survey, ancestor.guess))
        rows = np.setdiff1d(np.arange(len(self.columns)), known.rows)
        lesson = analogy.lesson(known)
        states, chances = ancestor.guess.states.copy(), ancestor.guess.chances.copy()
        if len(rows):
            learned = analogy.revised(lesson, rows, ancestor.labels.clip(0))
            width = learned.states.shape[1]
            states[rows], chances[rows] = GAP, 0
            states[rows, :width], chances[rows, :width] = learned.states, learned.chances
        ancestor.guess = Guess(states, chances)
        ancestor.labels = ancestor.guess.decided(self.survey)
        ancestor.labels[known.rows], ancestor.fixed[known.rows] = known.labels, True
        ancestor.extras = known.extras | analogy.extras(lesson, ancestor.labels, rows)

    def _rename(self, node: int, renamings: list[Renaming]) -> None:
        """All at once, so that two sounds can change places; a pattern goes before its phoneme."""
        if not renamings:
            return
        ancestor, by_id = self.ancestors[node], dict[str, np.ndarray]()
        before = ancestor.labels.copy()
        if any(isinstance(each.subject, str) for each in renamings):
            plain = Settlement(self.family, Constraints())
            for at in dict.fromkeys((self.family.root, node)):
                for labels in (plain.labels_at(at), self.ancestors[at].labels):
                    table = self.family.table(at, labels)
                    by_id |= {key: each.columns for key, each in table.identified().items()}
        given = ancestor.fixed.copy()
        for renaming in sorted(renamings, key=lambda each: isinstance(each.subject, str)):
            if isinstance(renaming.subject, str):
                rows = self._with_strays(by_id.get(renaming.subject, np.zeros(0, int)), before)
            else:
                rows = np.flatnonzero(before == renaming.subject)
            self.reach[renaming], rows = rows, rows[~given[rows]]
            ancestor.labels[rows], ancestor.fixed[rows] = renaming.sound, True

    def _with_strays(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """A pattern's columns, and those like them in sets of a single language."""
        keys = self.survey.patterns.of_column * (labels.max() + 1) + labels
        return np.union1d(
            rows, np.flatnonzero(np.isin(keys, keys[rows]) & (self.columns.witnesses < 1.5))
        )

    def _hand_up(self, node: int) -> None:
        """Above the common ancestor of a set there is no other evidence."""
        tree, columns, own = self.columns.tree, self.columns, self.ancestors[node]
        below = (columns.leaf > node) & (columns.leaf < tree.end[node])
        reached = np.bincount(columns.alignments.set_index, below)[columns.set_of]
        only = reached == np.diff(columns.alignments.offsets)[columns.set_of]
        for upper, ancestor in self.ancestors.items():
            if upper < node < tree.end[upper]:
                follows = only & ~ancestor.fixed & (ancestor.labels == self._before)
                follows &= (
                    tally(columns.set_of, np.where(follows, own.labels, ancestor.labels) > 0) > 0
                )
                ancestor.labels[follows] = own.labels[follows]
        if node != self.family.root:
            own.labels[reached == 0] = FREE

    def _obey(self, law: GivenLaw) -> None:
        """A law that holds gets its source if the parent lacks it; one that does not loses it."""
        tree, rule = self.columns.tree, law.rule
        parent = int(tree.parent[law.node])
        if len(rule.source) != 1 or len(rule.target) > 1:
            return
        old, new = self.labels_at(parent), self.labels_at(law.node)
        below = (self.columns.leaf >= law.node) & (self.columns.leaf < tree.end[law.node])
        reached = self.columns.total(below[self.columns.member]) > 0
        sources = rule.source[0].sounds
        if law.holds and rule.source[0].name:  # a class stands for those sounds that there are
            return
        if law.holds and len(sources) > 1 and not any(len(t.sounds) > 1 for t in rule.target):
            sources = tuple(np.setdiff1d(sources, old).tolist())  # and so may a merger's list
        for source in sources:
            target = (*rule.outcome([source]), GAP)[0]
            # Where the law would apply, if the parent had its source.
            supposed = np.where(reached & (new == target) & (old > 0), source, old)
            applies = reached & (supposed == source) & self._applies(law, supposed)
            meets = applies & (new == target)
            if law.holds and (applies & (old == source)).sum() < 2:
                self._set(parent, self._best_pattern(meets & (old != source), source), source, law)
            elif not law.holds:
                rows = np.flatnonzero(meets & (old == source))
                self._set(parent, rows, target or FREE, law)

    def _applies(self, law: GivenLaw, labels: np.ndarray) -> np.ndarray:
        kept = np.flatnonzero(labels > 0)
        offsets = kept.searchsorted(self.columns.offsets)
        events = derive(
            [law.rule], Ragged(labels[kept], offsets), len(self.survey.phonetics.inventory)
        )
        return (
            np.bincount(kept[offsets[events.word] + events.event_place // 2], minlength=len(labels))
            > 0
        )

    def _best_pattern(self, possible: np.ndarray, source: int) -> np.ndarray:
        """The columns of the pattern that most likely had this source."""
        survey, pattern = self.survey, self.survey.patterns.of_column
        fit = (np.exp(-3 * survey.phonetics.distance[source, survey.top]) * survey.share).sum(
            axis=1
        )
        fit += 3 * ((survey.top == source) * survey.share).sum(axis=1)
        scores = np.bincount(pattern, possible * fit) / np.sqrt(np.bincount(pattern, possible) + 1)
        return np.flatnonzero(possible & (pattern == scores.argmax()))

    def _set(self, node: int, rows: np.ndarray, sound: int, law: GivenLaw) -> None:
        """At a node, and at those above it that had the same sound."""
        if sound == FREE or not len(rows):
            return
        tree, old = self.columns.tree, self.labels_at(node).copy()
        for upper in sorted(self.ancestors):
            if upper < node < tree.end[upper]:
                ancestor = self.ancestors[upper]
                follows = rows[(ancestor.labels[rows] == old[rows]) & ~ancestor.fixed[rows]]
                ancestor.labels[follows] = sound
        if node not in self.ancestors:
            self._ancestor(node).labels[:] = FREE
        own = self._ancestor(node)
        own.labels[rows[~own.fixed[rows]]] = sound
        self.reach[law] = np.union1d(self.reach.get(law, rows), rows)

    def doubts(self) -> Doubts:
        """Per value of the states. An inner node is as sure as the root where they agree, and the
        surer the more of its own reflexes have its sound."""
        (states, support), root = self.descended, self.family.root
        column = spans(
            self.columns.offsets[
                self.columns.trees.offsets.searchsorted(np.arange(len(states)), "right") - 1
            ],
            states.lengths,
        )
        at_root = calibrated(
            self.survey,
            self.ancestors[root].guess,
            self.ancestors[root].labels,
            self.ancestors[root].known,
        )
        same, top = states.values == self.ancestors[root].labels[column], self.survey.top[column]
        chance = support + (1 - support) * np.where(same, at_root.chance[column], 0.5)
        rival = np.where(
            same, at_root.rival[column], np.where(top[:, 0] == states.values, top[:, 1], top[:, 0])
        )
        share = np.where(same, at_root.rival_chance[column] / (1.001 - at_root.chance[column]), 0.5)
        found = Doubts(chance, rival, (1 - chance) * share.clip(max=1))
        for node, ancestor in self.ancestors.items():
            rows, cells = self.family.cells_at(node, states)
            if node == root or ancestor.known:
                own = calibrated(self.survey, ancestor.guess, ancestor.labels, ancestor.known)
                if node == root and not ancestor.known:
                    own = with_rival_roots(own, self.columns, ancestor.labels, states, column)
                for values, of_columns in zip(found, own):
                    values[cells] = of_columns[rows]
            (
                found.chance[cells[ancestor.fixed[rows]]],
                found.rival_chance[cells[ancestor.fixed[rows]]],
            ) = 1, 0
        return found

    def second_opinions(self, node: int) -> dict[int, tuple[tuple[int, ...], float]]:
        """By set: each given form of a node as the others predict it, and the confidence in
        that."""
        ancestor, set_of = self.ancestors[node], self.columns.set_of
        found: dict[int, tuple[tuple[int, ...], float]] = {}
        if (known := ancestor.known) is None:
            return found
        analogy, fold = (
            self.analogies[node],
            np.unique(set_of[known.rows], return_inverse=True)[1] % _FOLDS,
        )
        for hidden in (fold == number for number in np.unique(fold) if fold.any()):
            rows, others = known.rows[hidden], analogy.lesson(known.only(~hidden))
            guess, labels = analogy.guess(others, rows), ancestor.labels.clip(0)
            labels[rows] = guess.states[np.arange(len(rows)), guess.chances.argmax(axis=1)]
            words = spelled_out(labels, rows, set_of, analogy.extras(others, labels, rows))
            doubt = np.bincount(set_of[rows], 1 - guess.chances.max(axis=1))
            found |= {
                int(self.columns.sets[at]): (word, max(1 - doubt[at] / len(word), 0))
                for at, word in words.items()
                if word
            }
        return found
