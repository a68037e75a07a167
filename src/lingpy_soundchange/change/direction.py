"""The direction of change, learned from experts' proto-forms.

Parsimony shows well which sounds turn into each other, but only in part which is the older. So
the changes between two sounds are shared out anew by a logistic model with few weights: one for the
network's own preference, and one for each phonetic tendency.
"""

import numpy as np

from ..sounds import Inventory
from .tendencies import TENDENCIES, tendency_sides

DIRECTION_INPUTS = ("network", *TENDENCIES)
EXPECTED = np.append(0.3, np.ones(len(TENDENCIES)))
"""The weights without evidence from experts: each tendency has odds of e to 1."""
_SHRINKAGE = 2.0


def direction_inputs(
    rates: np.ndarray, inventory: Inventory, source: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """Shape (changes, DIRECTION_INPUTS). The reverse of a change has the opposite inputs."""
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
        step = np.linalg.solve(curve + _SHRINKAGE * np.eye(len(values)), slope)
        values += step / max(1, np.abs(step).max())
    return values


def redirect(rates: np.ndarray, inventory: Inventory, weights: np.ndarray) -> np.ndarray:
    """Log-rates with the same sum for each pair of sounds, in the direction that `weights` give."""
    old, new = tendency_sides(inventory)
    forward = weights[0] * rates + (old * weights[1:]) @ new.T
    return np.logaddexp(rates, rates.T) - np.logaddexp(0, forward.T - forward)
