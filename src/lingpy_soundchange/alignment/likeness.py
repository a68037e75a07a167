"""Ways in which two sounds can be alike. A trained model says how much each counts."""

import numpy as np

from ..sounds import CONSONANT, FEATURES, VOWEL, Inventory
from ..sounds.distance import feature_distances
from .correspondences import Correspondences

_ROWS_AT_ONCE = 64


def _classes(inventory: Inventory) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Pairs of natural classes. A likeness holds between a sound of each, either way round."""
    has = dict(zip(FEATURES, inventory.features.T > 0))
    consonant, vowel = inventory.kinds == CONSONANT, inventory.kinds == VOWEL
    obstruent, sonorant = consonant & ~has["son"], consonant & has["son"]
    glide, dorsal = sonorant & ~has["cons"], consonant & has["dorsal"] & ~has["cor"]
    liquid = sonorant & ~has["nas"] & has["cor"] & ~has["dorsal"] | consonant & has["lat"]
    return {
        "consonants": (consonant, consonant),
        "vowels": (vowel, vowel),
        "obstruents": (obstruent, obstruent),
        "nasals": (consonant & has["nas"],) * 2,
        "liquids": (liquid, liquid),
        "labials": (consonant & (has["lab"] | glide & has["round"]),) * 2,
        "dorsals": (dorsal, dorsal),
        "coronal obstruents": (obstruent & has["cor"],) * 2,
        "debuccalisation": (consonant & has["laryngeal"], obstruent),
        "palatalisation": (consonant & has["distr"] & ~has["ant"], dorsal),
        "glide and vowel": (glide, vowel),
        "glide and high vowel": (glide, vowel & has["hi"]),
        "syllabic and vowel": (consonant & has["syl"], vowel),
        "sonorant and vowel": (sonorant, vowel),
        "glide and consonant": (glide, consonant),
    }


_SCALED = [f"{of} of {kinds}" for of in ("distance", "PMI") for kinds in ("CC", "VV", "CV")]
LIKENESSES = ("identity", "features", *_SCALED, *_classes(Inventory.of(())), "IWSA")


def mixed_scores(inventory: Inventory, found: Correspondences, weights: np.ndarray) -> np.ndarray:
    """As `Trellis.scores`, under the `weights` of the LIKENESSES."""
    one, other = np.array(list(_classes(inventory).values()), np.float32).transpose(1, 2, 0)
    left, right = np.hstack([one, other, one * other]), np.hstack([other, one, -one * other])
    left, kinds = left * np.tile(weights[8:-1], 3), one[:, :2]
    cc_cv_vv = np.array([[0, 2], [2, 1]])
    by_distance, by_pmi = (weights[start + cc_cv_vv] @ kinds.T for start in (2, 5))
    distances, scores = feature_distances(inventory), np.empty((*found.pmi.shape, 2), np.float32)
    for start in range(0, len(scores), _ROWS_AT_ONCE):
        at = slice(start, start + _ROWS_AT_ONCE)
        plain = left[at] @ right.T + weights[1] * (0.5 - distances[at])
        plain[:, at] += weights[0] * np.eye(len(plain))
        plain += kinds[at] @ by_distance * distances[at]
        plain += kinds[at] @ by_pmi * found.pmi[at].clip(-2, 4) / 3
        scores[at, :, 0] = np.where(found.distances[at] > 1, -1e6, plain)  # these never align
        scores[at, :, 1] = weights[-1] * (0.5 - found.distances[at].clip(max=1))
    return scores
