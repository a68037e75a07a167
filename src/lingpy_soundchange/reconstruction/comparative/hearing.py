"""The case for each state of a column: what the column says as a whole, and each witness."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ...data.ragged import offsets_of
from ...learning.network import Features
from ...sounds import GAP
from .clues import CONTEXTS, likeness
from .lesson import Lesson
from .scoring import Guess
from .survey import largest


class Hearing(NamedTuple):
    """Features come in pairs, as `scoring.stacked` takes them."""

    states: np.ndarray  # (columns, states)
    of_columns: tuple[Features, Features]
    of_witnesses: tuple[Features, Features]
    offsets: np.ndarray  # per column: its first witness


def hear(lesson: Lesson, rows: np.ndarray) -> Hearing:
    cells, row = lesson.heard(rows)
    states, of_columns = _of_columns(lesson, rows, cells, row)
    of_witnesses = _of_witnesses(lesson, cells, rows[row], states[row])
    return Hearing(states, of_columns, of_witnesses, offsets_of(np.bincount(row)))


def _of_witnesses(
    lesson: Lesson, cells: np.ndarray, column: np.ndarray, states: np.ndarray
) -> tuple[Features, Features]:
    clues, survey, phonetics = lesson.clues, lesson.clues.survey, lesson.clues.survey.phonetics
    reflex, answer, width = clues.of_cell[0, cells], lesson.index[states], len(lesson.labels) + 1
    witness, sound, at = clues.witness[reflex], clues.sound[reflex], lesson.place[reflex]
    counts, seen = lesson.counts.take(at[:, None] * width + answer), lesson.seen[at, None]
    same = states == sound[:, None]
    asked = np.flatnonzero(np.bincount(states.ravel()))
    near = lesson.plain[:, :-1] @ likeness(phonetics.distance[np.ix_(lesson.labels, asked)])
    own = np.log(counts + 0.05)
    shared = {
        "the draft": witness == clues.draft,
        "seen": np.log1p(seen[:, 0]) / 3,
        "a gap": sound == GAP,
        "guide": lesson.guide[witness],
        "behind the best guide": 3 * (lesson.guide - lesson.quality)[witness],
        "guide to such sounds": lesson.guide_to_kind[reflex],
        "sameness": lesson.sameness[witness],
        "overlap": np.log1p(lesson.overlap)[witness] / 5,
        "vote": ((survey.top[column] == sound[:, None]) * survey.share[column]).sum(axis=1),
    }
    each = {
        "share": counts / (seen + 0.5),
        "count": own / 3,
        "of the state": (own - np.log1p(lesson.by_label)[witness[:, None], answer]) / 3 + 1,
        "after similar reflexes": lesson.similar.take(reflex[:, None] * width + answer),
        "similar states": 3 * near[reflex[:, None], asked.searchsorted(states)] / (seen + 0.5),
        "same": same,
        "same as usual": same * shared["sameness"][:, None],
        "distance": phonetics.distance[sound[:, None], states],
        "same letter": phonetics.base[states] == phonetics.base[sound, None],
        "gap": states == GAP,
    }
    for name, at in zip(CONTEXTS, lesson.place[clues.of_cell[1:, cells]]):
        shared[f"seen with {name}"] = np.log1p(lesson.seen[at]) / 2
        counts = lesson.counts.take(at[:, None] * width + answer)
        each[f"share with {name}"] = counts / (lesson.seen[at, None] + 0.5)
    return shared, each


def _of_columns(
    lesson: Lesson, rows: np.ndarray, cells: np.ndarray, row: np.ndarray
) -> tuple[np.ndarray, tuple[Features, Features]]:
    """The states to choose from, and their features."""
    clues, survey, phonetics = lesson.clues, lesson.clues.survey, lesson.clues.survey.phonetics
    shares, reflex = lesson.plain / (lesson.plain.sum(1)[:, None] + 0.5), clues.of_cell[0, cells]
    trust = (np.exp(12 * lesson.guide)[clues.witness] * ((shares**2).sum(1) + 0.02))[reflex]
    trust = (trust / np.bincount(row, trust)[row]).astype(np.float32)
    votes = sparse.csr_array((trust, (row, reflex)), (len(rows), len(shares))) @ shares
    fitted = softmax(lesson.inputs_from(rows, cells, row) @ lesson.weights, axis=1)
    at = lesson.place[clues.of_column["label"][rows]]
    by_label = lesson.counts[at] / (lesson.seen[at, None] + 0.5)
    options, chances = clues.prior.states[rows], clues.prior.chances[rows]
    states = _states(lesson, (fitted + votes + by_label)[:, :-1], options, chances)

    answer, width = lesson.index[states], len(lesson.labels) + 1
    picked = np.arange(len(rows))[:, None] * width + answer
    shared, each = {}, {"regression": fitted.take(picked), "reflex": votes.take(picked)}
    for name in ("label", "label and place", "shape", "pattern", "presence and place"):
        seen = lesson.seen[at := lesson.place[clues.of_column[name][rows]]]
        shared[f"seen {name}"] = np.log1p(seen) / 3
        each[name] = lesson.counts.take(at[:, None] * width + answer) / (seen[:, None] + 0.5)
    before = Guess(options, chances).of_states(states)
    likeliest = np.take_along_axis(options, chances[:, 1:].argmax(1)[:, None] + 1, 1)
    reflexes = Guess(survey.top[rows], survey.share[rows]).of_states(states)
    each |= {
        f"log {name}": np.log(each[name] + 0.01) / 2 + 1
        for name in ("regression", "reflex", "label", "pattern")
    }
    each |= {
        "prior": before,
        "log prior": np.log(before + 0.003) / 3 + 1,
        "vote": reflexes,
        "gap": states == GAP,
        "known": np.log1p(lesson.totals)[states] / 3,
        "more than expected": np.log((lesson.totals + 0.5) / (lesson.expected + 0.5))[states] / 2,
        "distance from the prior": phonetics.distance[likeliest, states] * (states != GAP),
        "usual reflex of the prior": phonetics.descent[likeliest, states] / 6 + 1,
        "tone": phonetics.traits["tone"][states],
        "diacritics added": np.sign(phonetics.marks[states] - phonetics.marks[likeliest]),
        "in the prior's inventory": clues.inventory[states],
        "same letter": phonetics.base[states] == phonetics.base[likeliest],
        "in inventories": phonetics.priors["in inventories"][states],
    }
    constants = {
        "known sounds": np.log1p(lesson.totals.sum()) / 4,
        "best guide": lesson.quality,
        "surprise": lesson.surprise,
    }
    shared |= {name: np.full(len(rows), value) for name, value in constants.items()}
    shared |= {
        "witnesses": np.log(survey.columns.witnesses[rows]) / 2,
        "prior of the gap": chances[:, 0],
        "the prior's sound is known": np.log1p(lesson.totals[likeliest[:, 0]]) / 2,
        "the prior's sound was expected": np.log1p(lesson.expected[likeliest[:, 0]]) / 2,
    }
    return states, (shared, each)


def _states(
    lesson: Lesson, taught: np.ndarray, options: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """The gap, the prior's best `options`, and the labels that are most `taught`."""
    sounds = np.union1d(lesson.labels, options)
    options, every = sounds.searchsorted(options), np.arange(len(options))[:, None]
    scores = np.zeros((len(options), len(sounds)), np.float32)
    scores[:, sounds.searchsorted(lesson.labels)] = taught
    scores[every, options] += chances + 1e-4
    scores[every, np.take_along_axis(options, largest(chances, 2 - lesson.attested), 1)] += 3
    scores[:, GAP] = 10
    return sounds[largest(scores, lesson.effort.states)]
