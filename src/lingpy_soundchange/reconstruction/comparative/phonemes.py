"""Patterns as a linguist tabulates them: by phoneme, with a reflex per language and a context."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data import Ragged
from ...data.ragged import offsets_of, spans
from ...laws.environments import Environments
from ...laws.notation import Rule
from ...sounds import GAP
from .columns import tally
from .survey import Survey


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
        reflexes, matrix = self.survey.reflexes, self.survey.reflexes.matrix
        cells = spans(matrix.indptr[columns], matrix.indptr[columns + 1] - matrix.indptr[columns])
        counts = np.bincount(matrix.indices[cells], matrix.data[cells], matrix.shape[1])
        return counts * self._below[reflexes.language]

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
        return [
            self._pattern(label, np.sort(np.concatenate(parts)), own)
            for label, groups in found.items()
            for parts, own in sorted(groups, key=lambda group: -sum(map(len, group[0])))
        ]

    def _pattern(self, label: int, columns: np.ndarray, reflex: np.ndarray) -> Pattern:
        leaves, sounds = self.survey.columns.leaves, self.survey.reflexes.sound
        pairs = zip(leaves[reflex >= 0].tolist(), sounds[reflex[reflex >= 0]].tolist())
        return Pattern(self.node, label, columns, dict(pairs))

    def among(self, pattern: Pattern, shown: np.ndarray) -> Pattern:
        """As far as it is in the `shown` columns."""
        columns = pattern.columns[shown[pattern.columns]]
        return self._pattern(pattern.label, columns, self.commonest(self.counts(columns)))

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
