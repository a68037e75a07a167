"""Patterns as a linguist tabulates them, and their grouping into phonemes.

Patterns of one proto-sound must be in complementary distribution. Two that are regular and stand
in the same environments are two phonemes, whatever their reflexes look like.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data import Ragged
from ...data.ragged import offsets_of
from ...laws.environments import Environments
from ...laws.notation import Rule
from ...sounds import GAP, TONE
from .columns import tally
from .scoring import Guess
from .survey import Survey

_WITNESSES = 3  # languages in which a complementary distribution is checked
_FEWEST = 4  # sets that establish a contrast
_MINORITY = 0.15
_STRAY = 0.1  # the share of a pattern's words in a language that may have the other's reflex
_CLEAN = 0.04  # the share of irregular reflexes up to which any such difference is a contrast
_WIDESPREAD, _CREDIBLE = 0.3, 0.1  # else: the vote of the languages, and the chance of the label


@dataclass(frozen=True, eq=False)
class Pattern:
    node: int
    label: int
    columns: np.ndarray
    reflexes: dict[int, int]  # by the node of the language


@dataclass(frozen=True, eq=False)
class Tabulation:
    """The columns in which a node has a sound, and at least two languages below it a word."""

    survey: Survey
    node: int
    labels: np.ndarray  # per column
    environments: Environments

    @cached_property
    def _below(self) -> np.ndarray:
        """Per language."""
        columns = self.survey.columns
        return (columns.leaves > self.node) & (columns.leaves < columns.tree.end[self.node])

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.survey.reflexes.language, prepend=-1))

    def counts(self, columns: np.ndarray) -> np.ndarray:
        """Per reflex."""
        reflexes = self.survey.reflexes
        return reflexes.matrix[columns].sum(axis=0) * self._below[reflexes.language]

    def commonest(self, counts: np.ndarray) -> np.ndarray:
        """Per language: its reflex, or -1."""
        language = self.survey.reflexes.language
        ranked = counts - 1e-3 * (self.survey.reflexes.sound == GAP)
        best = np.flatnonzero(
            (ranked == np.maximum.reduceat(ranked, self._starts)[language]) & (counts > 0)
        )
        found = np.full(len(self._starts), -1)
        found[language[best[::-1]]] = best[::-1]
        return found

    @cached_property
    def patterns(self) -> list[Pattern]:
        """By label, the largest first. Those that no language tells apart are one."""
        survey, reflexes = self.survey, self.survey.reflexes
        witnesses = reflexes.matrix @ self._below[reflexes.language].astype(np.float32)
        rows = np.flatnonzero((self.labels > 0) & (witnesses > 1.5))
        keys = self.labels[rows] * len(survey.patterns.sizes) + survey.patterns.of_column[rows]
        order = np.lexsort((keys, -tally(keys, np.ones(len(rows))), self.labels[rows]))
        found: dict[int, list[tuple[list[np.ndarray], np.ndarray]]] = {}
        for columns in np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1) * (
            len(rows) > 0
        ):
            own, others = (
                self.commonest(self.counts(columns)),
                found.setdefault(int(self.labels[columns[0]]), []),
            )
            for parts, theirs in others:
                both = (own >= 0) & (theirs >= 0)
                if both.any() and (own != theirs)[both].mean() < 0.1 * (both.sum() > 20) + 1e-9:
                    parts.append(columns)
                    theirs[theirs < 0] = own[theirs < 0]
                    break
            else:
                others.append(([columns], own))
        leaves = survey.columns.leaves
        return [
            Pattern(
                self.node,
                label,
                np.sort(np.concatenate(parts)),
                dict(zip(leaves[own >= 0].tolist(), reflexes.sound[own[own >= 0]].tolist())),
            )
            for label, groups in found.items()
            for parts, own in sorted(groups, key=lambda group: -sum(map(len, group[0])))
        ]

    def identified(self) -> dict[str, Pattern]:
        """By IDs that last as long as the reflexes do."""
        ids, keys, found = self.survey.columns.tree.ids, self.survey.phonetics.inventory.keys, {}
        for pattern in sorted(
            self.patterns, key=lambda each: (-len(each.columns), each.columns[0])
        ):
            key = repr(
                [
                    ids[self.node],
                    *((ids[leaf], keys[sound]) for leaf, sound in pattern.reflexes.items()),
                ]
            )
            while (key := "p-" + hashlib.sha1(key.encode()).hexdigest()[:6]) in found:
                pass
            found[key] = pattern
        return found

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        """What is around each junction of the proto-forms, and per column the junction before
        it."""
        set_of, kept = self.survey.columns.set_of, self.labels > 0
        words = Ragged(
            self.labels[kept].astype(np.int32), offsets_of(np.bincount(set_of, kept).astype(int))
        )
        return self.environments.around(words, True), (np.cumsum(kept) - 1 + set_of).astype(
            np.int32
        )

    @cached_property
    def _sounds(self) -> np.ndarray:
        return np.union1d(self.labels, GAP).astype(np.int64)

    def environment(self, columns: np.ndarray, others: np.ndarray) -> Rule | None:
        """One that holds most of the `columns` and few of the `others`, as a rule's context."""
        slots, junction = self._places
        gains = np.append(np.ones(len(columns), "f4"), np.full(len(others), -1, "f4"))
        worth, best = self.environments.best(
            slots, (junction[np.append(columns, others)], gains), 1, self._sounds
        )
        if worth < 0.5 * len(columns) - 0.8 or worth <= 0 or (best < 0).all():
            return None
        return Rule(
            (),
            (),
            *self.environments.items(
                best, np.bincount(self.labels, minlength=len(self.survey.phonetics.inventory)) > 0
            ),
        )

    def contrasts(self) -> Iterator[tuple[Pattern, Pattern, float]]:
        """Pairs with one label, each with the vote of the languages that keep them apart."""
        reflexes, vote = self.survey.reflexes, self.survey.columns.language_vote
        large = [each for each in self.patterns if len(each.columns) >= _FEWEST]
        counts = {each: self.counts(each.columns) for each in large}
        totals = {each: np.bincount(reflexes.language, counts[each]) for each in large}
        best = {each: self.commonest(counts[each]) for each in large}
        for at, one in enumerate(large):
            for other in (each for each in large[:at] if each.label == one.label):
                apart = np.ones(len(vote), bool)
                for a, b in ((one, other), (other, one)):
                    apart &= (counts[a][best[a]] >= np.maximum(_FEWEST - 1, 0.7 * totals[a])) & (
                        best[a] >= 0
                    )
                    apart &= counts[a][best[b]] <= _STRAY * totals[a]
                # A few words that differ in one language are its exceptions.
                apart &= apart.sum() > 1 or len(one.columns) >= _MINORITY * len(other.columns)
                if apart.any() and not self._complementary(
                    one, other, best[one][apart], best[other][apart]
                ):
                    yield other, one, float(vote @ apart)

    def _complementary(self, one: Pattern, other: Pattern, *telling: np.ndarray) -> bool:
        """In each language that keeps them apart, by the words that have the `telling` reflexes."""
        matrix = self.survey.reflexes.matrix
        shown = [
            matrix[each.columns][:, own].toarray() > 0 for each, own in zip((one, other), telling)
        ]
        clearest = np.argsort(-np.minimum(*(each.sum(axis=0) for each in shown)), kind="stable")
        for language in clearest[:_WITNESSES]:
            first, second = (
                each.columns[has[:, language]] for each, has in zip((one, other), shown)
            )
            if not (self.environment(first, second) or self.environment(second, first)):
                return False
        return True


