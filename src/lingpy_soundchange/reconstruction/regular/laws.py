"""Sound laws as a linguist would state them, read off a reconstructed history."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...jit import lean_kernel
from ..branches import branches_of
from ..subtrees import History
from .contexts import CONDITION_NAMES, CONDITIONS, CONTEXTS, POSITION, contexts_of, junctions
from .parameters import Parameters

_FEWEST = 3  # sets that show a law
_SHARE = 0.6  # of the sets that meet its condition
_PENALTY = 3.0  # log-evidence that a condition must bring
_MATCHES = CONDITIONS.astype(np.float64)


@dataclass(frozen=True, eq=False)
class Law:
    node: int  # at the lower end of the branch
    source: int
    target: int
    context: str
    examples: np.ndarray  # the sets that show it
    exceptions: np.ndarray  # the sets that meet its condition and show something else
    instead: np.ndarray  # per exception: what it shows


def find_laws(history: History, parameters: Parameters) -> list[Law]:
    """By branch, and on each the best-attested first."""
    cells = branches_of(history)
    node = cells.node[cells.branch]
    context = contexts_of(history.states, parameters.classes)[cells.place]
    indels = parameters.indels
    by_sound_change = indels.loss[node, indels.loss_row[cells.source], POSITION[context]] > 0.5
    keep = ~cells.in_run | (by_sound_change & (cells.source > 0))
    set_index = history.set_index[cells.upper]
    table = np.stack([node, cells.source, cells.target, context, set_index[cells.branch]])[:, keep]

    sounds = len(parameters.kinds)
    changes, times = np.unique(
        ((table[0] * sounds + table[1]) * sounds + table[2])[table[1] != table[2]],
        return_counts=True,
    )
    wanted = np.unique(changes[times >= _FEWEST] // sounds)
    inserting = np.isin(node, wanted[wanted % sounds == 0] // sounds)
    table = table[:, np.isin(table[0] * sounds + table[1], wanted)]
    # A place where nothing was inserted counts against an insertion.
    follows = np.append((cells.source[1:] == 0) & (np.diff(cells.branch) == 0), False)[: len(node)]
    opens = np.diff(cells.branch, prepend=-1) != 0
    before, after = junctions(context, parameters.classes[cells.source])
    for empty, where in ((opens, before), (~follows, after)):
        at = np.flatnonzero(empty & inserting & (cells.source > 0))
        places = [node[at], 0 * at, 0 * at, where[at], set_index[cells.branch[at]]]
        table = np.hstack([table, np.stack(places)])

    table = table[:, np.argsort(table[0] * sounds + table[1], kind="stable")]
    cuts = np.flatnonzero(np.diff(table[0] * sounds + table[1])) + 1
    groups = np.split(table, cuts, axis=1) if table.size else []
    laws = [law for group in groups for law in _laws_of_sound(*group)]
    return sorted(laws, key=lambda law: (law.node, -len(law.examples), law.source, law.target))


def _laws_of_sound(
    node: np.ndarray, source: np.ndarray, target: np.ndarray, context: np.ndarray, sets: np.ndarray
) -> Iterator[Law]:
    """The rarer outcomes first, so that the commonest is left with the simplest condition."""
    outcomes, times = np.unique(target[target != source], return_counts=True)
    open_cells, conditioned = np.ones(len(target), bool), False
    for outcome in outcomes[times >= _FEWEST][np.argsort(times[times >= _FEWEST], kind="stable")]:
        while True:
            hit = open_cells & (target == outcome)
            hits, trials = (
                _MATCHES @ np.bincount(context[each], minlength=CONTEXTS)
                for each in (hit, open_cells)
            )
            condition = _best_condition(hits, trials)
            if condition < 0:
                break
            meets = open_cells & CONDITIONS[condition, context]
            examples, breaking = np.unique(sets[meets & hit]), meets & ~hit
            exceptions, first = np.unique(sets[breaking], return_index=True)
            if len(examples) < _FEWEST:
                break
            name = CONDITION_NAMES[condition] or ("elsewhere" if conditioned else "")
            yield Law(
                int(node[0]),
                int(source[0]),
                int(outcome),
                name,
                examples,
                exceptions,
                target[breaking][first],
            )
            open_cells, conditioned = open_cells & ~meets, True


@lean_kernel
def _best_condition(hits: np.ndarray, trials: np.ndarray) -> int:
    """The condition that best separates changed from unchanged sounds; -1 if none makes a law."""
    best, highest = -1, -np.inf
    for condition in range(len(hits)):
        inside, misses = hits[condition], trials[condition] - hits[condition]
        outside = hits[0] - inside
        evidence = _evidence(inside, misses) + _evidence(
            outside, trials[0] - trials[condition] - outside
        )
        evidence -= _PENALTY * (condition > 0)
        if inside * trials[0] >= hits[0] * trials[condition] and evidence > highest + 1e-9:
            best, highest = condition, evidence
    return best if hits[best] >= max(_FEWEST, _SHARE * trials[best]) else -1


@lean_kernel
def _evidence(hits: float, misses: float) -> float:
    """Under a Beta(0.3, 0.3) prior: a change tends to apply always or never."""
    whole = math.lgamma(0.6) - 2 * math.lgamma(0.3) - math.lgamma(hits + misses + 0.6)
    return whole + math.lgamma(hits + 0.3) + math.lgamma(misses + 0.3)
