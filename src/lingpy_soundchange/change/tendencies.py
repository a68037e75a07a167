"""Kinds of change that phonetics expects to run one way more often than the other."""

import numpy as np

from ..sounds import CONSONANT as CONSONANT_KIND
from ..sounds import FEATURES, GAP, VOWEL, Inventory


def _kinds_of_change(inventory: Inventory) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each kind, the sounds that it starts from and those that it leads to."""
    has = {name: inventory.features[:, at] > 0 for at, name in enumerate(FEATURES)}
    words = [set(name.split()) for name in inventory.names]

    def named(text: str) -> np.ndarray:
        return ~np.array(list(map(set(text.split()).isdisjoint, words)))

    gap, consonant, vowel = (inventory.kinds == kind for kind in (GAP, CONSONANT_KIND, VOWEL))
    glottal, diphthong = named("glottal"), named("diphthong")
    oral, single = consonant & ~glottal, vowel & ~diphthong
    stop, affricate = named("stop") & oral, named("affricate")
    fricative, sibilant = named("fricative") & oral, named("sibilant")
    liquid = named("trill tap") | (named("lateral") & has["son"])
    glide = named("approximant") & ~liquid
    obstruent = stop | affricate | fricative
    palatal = consonant & named("palatal post-alveolar alveolo-palatal palatalized")
    complex_ = named(
        "labialized pre-nasalized pre-glottalized glottalized ejective implosive "
        "pharyngealized cluster"
    )
    complex_ = consonant & (complex_ | has["long"] | (named("lateral") & obstruent))
    schwa = single & named("central") & named("mid")
    return {
        "loss of a consonant": (consonant, gap),
        "loss of a vowel": (vowel, gap),
        "affrication": (stop, affricate),
        "spirantisation": (stop | affricate, fricative),
        "debuccalisation": (oral, glottal),
        "voicing of a stop": ((stop | affricate) & ~has["voi"], (stop | affricate) & has["voi"]),
        "voicing of a fricative": (fricative & ~has["voi"], fricative & has["voi"]),
        "aspiration": (obstruent & ~has["sg"], obstruent & has["sg"]),
        "sonorisation": (stop | affricate | sibilant, liquid | glide),
        "gliding of a liquid": (liquid, glide),
        "hardening of a glide": (glide, fricative & has["voi"] & ~sibilant),
        "palatalisation": (oral & ~palatal, palatal),
        "fronting of a dorsal": (named("velar uvular"), oral & has["cor"] & ~palatal),
        "fronting of a uvular": (named("uvular"), named("velar")),
        "simplification": (complex_, consonant & ~complex_),
        "monophthongisation": (diphthong, single),
        "reduction": (single & ~schwa, schwa),
        "nasalisation": (vowel & ~has["nas"], vowel & has["nas"]),
        "fronting of a vowel": (single & ~has["front"], single & has["front"] & ~has["lo"]),
    }


TENDENCIES = tuple(_kinds_of_change(Inventory.of(())))


def tendency_sides(inventory: Inventory) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays of shape (sounds, tendencies): 1 where it starts from, and where it leads to."""
    old, new = zip(*_kinds_of_change(inventory).values())
    return np.array(old, float).T, np.array(new, float).T
