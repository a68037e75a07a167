"""What the known words of a language or an ancestor teach about each clue."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...data.ragged import offsets_of, spans
from ...sounds import GAP
from .clues import Clues
from .columns import rate
from .known import Known
from .patterns import one_hot
from .regression import regression
from .survey import Survey

MOST_LABELS = 200


class Effort(NamedTuple):
    steps: int  # of a regression
    witnesses: int  # that are heard in a column
    states: int  # to choose from


_FOR_AN_ANCESTOR, _FOR_EACH_LANGUAGE = Effort(30_000, 16, 7), Effort(3_000, 7, 5)


class Lesson:
    def __init__(self, clues: Clues, known: Known, language: int) -> None:
        """The reflexes of `language` are what is sought, and so are no clue; -1 for an ancestor."""
        self.clues, self.known = clues, known
        self.language, self.attested = language, language >= 0
        self.effort = _FOR_EACH_LANGUAGE if self.attested else _FOR_AN_ANCESTOR
        size, prior = len(clues.survey.phonetics.inventory), clues.prior
        self.totals = np.bincount(known.labels, minlength=size)
        common = np.argsort(-self.totals[1:], kind="stable")[:MOST_LABELS] + 1
        self.labels = np.append(GAP, common[self.totals[common] > 0])
        self.index = np.full(size, len(self.labels))  # of a column of zeros, for all other sounds
        self.index[self.labels] = np.arange(len(self.labels))
        self._count()
        self._rate_witnesses()
        self.weights = regression(
            self.inputs(known.rows),
            self.index[known.labels],
            len(self.labels) + 1,
            self.effort.steps,
        )
        chances, states = prior.chances[known.rows], prior.states[known.rows]
        self.expected = np.bincount(states.ravel(), chances.ravel(), size)
        self.surprise = 1 - (chances * (states == known.labels[:, None])).sum() / (len(chances) + 3)

    def _count(self) -> None:
        """`counts` has a row of zeros for the unseen clues, and `place` the row of each clue."""
        clues, known = self.clues, self.known
        answers, width = self.index[known.labels], len(self.labels) + 1
        cells, row = self._cells(known.rows)
        seen = np.append(clues.of_cell[:, cells], [c[known.rows] for c in clues.of_column.values()])
        row = np.append(
            np.tile(row, len(clues.of_cell)), np.tile(np.arange(len(answers)), len(clues.of_column))
        )
        used = np.flatnonzero(np.bincount(seen))
        self.place = np.full(clues.count, len(used), np.int32)
        self.place[used] = np.arange(len(used))
        credit = _credit(clues.survey, known) * (answers < len(self.labels))
        counts = np.bincount(
            self.place[seen] * width + answers[row], credit[row], (len(used) + 1) * width
        )
        self.counts = counts.astype(np.float32).reshape(-1, width)
        self.seen = self.counts.sum(axis=1)

    def _rate_witnesses(self) -> None:
        """A good guide's reflexes predict the known words, each from the others."""
        clues, kinds = self.clues, self.clues.survey.phonetics.inventory.kinds
        place, witness = self.place[: len(clues.sound)], clues.witness
        self.plain = counts = self.counts[place]
        hits = counts * (counts - 1).clip(0) / (self.seen[place, None] - 0.5).clip(0.5)
        sounded = np.ones_like(counts)
        sounded[clues.sound == GAP, 0] = 0  # both lack the affix of a third
        self.overlap = np.bincount(witness, (counts * sounded).sum(axis=1))
        self.guide = np.bincount(witness, (hits * sounded).sum(axis=1)) / (self.overlap + 5)
        same = counts[np.arange(len(counts)), self.index[clues.sound]] * (clues.sound != GAP)
        self.sameness = np.bincount(witness, same) / (self.overlap + 5)
        kind = witness * (kinds.max() + 1) + kinds[clues.sound]
        self.guide_to_kind = (
            np.bincount(kind, hits.sum(axis=1)) / (np.bincount(kind, self.seen[place]) + 3)
        )[kind]
        self.by_label = (one_hot(witness).T @ counts).astype(np.float32)
        self.similar = clues.alike @ counts
        self.similar /= self.similar.sum(axis=1, keepdims=True) + 0.05
        self.quality = self.guide[: clues.draft].max()

    def _cells(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those of the other witnesses in some columns, and which of the columns each is in."""
        clues, sizes = self.clues, self.clues.offsets[rows + 1] - self.clues.offsets[rows]
        cells = spans(clues.offsets[rows], sizes)
        other = clues.witness[clues.of_cell[0, cells]] != self.language
        return cells[other], np.repeat(np.arange(len(rows)), sizes)[other]

    def heard(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `_cells`, but only those of the draft and of the best guides."""
        clues, (cells, row) = self.clues, self._cells(rows)
        doubt = np.append(1 - self.guide[: clues.draft], 0)[clues.witness[clues.of_cell[0, cells]]]
        order = np.argsort(row + doubt / 2, kind="stable")
        rank = np.arange(len(row)) - offsets_of(np.bincount(row))[row]
        heard = order[rank < self.effort.witnesses]
        return cells[heard], row[heard]

    def inputs(self, rows: np.ndarray) -> sparse.csr_array:
        """Shape (columns, seen clues): what a regression gets to see."""
        return self.inputs_from(rows, *self.heard(rows))

    def inputs_from(self, rows: np.ndarray, cells: np.ndarray, row: np.ndarray) -> sparse.csr_array:
        """As `inputs`, where the cells that are `heard` are at hand."""
        clues, sizes = self.clues, np.bincount(row, minlength=len(rows))
        own = np.column_stack([keys[rows] for keys in clues.of_column.values()])
        ends = np.repeat(np.cumsum(sizes) * len(clues.of_cell), own.shape[1])
        place = self.place[np.insert(clues.of_cell[:, cells].T.ravel(), ends, own.ravel())]
        weight = np.insert(np.repeat(sizes[row] ** -0.5, len(clues.of_cell)), ends, 0.5)
        weight[place == len(self.seen) - 1] = 0
        offsets = offsets_of(sizes * len(clues.of_cell) + own.shape[1])
        return sparse.csr_array((weight.astype("f4"), place, offsets), (len(rows), len(self.seen)))


def _credit(survey: Survey, known: Known) -> np.ndarray:
    """Per known column. A word that is less like its reflexes than most are teaches less."""
    rows = known.rows
    distance = survey.phonetics.distance[survey.top[rows], known.labels[:, None]]
    distance[(survey.top[rows] == GAP) != (known.labels[:, None] == GAP)] = 1
    weight = np.maximum(survey.presence[rows], known.labels > 0)
    near = (survey.share[rows] * np.exp(-4 * distance)).sum(axis=1) * weight
    usual = (near.sum() + 3) / (weight.sum() + 5)
    own = rate(survey.columns.set_of[rows], near, weight, usual, 0.5)
    return np.minimum(own / usual, 1) ** 2
