"""The sets whose proto-forms would settle most of the others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..data import CognateSets
from .comparative.confidence import calibrated
from .comparative.family import Settlement
from .comparative.method import Analysis
from .comparative.patterns import one_hot

MOST_QUESTIONS = 200  # that are ranked one by one
_LEFT_OPEN = 0.3  # of a doubt, after one answer that bears on it


class Question(NamedTuple):
    cognateset: str
    node: str
    settles: float  # the doubtful sounds elsewhere that an answer is expected to decide
    reason: str


def list_questions(analysis: Analysis, sets: CognateSets) -> list[Question]:
    """Each is chosen as if those before it had been answered, so that they differ."""
    found = [each for settlement in analysis.settlements for each in _of_family(settlement, sets)]
    return sorted(found, key=lambda each: -each.settles)


def _of_family(settlement: Settlement, sets: CognateSets) -> Iterator[Question]:
    survey, columns, root = settlement.survey, settlement.columns, settlement.family.root
    ancestor, symbols = settlement.ancestors[root], survey.phonetics.inventory.symbols
    doubts = calibrated(survey, ancestor.guess, ancestor.labels, ancestor.known)
    labels, coverage = ancestor.labels, survey.patterns.coverage
    sounded = ~survey.phonetics.traits["tone"][survey.commonest]
    doubt = (1 - doubts.chance) * ~ancestor.fixed * coverage * np.where(sounded, 1, 0.3)
    # An answer bears on its patterns, on its phonemes, and on these at the edges of the word.
    before, after = survey.neighbours(labels > 0)
    pattern = survey.patterns.of_column * 2 + (labels > 0)
    topics = [pattern, labels, labels * 4 + 2 * (before < 0) + (after < 0)]
    matrix = sparse.hstack(
        [one_hot(topics[0]), *(one_hot(each, labels > 0) for each in topics[1:])], "csr"
    )
    open_ = matrix.T @ doubt / len(topics)
    in_set = sparse.csr_array(
        one_hot(columns.set_of, np.sqrt(coverage) * np.maximum(survey.presence, labels > 0)).T
        @ matrix
    )
    in_set.data = in_set.data.clip(max=1)
    if ancestor.known:
        taught = np.unique(columns.set_of[ancestor.known.rows])
        open_ *= _LEFT_OPEN ** np.minimum(in_set[taught].sum(axis=0), 3)
    # A long word touches more, but one that is longer than usual is mostly affixes.
    lengths = np.bincount(columns.set_of, labels > 0)
    covered = coverage[columns.offsets[:-1]]
    worth = covered**2 * np.minimum(1, np.average(lengths, weights=covered) / lengths) ** 0.7
    asked = np.bincount(columns.set_of, ~ancestor.fixed) == 0
    pattern_doubt, sizes = (
        np.bincount(pattern, doubt),
        np.bincount(pattern, columns.witnesses > 1.5),
    )
    for _ in range(min(MOST_QUESTIONS, (~asked).sum())):
        gains = np.where(asked, -1, in_set @ open_ * worth * (1 - _LEFT_OPEN))
        asked[best := gains.argmax()] = True
        own = slice(*in_set.indptr[best : best + 2])
        rows = np.arange(*columns.offsets[best : best + 2])
        row = rows[
            (
                open_[pattern[rows]]
                * doubt[rows]
                / (pattern_doubt[pattern[rows]] / (sizes[pattern[rows]] + 1) + 1e-9)
            ).argmax()
        ]
        open_[in_set.indices[own]] *= _LEFT_OPEN ** in_set.data[own]
        ours, other = (
            f"*{symbols[each]}" if each else "nothing" for each in (labels[row], doubts.rival[row])
        )
        reason = (
            f"{ours} or {other}, in a pattern that occurs {max(sizes[pattern[row]], 1):,.0f} times"
        )
        yield Question(
            sets.ids[columns.sets[best]],
            columns.tree.ids[root],
            round(float(gains[best]), 2),
            reason.replace(" 1 times", " once"),
        )
