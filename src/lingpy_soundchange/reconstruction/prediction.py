"""The word that a language would have in a set, had it kept the etymon."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..data import Ragged
from ..data.ragged import spans
from ..laws.application import derive
from ..laws.notation import Rule
from .comparative.analogy import Analogy
from .comparative.family import Settlement
from .comparative.known import BOUNDARY, known_words, spelled_out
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
    return Analogy(family.survey, Guess(states, chances), family.analogy.network)


def expected_words(
    settlement: Settlement, analogy: Analogy, leaf: int, sets: np.ndarray, laws: list[Rule]
) -> Iterator[Expectation]:
    """`sets` count within the family. The given `laws` change whatever is expected to stay."""
    columns, root = settlement.columns, settlement.ancestors[settlement.family.root]
    language = int(columns.leaves.searchsorted(leaf))
    known, widths = known_words(columns, language), columns.alignments.widths[sets]
    rows = spans(columns.offsets[sets], widths)
    guess, labels = analogy.guess(known, rows, language), np.zeros(len(columns), np.int64)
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
    extras = analogy.extras(known, labels, rows, language)
    words = spelled_out(labels, rows, columns.set_of, extras)
    doubt = np.add.reduceat(1 - guess.chances[every, best], first).tolist()
    others = np.where(guess.states == labels[rows, None], 0, guess.chances)
    rivals, odds = guess.states[every, others.argmax(axis=1)].tolist(), others.max(axis=1).tolist()
    own, places = labels[rows].tolist(), rows.tolist()
    for index, start, width, doubted in zip(sets.tolist(), first.tolist(), widths.tolist(), doubt):
        word, span = words[index], range(start, start + width)
        close = sorted(
            (at for at in span if odds[at] >= _WORTH_NAMING), key=odds.__getitem__, reverse=True
        )
        alternatives = []
        for at in close[:_ALTERNATIVES]:
            before = (
                sum(
                    bool(own[each])
                    and 1 + sum(len(extras.get((places[each], side), ())) for side in (False, True))
                    for each in range(start, at)
                )
                if extras
                else sum(map(bool, own[start:at]))
            )
            before += len(extras.get((places[at], False), ()))
            alternatives.append(
                (*word[:before], *[rivals[at]] * bool(rivals[at]), *word[before + bool(own[at]) :])
            )
        length = len(word) - word.count(BOUNDARY)
        if length:
            yield Expectation(
                int(columns.sets[index]),
                word,
                max(1 - doubted / length, 0),
                [each for each in dict.fromkeys(alternatives) if each],
            )
