"""Correspondence patterns: columns in which each language has the same reflex (List 2019).

The patterns are the components of a mixture. A column joins the pattern under which its reflexes
are likeliest, judged by the other columns alone, so that no pattern rests on a single word.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...jit import chunks
from ...sounds import GAP
from .columns import Columns

_MOST_PATTERNS = 400
_ROUNDS = 3  # with more, one changed word moves whole patterns, and accuracy does not gain
_MOSTLY_GAPS = 0.6
_SMOOTHING = 0.5  # columns' worth of the pattern's reflexes in the other languages
_STRAY = 0.1  # the share of these that goes to any sound of the language
_MOST_VOICES = 25  # with more, the accidents of a single word make a pattern
_COLUMNS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class Reflexes:
    """The pairs of a language and a sound that occur, and the columns that have them."""

    language: np.ndarray
    sound: np.ndarray
    of_cell: np.ndarray
    matrix: sparse.csr_array  # (columns, reflexes); a language's words in a set share a weight of 1

    @classmethod
    def of(cls, columns: Columns) -> Reflexes:
        size = int(columns.sound.max()) + 1
        keys = columns.language * size + columns.sound
        occurs = np.bincount(keys) > 0
        of_cell = (np.cumsum(occurs, dtype=np.int32) - 1)[keys]
        weight = columns.trees.weight.astype(np.float32)[columns.member]
        matrix = sparse.csr_array((weight, (columns.column, of_cell)))
        return cls(*np.divmod(np.flatnonzero(occurs), size), of_cell, matrix)

    def counts(self, classes: sparse.csr_array) -> np.ndarray:
        """Shape (reflexes, classes), where `classes` has shape (columns, classes)."""
        return (self.matrix.T @ classes).toarray()

    def by_language(self, counts: np.ndarray) -> np.ndarray:
        """Per reflex: the sum of `counts` over all reflexes of its language."""
        starts = np.flatnonzero(np.diff(self.language, prepend=-1))
        return np.add.reduceat(counts, starts)[self.language]

    def by_sound(self, counts: np.ndarray, size: int = 0) -> np.ndarray:
        """Per sound: the sum of `counts` over all languages."""
        return one_hot(self.sound, size=size).T @ counts


def one_hot(index: np.ndarray, weight: np.ndarray | None = None, size: int = 0) -> sparse.csr_array:
    values = np.ones(len(index), np.float32) if weight is None else weight.astype(np.float32)
    shape = len(index), max(size, index.max() + 1)
    return sparse.csr_array((values, index, np.arange(len(index) + 1)), shape)


@dataclass(frozen=True, eq=False)
class Patterns:
    of_column: np.ndarray
    counts: np.ndarray  # (reflexes, patterns)
    sizes: np.ndarray  # per pattern: its columns, each by how much of the family it covers
    coverage: np.ndarray  # per column


def find_patterns(
    columns: Columns, reflexes: Reflexes, top: np.ndarray, share: np.ndarray
) -> Patterns:
    """`top` holds the commonest states of each column, and `share` their votes."""
    weight = columns.trees.weight[columns.member]
    coverage = np.sqrt(columns.total(weight * columns.language_vote[columns.language]))
    coverage *= np.where(columns.witnesses > 1.5, 1, 0.05)
    mixture = _Mixture(
        reflexes, coverage, columns.language_vote, np.where(top[:, 0], top[:, 0], top[:, 1])
    )
    assigned = _seeds(top, share, coverage)
    for _ in range(_ROUNDS):
        assigned = mixture.reassigned(assigned)
    assigned = mixture.reassigned(mixture.split(assigned))
    # Columns of little but gaps are alike in that alone, and a rare sound may fit no pattern.
    gaps = np.bincount(assigned, coverage * (share * (top == GAP)).sum(axis=1))
    apart = (gaps > _MOSTLY_GAPS * np.bincount(assigned, coverage))[assigned] | mixture.strays(
        assigned
    )
    assigned = _renumbered(
        assigned * (top.max() + 1) + apart * mixture.sound.clip(max=_MOST_PATTERNS)
    )
    return Patterns(assigned, mixture.counts(assigned), np.bincount(assigned, coverage), coverage)


def _renumbered(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


class _Mixture:
    def __init__(
        self, reflexes: Reflexes, coverage: np.ndarray, vote: np.ndarray, sound: np.ndarray
    ) -> None:
        self.reflexes, self.coverage, self.sound = reflexes, coverage, sound
        # Close relatives repeat each other, so many languages count for less than their number.
        worth = min(2.5 * len(vote) ** 0.5, _MOST_VOICES)
        self.trust = np.minimum(1, worth * vote).astype("f4")[reflexes.language]
        self.voices = reflexes.matrix.copy()
        self.voices.data *= self.trust[self.voices.indices]
        self.rows = np.repeat(np.arange(len(sound), dtype=np.int32), np.diff(self.voices.indptr))
        usual = reflexes.matrix.sum(axis=0)
        self.usual = (usual / reflexes.by_language(usual))[:, None]

    def counts(self, assigned: np.ndarray) -> np.ndarray:
        return self.reflexes.counts(one_hot(assigned, self.coverage))

    def _main_sounds(self, assigned: np.ndarray) -> np.ndarray:
        """Per pattern: the sound that is most often the commonest in its columns."""
        return (one_hot(assigned, self.coverage).T @ one_hot(self.sound)).toarray().argmax(axis=1)

    def reassigned(self, assigned: np.ndarray) -> np.ndarray:
        reflexes, voices, coverage, rows = self.reflexes, self.voices, self.coverage, self.rows
        counts, sizes = self.counts(assigned), np.bincount(assigned, coverage)
        totals, pooled = reflexes.by_language(counts), reflexes.by_sound(counts)
        pooled = (1 - _STRAY) * (pooled / pooled.sum(axis=0))[reflexes.sound] + _STRAY * self.usual
        # A language is expected to do what it does in the other patterns of the same sound.
        main = _renumbered(self._main_sounds(assigned))
        akin = (counts @ one_hot(main))[:, main] - counts
        expected = (akin + 2 * pooled) / (reflexes.by_language(akin) + 2)
        smoothed, totals = counts + _SMOOTHING * expected, totals + _SMOOTHING
        logs, best = np.log(smoothed / totals), np.empty_like(assigned)
        cell, own = (voices.indices, assigned[rows]), coverage.astype("f4")[rows]
        alone = (smoothed[cell] - reflexes.matrix.data * own).clip(1e-6) / (
            totals[cell] - own
        ).clip(0.1)
        staying = np.bincount(rows, voices.data * np.log(alone), len(assigned))
        staying += np.log((sizes[assigned] - coverage).clip(1e-9))
        for start, stop in chunks(len(assigned), _COLUMNS_AT_ONCE):
            scores = voices[start:stop] @ logs + np.log(sizes, dtype="f4")
            scores[np.arange(stop - start), assigned[start:stop]] = staying[start:stop]
            best[start:stop] = scores.argmax(axis=1)
        return _renumbered(best)

    def strays(self, assigned: np.ndarray) -> np.ndarray:
        """Per column: no reflex in it ever stands beside the main sound of its pattern."""
        reflex, pattern = self.voices.indices, assigned[self.rows]
        sound = self.reflexes.sound[reflex]
        is_main = sound == self._main_sounds(assigned)[pattern]
        has_main = np.bincount(self.rows, is_main, len(assigned)) > 0
        beside = self.reflexes.counts(one_hot(assigned, has_main))[reflex, pattern] > 0
        return np.bincount(self.rows, is_main | (beside & (sound != GAP)), len(assigned)) == 0

    def split(self, assigned: np.ndarray) -> np.ndarray:
        """The columns with a pattern's weightiest minority reflex are tried as a pattern."""
        counts, voices = self.counts(assigned), self.voices
        minor = (counts >= 2) & (counts < 0.5 * self.reflexes.by_language(counts))
        weight = np.sqrt(counts) * minor * self.trust[:, None] ** 2
        chosen = np.where(
            weight.any(axis=0) & (np.arange(counts.shape[1]) < _MOST_PATTERNS),
            weight.argmax(axis=0),
            -1,
        )
        leaves = np.bincount(
            self.rows, voices.indices == chosen[assigned[self.rows]], len(assigned)
        )
        return _renumbered(assigned * 2 + (leaves > 0))


def _seeds(top: np.ndarray, share: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    """Columns with the same two commonest states, where that recurs; else with the same first."""
    size = top.max() + 2
    first, second = top[:, 0], np.where(share[:, 1] > 0.1, top[:, 1], -1)
    first, second = np.where(first > 0, first, second.clip(0)), np.where(first > 0, second, 0)
    keys = (first * size + second + 1) * 2 + (top[:, 0] == 0)
    for fallback, fewest in ((first * size * 2, 1.2), (0, 0)):
        index = _renumbered(keys)
        support = np.bincount(index, coverage)
        fewest = max(fewest, np.sort(support)[::-1][_MOST_PATTERNS:].max(initial=0))
        keys = np.where(support[index] > fewest, keys, fallback)
    return _renumbered(keys)
