"""Proto-forms by parsimony under any costs, and bottom-up (Rubehn 3.1.2, 3.3.1, 4)."""

from dataclasses import dataclass

import numpy as np

from ..data import Alignments
from ..jit import kernel, parallel_map
from ..trees.sankoff import cheapest, pass_down, pass_up
from .subtrees import History, Rows, Subtrees, balanced_ranges, empty_states

_GIVEN_WEIGHT = 1e6


@dataclass(frozen=True, eq=False)
class Costs:
    change: np.ndarray  # (sounds, sounds): from the row's sound to the column's; 0 is the gap
    root: np.ndarray  # (sounds,): of having the sound at the top of a set
    unattested: int = 0  # how many sounds that no reflex shows are tried in a column

    @classmethod
    def unit(cls, size: int) -> Costs:
        return cls(1 - np.eye(size), np.zeros(size))


def sankoff(
    trees: Subtrees, alignments: Alignments, costs: Costs, *, bottom_up: bool = False
) -> History:
    """The cheapest states, column by column, on each set's tree reduced to its branching nodes.

    A tie goes to the parent's state, then to the state of most languages, then to a sound
    rather than the gap, then to the sound that is commoner in the dataset. No form is empty.
    With `bottom_up`, each node is settled from its children alone.
    """
    rows = Rows.of(alignments)
    states = empty_states(trees, rows.widths)
    into = np.ascontiguousarray(costs.change.T, np.float64)
    prices = into, costs.root.astype(np.float64), costs.unattested

    def settle(span: tuple[int, int]) -> None:
        _settle_sets(span, trees, rows, prices, bottom_up, (states.values, states.offsets))

    parallel_map(settle, balanced_ranges(trees, rows), "Reconstructing")
    return History(trees, alignments, states)


@kernel
def aligned_matrix(rows: Rows, index: int) -> np.ndarray:
    """The members of a set by its columns."""
    first = rows.offsets[index]
    matrix = np.zeros((rows.offsets[index + 1] - first, rows.widths[index]), np.int32)
    for member in range(len(matrix)):
        for at in range(rows.starts[first + member], rows.starts[first + member + 1]):
            matrix[member, rows.columns[at]] = rows.sounds[at]
    return matrix


@kernel
def _settle_sets(
    span: tuple, trees: Subtrees, rows: Rows, prices: tuple, bottom_up: bool, states: tuple
) -> None:
    (into, root, unattested), (values, offsets) = prices, states
    for index in range(span[0], span[1]):
        top, first = trees.offsets[index], rows.offsets[index]
        parent = trees.parent[top : trees.offsets[index + 1]]
        if not len(parent):
            continue
        matrix = aligned_matrix(rows, index)
        members, width = matrix.shape
        above, weight = trees.above[first : first + members], trees.weight[first : first + members]
        branches = np.zeros(len(parent))
        for member in range(members):
            branches[above[member]] += weight[member] * (1 + trees.given[first + member])
        for node in range(1, len(parent)):
            branches[parent[node]] += 1
        unary = branches < 1.5
        fixed = unary | trees.projected[top:][np.maximum(parent, 0)]
        found = values[offsets[top] : offsets[top + len(parent)]].reshape(-1, width)

        for column in range(width):
            options = _options(matrix[:, column], weight, into, root, unattested)
            step = np.empty((len(options), len(options)))
            below = np.zeros((len(parent), len(options)))
            for source, option in enumerate(options):
                for target in range(len(options)):
                    step[target, source] = into[options[target], option]
                for member, sound in enumerate(matrix[:, column]):
                    if trees.given[first + member]:
                        below[above[member], source] += _GIVEN_WEIGHT * (option != sound)
                    else:
                        below[above[member], source] += weight[member] * into[sound, option]
            if bottom_up:
                chosen = _bottom_up(parent, below, step, unary, root[options])
            else:
                pass_up(parent, below, step, unary)
                chosen = pass_down(parent, below, step, fixed, root[options])
            for node in range(len(parent)):
                found[node, column] = options[chosen[node]]
        fill_empty(found, matrix, parent, above)


@kernel
def _options(
    column: np.ndarray, weight: np.ndarray, into: np.ndarray, root: np.ndarray, unattested: int
) -> np.ndarray:
    """The states to try, in the order in which they win ties."""
    support = np.zeros(len(into))
    for member in range(len(column)):
        support[column[member]] += weight[member]
    attested = np.flatnonzero(support)
    options = np.empty(len(attested) + unattested, np.int64)
    star = root.copy()
    for sound in attested:
        if sound and unattested:
            for source in range(len(into)):
                star[source] += support[sound] * into[sound, source]
    for sound in attested:
        star[sound] = np.inf
    support[0] *= 1 - 1e-6
    count = 0
    while count < len(attested) or (count < len(options) and star.min() < np.inf):
        pick = support.argmax() if count < len(attested) else star.argmin()
        options[count], support[pick], star[pick] = pick, -1, np.inf
        count += 1
    return options[:count]


@kernel
def _bottom_up(
    parent: np.ndarray, below: np.ndarray, step: np.ndarray, unary: np.ndarray, root: np.ndarray
) -> np.ndarray:
    chosen = np.empty(len(parent), np.int64)
    for node in range(len(parent) - 1, -1, -1):
        chosen[node] = cheapest(below[node], root, 0)
        for source, cost in enumerate(below[node] if unary[node] else step[chosen[node]]):
            below[max(parent[node], 0), source] += cost
    for node in range(1, len(parent)):
        chosen[node] = chosen[parent[node] if unary[node] else node]
    return chosen


@kernel
def fill_empty(
    found: np.ndarray, matrix: np.ndarray, parent: np.ndarray, above: np.ndarray
) -> None:
    """Where reflexes share no column, a node would be empty; it takes a daughter's form."""
    for member in range(len(matrix)):
        if not found[above[member]].any():
            for column in range(found.shape[1]):
                found[above[member], column] = matrix[member, column]
    for node in range(len(parent) - 1, 0, -1):
        if not found[parent[node]].any():
            for column in range(found.shape[1]):
                found[parent[node], column] = found[node, column]
