"""What the typological model expects on any branch, before a dataset has shown its own laws."""

from dataclasses import dataclass

import numpy as np

from ...change import ChangeModel
from ...data import Tree
from ...sounds import CONSONANT, UNKNOWN, Inventory
from .parameters import KINDS

# Even a law that shows in a hundred words happened once, yet the evidence counts every word. So
# the odds for the likelier direction count more than once too.
_DIRECTION = 2.4
_STABILITY = 0.6  # of the model's differences between sounds; an unstable sound explains anything
_USUAL_CHANGE = 0.1


@dataclass(frozen=True, eq=False)
class Prior:
    kinds: np.ndarray  # per sound; unknown symbols count as consonants
    change: np.ndarray  # per sound: the chance of becoming another sound
    outcomes: np.ndarray  # (sounds, sounds): which one
    loss: np.ndarray  # per sound
    inserted: np.ndarray  # per sound: its share of the insertions of its kind
    frequencies: np.ndarray  # per sound, in the dataset
    is_leaf: np.ndarray  # per branch


def typological_prior(
    model: ChangeModel, inventory: Inventory, frequencies: np.ndarray, tree: Tree
) -> Prior:
    kinds = np.where(inventory.kinds == UNKNOWN, CONSONANT, inventory.kinds).astype(np.int32)
    chances = np.exp(model.log_outcomes(inventory, frequencies, _DIRECTION)) + 1e-9
    loss, inserted = chances[:, 0].copy(), chances[0].copy()
    chances[:, 0] = 0
    np.fill_diagonal(chances, 0)
    total = np.maximum(chances.sum(axis=1), 1e-30)
    return Prior(
        kinds,
        np.clip(_USUAL_CHANGE * (total / _USUAL_CHANGE) ** _STABILITY, 1e-3, 0.9),
        chances / total[:, None],
        np.clip(loss, 1e-4, 0.5),
        inserted / np.bincount(kinds, inserted, KINDS)[kinds],
        frequencies,
        tree.is_leaf,
    )
