"""Cost matrices from the sound-change model (Rubehn 3.3 and 4)."""

import numpy as np

from ..change.model import ChangeModel, change_costs, log_normalised
from ..data import Alignments
from ..sounds import Inventory
from .parsimony import Costs

_UNATTESTED = 3
T = dict(ins=0.0, loss=0.0, root=1.0, gap=0.0, usual=0.5, shift=0.0, squash=0, knee=1)


def sound_frequencies(alignments: Alignments, size: int) -> np.ndarray:
    counts = np.bincount(alignments.words.values, minlength=size) + 0.1
    return counts / counts.sum()


def weighted_costs(
    model: ChangeModel, inventory: Inventory, frequencies: np.ndarray, unattested: int = _UNATTESTED
) -> Costs:
    usual = model.usual_frequencies(inventory)
    shares = frequencies ** (1 - T["usual"]) * usual ** T["usual"]
    shares /= shares.sum()
    logs = model.log_outcomes(inventory, shares)
    np.fill_diagonal(logs, -np.inf)
    given_change = log_normalised(logs, 1)
    costs = -given_change
    costs[0, 1:] += T["ins"]
    costs[1:, 0] += T["loss"]
    costs = np.maximum(costs, 0)
    if T["squash"]:
        costs = T["squash"] * (1 - 1 / (1 + costs / np.log(2) / T["knee"]))
    costs = costs + T["shift"]
    np.fill_diagonal(costs, 0)
    root = -np.log(shares) * T["root"]
    root[0] = T["gap"]
    return Costs(costs, root, unattested)


def bottom_up_costs(model: ChangeModel, inventory: Inventory, frequencies: np.ndarray) -> Costs:
    costs = -log_normalised(model.log_joint(inventory, frequencies), 0)
    return Costs(costs, np.zeros(len(inventory)), _UNATTESTED)
