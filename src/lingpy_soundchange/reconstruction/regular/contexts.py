"""The surroundings of a sound as one small number, and the conditions that laws put on them."""

import numpy as np

from ...data import Ragged
from ...jit import lean_kernel
from ...sounds import FEATURES, TONE, VOWEL, Inventory

EDGE, ORAL, NASAL, FRONT_HIGH, FRONT_MID, BACK_HIGH, BACK_MID, CENTRAL, TONE_MARK = range(9)
CLASSES = 9
CONTEXTS = CLASSES * CLASSES * 4
POSITIONS = 9  # edge, consonant or vowel on either side

_LEFT, _RIGHT, _SYLLABLE = np.unravel_index(np.arange(CONTEXTS), (CLASSES, CLASSES, 4))
BROAD = np.array([0, 1, 1, 2, 2, 2, 2, 2, 0])
"""Per class: edge of a word or syllable, consonant, or vowel."""
POSITION = (3 * BROAD[_LEFT] + BROAD[_RIGHT]).astype(np.int32)

_GROUPS = {
    "#": (EDGE,),
    "vowel": (FRONT_HIGH, FRONT_MID, BACK_HIGH, BACK_MID, CENTRAL),
    "consonant": (ORAL, NASAL),
    "front vowel": (FRONT_HIGH, FRONT_MID),
    "back vowel": (BACK_HIGH, BACK_MID),
    "high vowel": (FRONT_HIGH, BACK_HIGH),
    "high front vowel": (FRONT_HIGH,),
    "high back vowel": (BACK_HIGH,),
    "low or central vowel": (CENTRAL,),
    "nasal": (NASAL,),
    "tone": (TONE_MARK,),
}


def _conditions() -> dict[str, np.ndarray]:
    """Simpler conditions come first, and so win ties."""
    left, right = ({n: np.isin(side, g) for n, g in _GROUPS.items()} for side in (_LEFT, _RIGHT))
    conditions = {"": np.ones(CONTEXTS, bool)}
    for name in _GROUPS:
        conditions |= {f"_ {name}": right[name], f"{name} _": left[name]}
    for before, after in (
        ("vowel", "vowel"),
        ("consonant", "consonant"),
        ("vowel", "#"),
        ("consonant", "#"),
        ("#", "vowel"),
        ("#", "consonant"),
    ):
        conditions[f"{before} _ {after}"] = left[before] & right[after]
    conditions["_ {consonant, #}"] = right["consonant"] | right["#"]
    conditions["_ (first syllable)"] = _SYLLABLE & 1 > 0
    conditions["_ (last syllable)"] = _SYLLABLE & 2 > 0
    return conditions


CONDITION_NAMES = tuple(_conditions())
CONDITIONS = np.array(list(_conditions().values()))
"""Shape (conditions, CONTEXTS): whether a context meets a condition. The first is always met."""


def sound_classes(inventory: Inventory) -> np.ndarray:
    has = {name: inventory.features[:, FEATURES.index(name)] > 0 for name in FEATURES}
    vowel = inventory.kinds == VOWEL
    central = has["lo"] | np.array(
        [" central " in n.partition(" to ")[0] + " " for n in inventory.names]
    )
    cases: list[tuple[np.ndarray, np.ndarray | int]] = [
        (inventory.kinds == TONE, TONE_MARK),
        (vowel & central, CENTRAL),
        (vowel & has["front"], np.where(has["hi"], FRONT_HIGH, FRONT_MID)),
        (vowel, np.where(has["hi"], BACK_HIGH, BACK_MID)),
        (has["nas"] & has["son"], NASAL),
    ]
    classes = np.select([case[0] for case in cases], [case[1] for case in cases], ORAL).astype(
        np.int32
    )
    classes[0] = EDGE
    return classes


def junctions(context: np.ndarray, own_class: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The contexts of the empty places before and after a sound."""
    left, right, syllable = _LEFT[context], _RIGHT[context], _SYLLABLE[context]
    vowel, shape = BROAD[own_class] == 2, (CLASSES, CLASSES, 4)
    return (
        np.ravel_multi_index((left, own_class, syllable & np.where(vowel, 1, 3)), shape),
        np.ravel_multi_index((own_class, right, syllable & np.where(vowel, 2, 3)), shape),
    )


@lean_kernel
def fill_contexts(word: np.ndarray, classes: np.ndarray, contexts: np.ndarray) -> None:
    """For each cell of an aligned word, its nearest sounds and whether any vowel lies beyond."""
    neighbour, outermost = EDGE, 1
    for column in range(len(word)):
        contexts[column] = neighbour * CLASSES * 4 + outermost
        if word[column]:
            neighbour = classes[word[column]]
            outermost *= not FRONT_HIGH <= neighbour <= CENTRAL
    neighbour, outermost = EDGE, 2
    for column in range(len(word) - 1, -1, -1):
        contexts[column] += neighbour * 4 + outermost
        if word[column]:
            neighbour = classes[word[column]]
            outermost *= not FRONT_HIGH <= neighbour <= CENTRAL


def contexts_of(words: Ragged, classes: np.ndarray) -> np.ndarray:
    contexts = np.zeros(len(words.values), np.int32)
    _fill_all(words.values, words.offsets, classes, contexts)
    return contexts


@lean_kernel
def _fill_all(
    words: np.ndarray, offsets: np.ndarray, classes: np.ndarray, contexts: np.ndarray
) -> None:
    for row in range(len(offsets) - 1):
        start, stop = offsets[row], offsets[row + 1]
        fill_contexts(words[start:stop], classes, contexts[start:stop])
