"""From the model's posteriors to the chance that an expert would write the same sound.

The posteriors take the tree, the cognates and the model for granted, and are too sure. A logistic
curve tempers them by how well the reflexes agree, in the column and under the node as a whole.
"""

import numpy as np

from ...jit import lean_kernel
from ...sounds import TONE
from ..subtrees import Doubts, History, Rows, Subtrees

# Fitted to experts' forms by `python -m training.confidence`, in the order of `sound_evidence`.
WEIGHTS = np.array([-4.4, 0.21, 1.82, 0.15, 4.07, -3.72])
_MISSED_SOUND = 0.3  # the chance that a gap is wrong, per share of reflexes that have a sound


def sound_evidence(
    history: History, doubts: Doubts, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Shape (cells with a sound, 6), and per cell the share of reflexes below that agree."""
    trees, states = history.subtrees, history.states
    agreeing, witnesses = np.zeros(len(states.values), np.float32), np.zeros(len(states))
    _count_agreement(
        trees, Rows.of(history.alignments), states.values, states.offsets, agreeing, witnesses
    )
    row = states.row_of_value
    agreement = agreeing / np.maximum(witnesses, 1e-9).astype(np.float32)[row]
    agreement[states.values == 0] += 1
    cells = np.flatnonzero(states.values)
    node, several = trees.node[row[cells]], witnesses[row[cells]] > 1.5
    overall = (np.bincount(node, agreement[cells] * several) + 4) / (np.bincount(node, several) + 5)
    posterior = np.clip(doubts.chance[cells], 0.01, 0.999)
    inputs = [
        np.ones(len(cells)),
        np.log(posterior / (1 - posterior)),
        agreement[cells],
        1 / np.maximum(witnesses[row[cells]], 1),
        overall[node],
        kinds[states.values[cells]] == TONE,
    ]
    return np.column_stack(inputs), agreement


def calibrated(history: History, doubts: Doubts, kinds: np.ndarray) -> Doubts:
    trees, states = history.subtrees, history.states
    inputs, agreement = sound_evidence(history, doubts, kinds)
    chance = np.minimum(doubts.chance, 1 - _MISSED_SOUND * (1 - agreement))
    chance[states.values > 0] = 1 / (1 + np.exp(-inputs @ WEIGHTS))
    known = (trees.offsets[history.alignments.set_index] + trees.above)[trees.given]
    chance[np.isin(states.row_of_value, known)] = 1
    return doubts._replace(chance=chance)


@lean_kernel
def _count_agreement(
    trees: Subtrees,
    rows: Rows,
    states: np.ndarray,
    offsets: np.ndarray,
    agreeing: np.ndarray,
    witnesses: np.ndarray,
) -> None:
    """A sound gains each reflex that has it; a gap loses each reflex that has a sound."""
    for index in range(len(rows.widths)):
        top = trees.offsets[index]
        for member in range(rows.offsets[index], rows.offsets[index + 1]):
            node, weight = trees.above[member], trees.weight[member]
            while node >= 0 and top < trees.offsets[index + 1]:
                witnesses[top + node] += weight
                for at in range(rows.starts[member], rows.starts[member + 1]):
                    cell = offsets[top + node] + rows.columns[at]
                    agreeing[cell] += (
                        weight * (states[cell] == rows.sounds[at]) if states[cell] else -weight
                    )
                node = trees.parent[top + node]
