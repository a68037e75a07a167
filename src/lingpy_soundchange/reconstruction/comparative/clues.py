"""What a column shows: each reflex in some contexts, and what the draft makes of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...data.ragged import offsets_of
from ...learning.network import Features
from ...sounds import GAP
from .columns import nearest_marked
from .presence import shape_classes
from .scoring import Guess
from .survey import Survey

CONTEXTS = ("next", "last", "shape", "far")
_NEAR = 0.01  # the least likeness at which one reflex speaks for another


def numbered(*parts: np.ndarray) -> np.ndarray:
    """From 0 up; equal where all the parts are. No part is negative.

    >>> numbered(np.array([7, 7, 2, 7]), np.array([0, 1, 1, 0])).tolist()
    [1, 2, 0, 1]
    """
    keys = np.zeros(len(parts[0]), np.int64)
    for part in parts:
        keys = keys * (int(part.max()) + 1) + part
    if keys.max() > 8 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    return (np.cumsum(np.bincount(keys) > 0) - 1)[keys]


def likeness(distance: np.ndarray) -> np.ndarray:
    """Of different sounds; a sound does not count as like itself."""
    return np.exp(-10 * distance) * (distance > 0)


def label_keys(survey: Survey, labels: np.ndarray, kept: np.ndarray) -> Features:
    """Per column: its label in some contexts, within the words that `kept` makes."""
    classes, vowel = shape_classes(survey), survey.phonetics.traits["vowel"][labels]
    padded, set_of = np.append(labels, GAP), survey.columns.set_of
    before, after = (padded[side] for side in survey.neighbours(kept))
    earlier, later = (padded[side] for side in nearest_marked(kept & vowel, set_of))
    place = (before > 0) + 2 * (after > 0) + 4 * (earlier > 0) + 8 * (later > 0)
    pattern = survey.patterns.of_column
    keys = {
        "label": (labels, kept),
        "label and place": (labels, kept, place),
        "label and next": (labels, kept, after),
        "label and last": (labels, kept, before),
        "label and next vowel": (labels, kept, later),
        "label and last vowel": (labels, kept, earlier),
        "label and shape": (labels, kept, classes[before], classes[after]),
        "shape": (classes[labels], kept, place, classes[before], classes[after]),
        "pattern": (pattern, kept),
        "presence and place": ((survey.presence * 4).astype(int), vowel, place),
    }
    return {name: numbered(*parts) for name, parts in keys.items()}


def _contexts(survey: Survey, sound: np.ndarray, word: np.ndarray) -> list[np.ndarray]:
    """Per cell, as in CONTEXTS. The far one is the onset for a tone, else the tone or a vowel."""
    traits, classes, padded = survey.phonetics.traits, shape_classes(survey), np.append(sound, GAP)

    def around(marked: np.ndarray) -> list[np.ndarray]:
        return [padded[side] for side in nearest_marked(marked[sound], word)]

    before, after = around(classes > 0)
    (earlier, later), tone = around(traits["vowel"]), around(traits["tone"])[1]
    onset = around((classes > 2) & ~traits["tone"] & ~traits["nasal"])[0]
    far = np.select([traits["tone"][sound], tone > 0, later > 0], [onset, tone, later], earlier)
    return [after, before, classes[before] * 5 + classes[after], far]


@dataclass(frozen=True, eq=False)
class Clues:
    """The witnesses are the languages and, numbered after them, the draft.

    The first clues are the plain reflexes: a witness has a sound in a column.
    """

    survey: Survey
    prior: Guess
    offsets: np.ndarray  # per column: its first cell
    of_cell: np.ndarray  # (1 + CONTEXTS, cells)
    sound: np.ndarray  # per plain reflex
    witness: np.ndarray  # likewise
    of_column: Features  # by kind, per column: the clues that belong to no witness
    count: int

    @classmethod
    def of(cls, survey: Survey, prior: Guess) -> Clues:
        columns, every = survey.columns, np.arange(len(survey.columns))
        best = prior.states[every, prior.chances[:, 1:].argmax(axis=1) + 1]
        kept = prior.chances[:, 0] < 0.5
        column = np.append(columns.column, every)
        witness = np.append(columns.language, np.full(len(every), len(columns.leaves)))
        sound = np.append(columns.sound, best * kept)
        word = np.append(columns.member, len(columns.leaf) + columns.set_of)
        plain = numbered(witness, sound)
        keys = [plain, *(numbered(plain, each) for each in _contexts(survey, sound, word))]
        by_column = label_keys(survey, best, kept)
        starts = offsets_of([each.max() + 1 for each in (*keys, *by_column.values())])
        of_cell = (keys + starts[: len(keys), None]).astype(np.int32)
        of_column = {
            name: each + start
            for (name, each), start in zip(by_column.items(), starts[len(keys) :])
        }
        sounds, witnesses = np.empty((2, starts[1]), np.int64)
        sounds[plain], witnesses[plain] = sound, witness
        offsets, order = offsets_of(np.bincount(column)), np.argsort(column, kind="stable")
        return cls(
            survey, prior, offsets, of_cell[:, order], sounds, witnesses, of_column, starts[-1]
        )

    @property
    def draft(self) -> int:
        return len(self.survey.columns.leaves)

    @cached_property
    def alike(self) -> sparse.csr_array:
        """Shape (plain reflexes, plain reflexes): the likeness of those of one witness."""
        distance = self.survey.phonetics.distance
        cuts = np.flatnonzero(np.diff(self.witness)) + 1
        blocks = (likeness(distance[np.ix_(own, own)]) for own in np.split(self.sound, cuts))
        return sparse.block_diag(
            [sparse.coo_array(each * (each > _NEAR)) for each in blocks], "csr"
        )

    @cached_property
    def inventory(self) -> np.ndarray:
        """Per sound: how much the prior uses it."""
        weights = (self.prior.chances > 0.5) * self.survey.patterns.coverage[:, None]
        size = len(self.survey.phonetics.inventory)
        return np.log1p(np.bincount(self.prior.states.ravel(), weights.ravel(), size)) / 4
