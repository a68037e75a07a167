"""Ways in which two sounds can be alike. A trained model says how much each counts."""

from collections.abc import Iterator

import numpy as np

from ..sounds import CONSONANT, FEATURES, VOWEL, Inventory
from ..sounds.distance import feature_distances
from .correspondences import Correspondences


def likenesses(inventory: Inventory, found: Correspondences) -> Iterator[np.ndarray]:
    """Symmetric matrices over the sounds. The last is IWSA's, to be weighted by information."""
    has = dict(zip(FEATURES, inventory.features.T > 0))
    consonant, vowel = inventory.kinds == CONSONANT, inventory.kinds == VOWEL
    obstruent, sonorant = consonant & ~has["son"], consonant & has["son"]
    glide, dorsal = sonorant & ~has["cons"], consonant & has["dorsal"] & ~has["cor"]
    liquid = sonorant & ~has["nas"] & has["cor"] & ~has["dorsal"] | consonant & has["lat"]
    labial = consonant & (has["lab"] | glide & has["round"])
    distances = feature_distances(inventory)
    kinds = _both(consonant, consonant), _both(vowel, vowel), _both(consonant, vowel)
    yield np.eye(len(inventory))
    yield 0.5 - distances
    yield from kinds[:2]
    for measure in (distances, np.clip(found.pmi, -2, 4) / 3):
        for kind in kinds:
            yield kind * measure
    for group in (
        obstruent,
        consonant & has["nas"],
        liquid,
        labial,
        dorsal,
        obstruent & has["cor"],
    ):
        yield _both(group, group)
    yield _both(consonant & has["laryngeal"], obstruent)  # debuccalisation
    yield _both(consonant & has["distr"] & ~has["ant"], dorsal)  # palatalisation
    yield _both(glide, vowel)
    yield _both(glide, vowel & has["hi"])
    yield _both(consonant & has["syl"], vowel)
    yield _both(sonorant, vowel)
    yield _both(glide, consonant)
    yield 0.5 - found.distances


def _both(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return (one[:, None] & other) | (other[:, None] & one)
