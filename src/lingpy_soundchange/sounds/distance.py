"""Phonetic distances between sounds, from their feature vectors alone."""

import numpy as np

from .inventory import CONSONANT, FEATURES, GAP, TONE, UNKNOWN, VOWEL, Inventory

# Major place and manner tell cognate sounds from chance better than phonation or length do.
_WEIGHTS = {
    **dict.fromkeys(("lab", "cor", "dorsal", "nas", "son"), 2.0),
    **dict.fromkeys(("voi", "sg", "cg", "long", "tense", "delrel", "distr", "strid"), 0.5),
    **dict.fromkeys(FEATURES[FEATURES.index("backshift") :], 0.25),
}
_SATURATION = 10.0
_SMALLEST = 0.05  # different sounds can share a vector


def feature_distances(inventory: Inventory) -> np.ndarray:
    """Shape (sounds, sounds), from 0 for a sound and itself to 1; the gap is 1 from all."""
    weights = np.array([_WEIGHTS.get(feature, 1.0) for feature in FEATURES])
    features, kinds = inventory.features, inventory.kinds
    differing = np.zeros((len(inventory), len(inventory)))
    for value in (1, -1):
        has = (features == value).astype(float)
        one_way = (has * weights) @ (1 - has).T
        differing += (one_way + one_way.T) / 2
    distances = np.clip(differing / _SATURATION, _SMALLEST, 0.9)
    across = (kinds[:, None] == CONSONANT) & (kinds == VOWEL)
    across |= across.T
    distances[across] = np.minimum(distances[across] + 0.3, 1)
    apart = np.isin(kinds, (GAP, UNKNOWN))
    distances[apart[:, None] | apart | ((kinds[:, None] == TONE) != (kinds == TONE))] = 1
    np.fill_diagonal(distances, 0)
    return distances
