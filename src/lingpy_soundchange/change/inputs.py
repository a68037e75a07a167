"""Sounds and pairs of sounds as the network sees them."""

import numpy as np

from ..sounds import FEATURES, GAP, TONE, UNKNOWN, VOWEL, Inventory
from .tendencies import tendency_sides

MOST_DISTINCT = 800  # twice as many as in all of ABVD
# Words of CLTS names that tell apart sounds with one feature vector, such as r and ɾ.
_NAME_WORDS = """
    trill tap approximant fricative affricate implosive ejective pre-nasalized labialized
    palatalized dental retroflex palatal alveolo-palatal uvular glottal labio-dental labio-velar
    central close near-close close-mid mid open-mid near-open open cluster diphthong
""".split()
_OF_SOUND = (*FEATURES, *(f"named {word}" for word in _NAME_WORDS), "gap", "vowel", "tone")
INPUTS = (*(f"{side} {name}" for side in ("old", "new", "changed") for name in _OF_SOUND), "same")


def sound_inputs(inventory: Inventory) -> np.ndarray:
    """A row for each sound."""
    heads = [set(name.partition(" to ")[0].split() + name.split()[-1:]) for name in inventory.names]
    words = [[word in head for word in _NAME_WORDS] for head in heads]
    kinds = inventory.kinds[:, None] == (GAP, VOWEL, TONE)
    return np.hstack([inventory.features, words, kinds]).astype(np.float32)


def pair_inputs(sounds: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Shape (pairs, INPUTS): both sounds, where they differ, and whether they are one."""
    old, new = sounds[source], sounds[target]
    return np.hstack([old, new, old != new, (source == target)[:, None]], dtype=np.float32)


def distinct_sounds(inventory: Inventory) -> tuple[Inventory, np.ndarray]:
    """The sounds that the model can tell apart, and the place of each sound among them.

    The work grows with their square. So past MOST_DISTINCT, the later ones, which in a wordlist
    are the rarest, take the place of the nearest earlier one of their kind.
    """
    kinds = 10 * np.eye(UNKNOWN + 1)[inventory.kinds]
    rows = np.hstack([sound_inputs(inventory), *tendency_sides(inventory), kinds])
    first = {rows[sound].tobytes(): sound for sound in reversed(range(len(rows)))}
    kept = np.union1d(sorted(first.values())[:MOST_DISTINCT], np.unique(inventory.kinds, True)[1])
    place = ((rows[kept] ** 2).sum(axis=1) - 2 * rows @ rows[kept].T).argmin(axis=1)
    columns = inventory.symbols, inventory.keys, inventory.names
    return Inventory(*(tuple(each[sound] for sound in kept) for each in columns)), place
