"""The direction of change, learned from experts' proto-forms.

Parsimony shows well which sounds turn into each other, but only in part which is the older. So
the changes between two sounds are shared out anew by a logistic model with few weights: one for the
network's own preference, and one for each phonetic tendency.
"""

import numpy as np

from ..data import Alignments
from ..reconstruction.subtrees import Subtrees
from ..sounds import Inventory
from .tendencies import TENDENCIES, tendency_sides

DIRECTION_WIDTH = 1 + len(TENDENCIES)
NETWORK_ALONE = np.eye(1, DIRECTION_WIDTH)[0]
EXPECTED = np.append(0.3, np.ones(len(TENDENCIES)))
"""The weights without evidence from experts: each tendency has odds of e to 1."""
_SHRINKAGE = 2.0
_FULL_EVIDENCE = 5.0  # cognate sets


def expert_changes(trees: Subtrees, alignments: Alignments, size: int) -> np.ndarray:
    """Shape (size, size): how well each change from a given proto-sound to a reflex is attested.

    A change counts about once per dataset, and less where few of the reflexes show it.
    """
    counts = np.zeros((size, size))
    for index in range(len(alignments)):
        members = slice(*alignments.offsets[index : index + 2])
        given, matrix = trees.given[members], alignments.matrix(index)
        if given.any() and not given.all():
            old, new = np.broadcast_arrays(matrix[given][0], matrix[~given])
            indel = np.pad((old == 0) != (new == 0), ((0, 0), (1, 1)))
            alone = ~(indel[:, 1:-1] & (indel[:, :-2] | indel[:, 2:]))  # runs are morphology
            np.add.at(counts, (old[alone], new[alone]), 1 / len(new))
    counts[0, 0] = counts.sum() / 20
    share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    attested = share * np.minimum(counts / _FULL_EVIDENCE, 1)
    np.fill_diagonal(attested, 0)
    return attested


def direction_inputs(
    rates: np.ndarray, inventory: Inventory, source: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """Shape (changes, DIRECTION_WIDTH). The reverse of a change has the opposite inputs."""
    old, new = tendency_sides(inventory)
    tendencies = old[source] * new[target] - old[target] * new[source]
    return np.column_stack([(rates - rates.T)[source, target], tendencies])


def fit_direction(inputs: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The weights that best predict the attested changes, by Newton's method."""
    values = EXPECTED.copy()
    for _ in range(25):
        wrong = 1 / (1 + np.exp(inputs @ values))
        slope = inputs.T @ (weight * wrong) - _SHRINKAGE * (values - EXPECTED)
        curve = (inputs.T * (weight * wrong * (1 - wrong))) @ inputs
        step = np.linalg.solve(curve + _SHRINKAGE * np.eye(DIRECTION_WIDTH), slope)
        values += step / max(1, np.abs(step).max())
    return values


def redirect(rates: np.ndarray, inventory: Inventory, weights: np.ndarray) -> np.ndarray:
    """Log-rates with the same sum for each pair of sounds, in the direction that `weights` give."""
    old, new = tendency_sides(inventory)
    forward = weights[0] * rates + (old * weights[1:]) @ new.T
    return np.logaddexp(rates, rates.T) - np.logaddexp(0, forward.T - forward)
