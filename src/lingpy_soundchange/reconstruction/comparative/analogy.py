"""The words of one language or ancestor, from those that are known and the columns around them.

A known word teaches each reflex, pattern and draft label in its columns what it stands for. One
trained scorer hears each witness on its own: how often its reflex was confirmed, in which contexts,
and what similar sounds do. Another weighs the witnesses together.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ...jit import chunks
from ...learning.network import Array, Network
from ...learning.weights import shipped
from ...sounds import GAP
from .clues import Clues, label_keys, numbered
from .columns import nearest_marked
from .hearing import Hearing, hear
from .known import Extras, Known
from .lesson import MOST_LABELS, Lesson
from .patterns import one_hot
from .regression import regression
from .scoring import Guess, stacked
from .survey import Survey

_ROWS_AT_ONCE = 1_000
_GAP = 0.6  # of its odds: the gap is one state, and the chance of a sound is spread over several
_FEW, _INERTIA = 20, 20  # forms; the odds that it takes for the first to overrule the reflexes


def pooled(said: Array, witnesses: Array) -> list[Array]:
    """Per column and state: what its witnesses have `said`, as a weighted mean and as a sum.

    `said` has the shape (witnesses, states, outputs), with the log of the weight first.
    `witnesses` is a matrix of ones in the shape (columns, witnesses).
    """

    def total(values: Array) -> Array:
        return (witnesses @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])

    weight, signs = 2 ** said[..., :1].clip(-12, 12), said[..., 1:].clip(0)
    return [total(weight * signs) / total(weight), total(signs) / 3]


def pooled_names(outputs: int) -> list[str]:
    return [f"{how} {number}" for how in ("mean", "sum") for number in range(1, outputs)]


def _applied(network: Network, names: list[str], values: np.ndarray) -> np.ndarray:
    return network.taking(names)(values.reshape(-1, len(names))).reshape(*values.shape[:2], -1)


def _chances(hearing: Hearing, sought: str) -> np.ndarray:
    networks, count = shipped("analogy"), hearing.offsets[-1]
    said = _applied(networks[f"witness to {sought}"], *stacked(*hearing.of_witnesses))
    witnesses = sparse.csr_array((np.ones(count, np.float32), np.arange(count), hearing.offsets))
    names, values = stacked(*hearing.of_columns)
    values = np.concatenate([values, *pooled(said, witnesses)], axis=2)
    logits = _applied(networks[f"column of {sought}"], names + pooled_names(said.shape[2]), values)
    return softmax(logits[..., 0] + np.log(_GAP) * (hearing.states == GAP), axis=1)


@dataclass(frozen=True, eq=False)
class Analogy:
    survey: Survey
    prior: Guess

    @cached_property
    def clues(self) -> Clues:
        return Clues.of(self.survey, self.prior)

    @cached_property
    def _boundaries(self) -> np.ndarray:
        """Per column, from 0 to 3: how many of its sounds end a morpheme within their word."""
        columns = self.survey.columns
        at = columns.column[columns.sound > 0]
        return np.ceil(3 * np.bincount(at, columns.ends_morpheme) / np.bincount(at)).astype(
            np.int64
        )

    def lesson(self, known: Known, language: int = -1) -> Lesson:
        return Lesson(self.clues, known, language)

    def guess(self, lesson: Lesson, rows: np.ndarray) -> Guess:
        sought, found = "a language" if lesson.attested else "an ancestor", []
        for start, stop in chunks(len(rows), _ROWS_AT_ONCE):
            hearing = hear(lesson, rows[start:stop])
            found.append((hearing.states, _chances(hearing, sought)))
        return Guess(*map(np.vstack, zip(*found)))

    def revised(self, lesson: Lesson, rows: np.ndarray, labels: np.ndarray) -> Guess:
        """A guess that leaves the `labels` of an ancestor only as far as a few forms call for it.

        What the scorer would change even if the forms agreed with the labels is not their doing.
        """
        guess, known = self.guess(lesson, rows), lesson.known
        states, odds = guess.states, guess.chances
        few = 1 - len(np.unique(self.survey.columns.set_of[known.rows])) / _FEW
        if few > 0:
            anyway = self.guess(self.lesson(Known(known.rows, labels[known.rows])), rows)
            prior = Guess(self.prior.states[rows], self.prior.chances[rows])
            before = prior.of_states(states) * np.where(states == GAP, _GAP, 1)
            odds = odds * ((before + 0.003) / (anyway.of_states(states) + 0.003)) ** few
            odds *= 1 + _INERTIA * few**2 * (states == labels[rows, None])
        return Guess(states, odds / odds.sum(axis=1, keepdims=True))

    def extras(self, lesson: Lesson, labels: np.ndarray, rows: np.ndarray) -> Extras:
        """For some columns, given the `labels` of all."""
        found, known, kept = Extras(), lesson.known, labels > 0
        before, after = nearest_marked(kept, self.survey.columns.set_of)

        @cache
        def contexts() -> sparse.csr_array:
            keys = label_keys(self.survey, labels, kept)
            keys["boundary"] = self._boundaries * 2 + (after < 0)
            keys["label and boundary"] = numbered(labels, keys["boundary"])
            return sparse.hstack([one_hot(each) * np.float32(0.7) for each in keys.values()], "csr")

        def inputs(rows: np.ndarray) -> sparse.csr_array:
            return sparse.hstack([lesson.inputs(rows), contexts()[rows]], "csr")

        for follows, hosts in ((True, kept), (False, kept & (before < 0))):
            taught, asked = known.rows[hosts[known.rows]], rows[hosts[rows]]
            seen = [known.extras.get((row, follows), ()) for row in taught.tolist()]
            common = Counter(filter(None, seen)).most_common(MOST_LABELS)
            options = [(), *(each for each, count in common if count > 1)]
            if len(options) == 1 or not len(asked):
                continue
            number = {each: at for at, each in enumerate(options)}
            answers = np.array([number.get(each, 0) for each in seen])
            weights = regression(inputs(taught), answers, len(options), lesson.effort.steps)
            logits = inputs(asked) @ weights
            logits[:, 0] += 0.5
            found |= {
                (row, follows): options[at]
                for row, at in zip(asked.tolist(), logits.argmax(1).tolist())
                if at
            }
        return found
