"""Sounds and pairs of sounds as the network sees them."""

import numpy as np

from ..sounds import FEATURES, GAP, TONE, VOWEL, Inventory

# Words of CLTS names that tell apart sounds with one feature vector, such as r and ɾ.
_NAME_WORDS = """
    trill tap approximant fricative affricate implosive ejective pre-nasalized labialized
    palatalized dental retroflex palatal alveolo-palatal uvular glottal labio-dental labio-velar
    central close near-close close-mid mid open-mid near-open open cluster diphthong
""".split()
SOUND_WIDTH = len(FEATURES) + len(_NAME_WORDS) + 3
PAIR_WIDTH = 3 * SOUND_WIDTH + 1


def sound_inputs(inventory: Inventory) -> np.ndarray:
    """Shape (sounds, SOUND_WIDTH)."""
    heads = [set(name.partition(" to ")[0].split() + name.split()[-1:]) for name in inventory.names]
    words = [[word in head for word in _NAME_WORDS] for head in heads]
    kinds = inventory.kinds[:, None] == (GAP, VOWEL, TONE)
    return np.hstack([inventory.features, words, kinds]).astype(np.float32)


def pair_inputs(sounds: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Shape (pairs, PAIR_WIDTH): both sounds, where they differ, and whether they are one."""
    old, new = sounds[source], sounds[target]
    return np.hstack([old, new, old != new, (source == target)[:, None]], dtype=np.float32)
