"""Counted changes, and the conditions that explain them best."""

import math
from typing import NamedTuple

import numpy as np

from ...jit import lean_kernel
from ..branches import branches_of
from ..subtrees import History
from .contexts import CONDITIONS, CONTEXTS, contexts_of

MOST_RULES = 4


class Changes(NamedTuple):
    """Distinct events, sorted by the first four fields. A sound that stays is an event too."""

    branch: np.ndarray
    source: np.ndarray
    target: np.ndarray
    context: np.ndarray
    weight: np.ndarray

    @classmethod
    def from_keys(cls, keys: np.ndarray, counts: np.ndarray, sounds: int) -> "Changes":
        keys, inverse = np.unique(keys, return_inverse=True)
        keys, context = np.divmod(keys, CONTEXTS)
        keys, target = np.divmod(keys, sounds)
        branch, source = np.divmod(keys, sounds)
        return cls(
            branch, source, target, context, np.bincount(inverse, counts, len(keys)).astype(float)
        )

    @classmethod
    def of(cls, history: History, classes: np.ndarray) -> "Changes":
        """All that a history shows, apart from morphology."""
        cells, sounds = branches_of(history), len(classes)
        keys = (cells.node[cells.branch] * sounds + cells.source) * sounds + cells.target
        keys, keep = (
            keys * CONTEXTS + contexts_of(history.states, classes)[cells.place],
            ~cells.in_run,
        )
        return cls.from_keys(keys[keep], cells.weight[cells.branch[keep]], sounds)

    def where(self, keep: np.ndarray) -> "Changes":
        return Changes(*(field[keep] for field in self))

    def row_offsets(self) -> np.ndarray:
        """Where each pair of branch and source starts, and the end of the last."""
        opens = (np.diff(self.branch, prepend=-1) != 0) | (np.diff(self.source, prepend=-1) != 0)
        return np.append(np.flatnonzero(opens), len(opens))


def find_conditions(
    changes: Changes, prior: np.ndarray, strength: float, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """A decision list for each branch and source.

    `prior` is the prior chance of each event's target. A condition is taken where it raises the
    log of the Dirichlet-multinomial evidence by more than `penalty`. Returns the conditions with
    shape (rows, MOST_RULES), ended by 0 for "elsewhere", and each event's place in its list.
    """
    offsets = changes.row_offsets()
    conditions = np.zeros((len(offsets) - 1, MOST_RULES), np.int32)
    places = np.zeros(len(changes.weight), np.int64)
    _find(
        offsets,
        changes.target,
        changes.context,
        changes.weight,
        prior * strength,
        strength,
        penalty,
        conditions,
        places,
    )
    return conditions, places


@lean_kernel
def _find(
    offsets: np.ndarray,
    target: np.ndarray,
    context: np.ndarray,
    count: np.ndarray,
    pseudo: np.ndarray,
    strength: float,
    penalty: float,
    conditions: np.ndarray,
    places: np.ndarray,
) -> None:
    for row in range(len(offsets) - 1):
        start, stop = offsets[row], offsets[row + 1]
        if target[start] == target[stop - 1]:
            continue
        for place in range(MOST_RULES - 1):
            best, highest = 0, 0.0
            for condition in range(len(CONDITIONS)):
                evidence = 0.0 if not condition else -penalty
                met, unmet, all_met, all_unmet = 0.0, 0.0, 0.0, 0.0
                for at in range(start, stop):
                    if places[at] == place:
                        holds = CONDITIONS[condition, context[at]]
                        met, unmet = met + holds * count[at], unmet + (not holds) * count[at]
                    if at == stop - 1 or target[at + 1] != target[at]:
                        evidence += _rising(pseudo[at], met) + _rising(pseudo[at], unmet)
                        all_met, all_unmet, met, unmet = all_met + met, all_unmet + unmet, 0.0, 0.0
                evidence -= _rising(strength, all_met) + _rising(strength, all_unmet)
                if not condition or evidence > highest + 1e-6:
                    best, highest = condition, evidence
            if not best:
                break
            conditions[row, place] = best
            for at in range(start, stop):
                places[at] += places[at] == place and not CONDITIONS[best, context[at]]


@lean_kernel
def _rising(base: float, count: float) -> float:
    """The log of the rising factorial. Below one observation it is that observation's share."""
    if count < 1:
        return count * math.log(base)
    return math.lgamma(base + count) - math.lgamma(base)
