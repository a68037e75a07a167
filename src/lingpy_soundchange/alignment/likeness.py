"""Ways in which two sounds can be alike. A trained model says how much each counts."""

import numpy as np

from ..sounds import CONSONANT, FEATURES, VOWEL, Inventory
from ..sounds.distance import feature_distances
from .correspondences import Correspondences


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
    plain = (left * np.tile(weights[8:-1], 3)) @ right.T + weights[1] / 2
    plain[np.diag_indices_from(plain)] += weights[0]
    kinds = one[:, :2]

    def by_kinds(cc: float, vv: float, cv: float) -> np.ndarray:
        return kinds @ np.array([[cc, cv], [cv, vv]], np.float32) @ kinds.T

    plain += (by_kinds(*weights[2:5]) - weights[1]) * feature_distances(inventory).astype("f")
    plain += by_kinds(*weights[5:8] / 3) * found.pmi.astype(np.float32).clip(-2, 4)
    plain[found.distances > 1] = -1e6  # sounds that never align stay apart whatever the weights
    return np.stack([plain, weights[-1] * (0.5 - found.distances.clip(max=1))], 2, dtype=np.float32)
