"""Cost matrices from the sound-change model (Rubehn 3.3 and 4)."""

import numpy as np

from ..change.model import ChangeModel, change_costs, log_normalised
from ..data import Alignments
from ..sounds import GAP, VOWEL, Inventory
from .parsimony import Costs

_UNATTESTED = 3
_DIRECTION = 1.3  # the emphasis on the likelier direction
_AT_THE_ROOT = 1.5  # the weight of a sound's frequency
_SAME_SOUND, _INSERTED_VOWEL, _INSERTED_CONSONANT = 2.0, -4.0, -1.0  # the biases of Rubehn 3.3.2


def sound_frequencies(alignments: Alignments, size: int) -> np.ndarray:
    counts = np.bincount(alignments.words.values, minlength=size) + 0.1
    return counts / counts.sum()


def weighted_costs(
    model: ChangeModel, inventory: Inventory, frequencies: np.ndarray, unattested: int = _UNATTESTED
) -> Costs:
    """A sound is taken to be as common as the mean of the dataset and the world suggests."""
    shares = np.sqrt(frequencies * model.usual_frequencies(inventory))
    shares /= shares.sum()
    costs = change_costs(model.log_outcomes(inventory, shares, _DIRECTION))
    return Costs(costs, np.append(0, -_AT_THE_ROOT * np.log(shares[1:])), unattested)


def bottom_up_costs(model: ChangeModel, inventory: Inventory, frequencies: np.ndarray) -> Costs:
    """-log P(source | target), so that the cheapest source has the greatest product."""
    scores = model.log_joint(inventory, frequencies) + _SAME_SOUND * np.eye(len(inventory))
    scores[GAP, 1:] += np.where(inventory.kinds[1:] == VOWEL, _INSERTED_VOWEL, _INSERTED_CONSONANT)
    return Costs(-log_normalised(scores, 0), np.zeros(len(inventory)), _UNATTESTED)