def with_contrasts(table: Tabulation, guess: Guess) -> Guess:
    """Of two patterns in contrast, the one that loses least by it takes a label that is free."""
    survey, labels, inventory = table.survey, table.labels.copy(), table.survey.phonetics.inventory
    states, chances, counts = guess.states.copy(), guess.chances.copy(), survey.patterns.counts
    regular = np.maximum.reduceat(
        counts, np.flatnonzero(np.diff(survey.reflexes.language, prepend=-1))
    )
    clean = regular.sum() > (1 - _CLEAN) * counts.sum()
    for one, other, vote in table.contrasts():
        tone = inventory.kinds[one.label] == TONE
        if not (clean or vote > _WIDESPREAD) or labels[one.columns[0]] != labels[other.columns[0]]:
            continue
        used = np.bincount(labels, survey.patterns.coverage, len(inventory))
        free = (used < min(0.25 * len(other.columns), _FEWEST)) & (
            inventory.kinds == inventory.kinds[one.label]
        )
        options = []
        for pattern in (other, one):
            odds = (
                np.bincount(
                    states[pattern.columns].ravel(), chances[pattern.columns].ravel(), len(free)
                )
                + 1e-6
            )
            odds = odds / odds[one.label] * free * (1 - 0.5 * survey.phonetics.distance[one.label])
            loss = len(pattern.columns) * (0.3 - np.log(odds.max().clip(1e-9, 1)))
            options.append((loss, odds.max(), odds.argmax(), pattern))
        _, odds, label, pattern = min(options, key=lambda each: each[0])
        if odds > (0 if clean or tone else _CREDIBLE):
            rows = pattern.columns
            labels[rows], absent = label, ~(states[rows] == label).any(axis=1)
            states[rows[absent], -1] = label
            mine, theirs = states[rows] == label, states[rows] == one.label
            moved = 0.7 * (chances[rows] * theirs).sum(axis=1, keepdims=True)
            chances[rows] += moved * (mine.astype(float) - theirs)
    return Guess(states, chances)
