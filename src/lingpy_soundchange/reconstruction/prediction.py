"""The word that a language would have in a set, had it kept the etymon."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..data import Ragged
from ..data.mappings import grouped
from ..data.ragged import offsets_of, spans
from ..laws.application import derive
from ..laws.notation import Rule
from .comparative.analogy import Analogy
from .comparative.columns import sums_around
from .comparative.family import Settlement
from .comparative.known import BOUNDARY, Extras, known_words, spelled_out
from .comparative.scoring import Guess

_ALTERNATIVES, _WORTH_NAMING = 3, 0.05
Sounds = tuple[int, ...]


class Expectation(NamedTuple):
    """Words may hold a BOUNDARY."""

    set_index: int
    word: Sounds
    confidence: float
    alternatives: list[Sounds]


def analogy_of(settlement: Settlement) -> Analogy:
    """With the root as the linguist's decisions have left it."""
    family, root = settlement.family, settlement.ancestors[settlement.family.root]
    if not root.fixed.any():
        return family.analogy
    states, chances = root.guess.states.copy(), root.guess.chances.copy()
    states[root.fixed, 1:] = np.where(states == root.labels[:, None], states[:, 1:2], states)[
        root.fixed, 1:
    ]
    spoken = root.fixed & (root.labels > 0)
    states[spoken, 1], chances[root.fixed] = root.labels[spoken], 0
    chances[root.fixed, spoken[root.fixed].astype(int)] = 1
    return Analogy(family.survey, Guess(states, chances))


def expected_words(
    settlement: Settlement, analogy: Analogy, leaf: int, sets: np.ndarray, laws: list[Rule]
) -> Iterator[Expectation]:
    """`sets` count within the family. The given `laws` change whatever is expected to stay."""
    columns, root = settlement.columns, settlement.ancestors[settlement.family.root]
    language = int(columns.leaves.searchsorted(leaf))
    known, widths = known_words(columns, language), columns.alignments.widths[sets]
    rows = spans(columns.offsets[sets], widths)
    lesson = analogy.lesson(known, language)
    guess, labels = analogy.guess(lesson, rows), np.zeros(len(columns), np.int64)
    every, first = np.arange(len(rows)), np.cumsum(widths) - widths
    best = guess.chances.argmax(axis=1)
    for row in first[np.add.reduceat(best, first) == 0]:  # no word is empty
        best[row] = guess.chances[row, 1:].argmax() + 1
    labels[known.rows], labels[rows] = known.labels, guess.states[every, best]
    for rule in (each for each in laws if len(each.source) == 1 and len(each.target) < 2):
        spoken = rows[labels[rows] > 0]
        offsets = np.append(spoken.searchsorted(columns.offsets[sets]), len(spoken))
        events = derive(
            [rule], Ragged(labels[spoken], offsets), len(settlement.survey.phonetics.inventory)
        )
        for row in spoken[offsets[events.word] + events.event_place // 2]:
            if labels[row] == root.labels[row]:
                labels[row] = (*rule.outcome([labels[row]]), 0)[0]
    extras = analogy.extras(lesson, labels, rows)
    words = spelled_out(labels, rows, columns.set_of, extras)
    doubt = np.add.reduceat(1 - guess.chances[every, best], first).tolist()
    variants = _variants(guess, labels[rows], rows, widths, extras)
    for at, (index, doubted) in enumerate(zip(sets.tolist(), doubt)):
        word = words[index]
        if length := len(word) - word.count(BOUNDARY):
            others = (word[:start] + new + word[stop:] for start, stop, new in variants.get(at, ()))
            alternatives = [each for each in dict.fromkeys(others) if each]
            yield Expectation(
                int(columns.sets[index]), word, max(1 - doubted / length, 0), alternatives
            )


def _variants(
    guess: Guess, labels: np.ndarray, rows: np.ndarray, widths: np.ndarray, extras: Extras
) -> dict[int, list[tuple[int, int, Sounds]]]:
    """By word, the likeliest first: where a stretch starts and stops, and what else it may be."""
    others = np.where(guess.states == labels[:, None], 0, guess.chances)
    rivals, odds = guess.states[np.arange(len(rows)), others.argmax(axis=1)], others.max(axis=1)
    added, spoken = np.zeros((2, rows.max() + 1), np.int64), labels > 0
    for (row, follows), sounds in extras.items():
        added[int(follows), row] = len(sounds)
    before = sums_around(spoken * (1 + added[:, rows].sum(axis=0)), offsets_of(widths))[0]
    start, word = before.astype(int) + added[0, rows], np.repeat(np.arange(len(widths)), widths)
    ranked = np.lexsort((-odds, word))
    close = np.arange(len(rows)) - offsets_of(widths)[word] < _ALTERNATIVES
    chosen = ranked[close & (odds[ranked] >= _WORTH_NAMING)]
    found = np.column_stack([word, start, start + spoken, rivals])[chosen].tolist()
    return grouped((at, (start, stop, (new,) * bool(new))) for at, start, stop, new in found)
