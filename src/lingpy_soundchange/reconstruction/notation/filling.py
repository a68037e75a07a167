"""Putting predicted forms into a history, and comparing given forms with their predictions."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from ...data.ragged import offsets_of, spans
from ..subtrees import Doubts, History, empty_states
from .examples import Task


@dataclass(frozen=True)
class Disagreement:
    """A given proto-form, and what the model predicts when it has not seen that form."""

    member: int
    predicted: tuple[int, ...]
    confidence: float


def _best(task: Task, marginals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per column, the best label and the next. A word that would be empty keeps one sound."""
    ranked = np.argsort(-marginals, axis=1, kind="stable")[:, :2]
    for word in range(len(task.rows)):
        start, stop = task.columns.offsets[word : word + 2]
        if not ranked[start:stop, 0].any():
            surest = start + marginals[start:stop, 0].argmin()
            ranked[surest] = ranked[surest, ::-1]
    return ranked[:, 0], ranked[:, 1]


def disagreements(task: Task, marginals: np.ndarray, history: History) -> list[Disagreement]:
    """The surest first."""
    best, found = _best(task, marginals)[0], []
    for word in np.flatnonzero(task.given >= 0):
        columns = np.arange(*task.columns.offsets[word : word + 2])
        predicted = tuple(sound for label in best[columns] for sound in task.labels[label])
        if predicted != tuple(history.alignments.words[task.given[word]].tolist()):
            doubt = (1 - marginals[columns, best[columns]]).sum() / len(predicted)
            found.append(Disagreement(int(task.given[word]), predicted, max(1 - float(doubt), 0)))
    return sorted(found, key=lambda each: -each.confidence)


def fill_in(
    history: History, doubts: Doubts, task: Task, marginals: np.ndarray
) -> tuple[History, Doubts]:
    """Write the missing forms. Sounds that no reflex has get new columns."""
    best, rival = _best(task, marginals)
    alignments, set_index = history.alignments, history.set_index
    starts = offsets_of(alignments.widths)
    word = task.columns.row_of_value
    missing = np.flatnonzero(task.given[word] < 0)
    row = task.rows[word[missing]]
    # The task counts only columns with a reflex, which earlier fillings have not changed.
    owner = alignments.set_index[alignments.words.row_of_value]
    attested = ~history.subtrees.given[alignments.words.row_of_value]
    reflected = np.unique((starts[owner] + alignments.columns)[attested])
    first = np.searchsorted(reflected, starts[set_index[row]])
    column = reflected[first + missing - task.columns.offsets[word[missing]]]
    room = np.ones(starts[-1], np.int64)
    room[column] = np.maximum(list(map(len, task.labels)), 1)[best[missing]]
    ends = offsets_of(room)
    place = (ends[:-1] - np.repeat(ends[starts[:-1]], alignments.widths)).astype(np.int32)

    widths = np.diff(ends[starts]).astype(np.int32)
    wider = dataclasses.replace(
        alignments, columns=place[starts[owner] + alignments.columns], widths=widths
    )
    states, lengths = empty_states(history.subtrees, widths), history.states.lengths
    moved = np.repeat(states.offsets[:-1], lengths) + place[spans(starts[set_index], lengths)]
    size = len(states.values)
    filled = Doubts(np.ones(size, np.float32), np.zeros(size, np.int32), np.zeros(size, np.float32))
    for new, old in zip((states.values, *filled), (history.states.values, *doubts)):
        new[moved] = old

    for each in np.unique(row):
        states[each][:] = 0
    for at, example in zip(states.offsets[row] + place[column], missing):
        sounds, other = task.labels[best[example]], task.labels[rival[example]]
        states.values[at : at + len(sounds)] = sounds
        filled.chance[at : at + max(len(sounds), 1)] = marginals[example, best[example]]
        single = len(sounds) <= 1 and len(other) <= 1
        filled.rival[at] = other[0] if other else 0
        filled.rival_chance[at] = marginals[example, rival[example]] * single
    return History(history.subtrees, wider, states), filled
