"""Closing odd gaps in a proto-language's inventory, such as *o without *u."""

import numpy as np

from ..subtrees import History
from .retention import reflexes_of_tops

_SHOWN = 0.2  # the share of the reflexes of a sound that must show the missing one
_MISSING = 0.5  # it is less than this many times as frequent in the proto-language,
_COMMONER = 1.25  # though this many times as frequent in the world's languages
_FACTOR = np.e


def gap_factors(
    history: History, family: np.ndarray, usual: np.ndarray, logits: np.ndarray
) -> np.ndarray:
    """Shape (families, sounds): above 1 for a missing sound, below 1 for the one in its place.

    A sound is not replaced by one that it typically turns into: *f without *h is no gap.
    """
    cell, leaf, found = reflexes_of_tops(history)
    real = ~history.subtrees.projected[
        np.searchsorted(history.states.offsets, cell, "right") - 1
    ] & (found > 0)
    size, factors = len(usual), np.ones((family[-1] + 1, len(usual)))
    plausible = (usual > _COMMONER * usual[:, None]) & (logits - logits.T < 0.5)
    pairs, families = (history.states.values[cell] * size + found)[real], family[leaf[real]]
    for each in np.unique(families):
        reflexes = np.bincount(pairs[families == each], minlength=size * size).reshape(size, size)
        totals = reflexes.sum(axis=1)[:, None]
        stands_in = plausible & (reflexes > _SHOWN * totals) & (_MISSING * totals > totals.T)
        stands_in &= totals > max(0.01 * totals.sum(), 20)
        factors[each] = _FACTOR ** (1.0 * stands_in.any(axis=0) - stands_in.any(axis=1))
    return factors
