"""Words that are known, laid out in the columns of their sets."""

from dataclasses import dataclass, field

import numpy as np

from ...data import Ragged
from ...data.ragged import spans
from ...sounds import GAP
from .columns import Columns, nearest_marked

BOUNDARY = -1  # between morphemes, among the sounds of a word
Extras = dict[tuple[int, bool], tuple[int, ...]]
"""Sounds that have no column, by the column that they follow (true) or open the word before."""


@dataclass(frozen=True, eq=False)
class Known:
    rows: np.ndarray  # the columns of the sets whose words are known
    labels: np.ndarray  # per row
    extras: Extras = field(default_factory=dict)

    @classmethod
    def of(cls, among: Columns, sets: np.ndarray, words: Ragged, columns: np.ndarray) -> Known:
        """`columns` as `place` gives them."""
        offsets = among.offsets
        labels, extras = np.zeros(offsets[-1], np.int64), Extras()
        labels[columns[columns >= 0]] = words.values[columns >= 0]
        before, after = nearest_marked(columns >= 0, owner := words.row_of_value)
        for at in np.flatnonzero(columns < 0).tolist():
            beside = before[at] if before[at] >= 0 else after[at]
            key = (
                int(columns[beside] if beside >= 0 else offsets[sets[owner[at]]]),
                bool(before[at] >= 0),
            )
            extras[key] = (*extras.get(key, ()), int(words.values[at]))
        rows = spans(offsets[sets], np.diff(offsets)[sets])
        return cls(rows, labels[rows], extras)

    def only(self, keep: np.ndarray) -> Known:
        return Known(self.rows[keep], self.labels[keep], self.extras)


def spelled_out(
    labels: np.ndarray, rows: np.ndarray, set_of: np.ndarray, extras: Extras
) -> dict[int, tuple[int, ...]]:
    """By set: the word that the labels of its columns among the `rows` make."""
    words: dict[int, tuple[int, ...]] = dict.fromkeys(set_of[rows].tolist(), ())
    rows = rows[labels[rows] != GAP]
    for row, index, label in zip(rows.tolist(), set_of[rows].tolist(), labels[rows].tolist()):
        words[index] += (*extras.get((row, False), ()), label, *extras.get((row, True), ()))
    return words


def known_words(columns: Columns, language: int) -> Known:
    """The first word of a language in each set in which it has company."""
    members = np.flatnonzero(columns.member_language == language)
    sets, first = np.unique(columns.alignments.set_index[members], return_index=True)
    accompanied = columns.witnesses[columns.offsets[sets]] > 1.5
    members, sets, words = members[first][accompanied], sets[accompanied], columns.alignments.words
    shared = columns.total((columns.sound > 0) & (columns.language != language)) > 0
    at = spans(words.offsets[members], words.lengths[members])
    places = columns.alignments.columns[at] + np.repeat(
        columns.offsets[sets], words.lengths[members]
    )
    own, cuts = words.take(members), np.flatnonzero(columns.ends_morpheme[at]) + 1
    bounded = Ragged(
        np.insert(own.values, cuts, BOUNDARY), own.offsets + cuts.searchsorted(own.offsets)
    )
    known = Known.of(
        columns, sets, bounded, np.insert(np.where(shared[places], places, -1), cuts, -1)
    )
    return known.only(shared[known.rows])
