"""The inventory and phonotactics of proto-languages."""

from typing import NamedTuple

import numpy as np

from ...data import Ragged
from ...jit import lean_kernel
from ...sounds import CONSONANT, TONE, VOWEL
from .parameters import KINDS, Shapes

_START, _ONE_CONSONANT, _CLUSTER, _AFTER_VOWEL, _AFTER_TONE = range(5)
_MOST_VOWELS = 4
STATES = 5 * (_MOST_VOWELS + 1)
SLOTS = 3
_ANY_SHAPE = 0.05  # room for shapes that no daughter has, such as final consonants
_ECONOMY = 1.1  # above 1, rare sounds give way to common ones


class Counts(NamedTuple):
    """In the layout of `Shapes`."""

    step: np.ndarray
    sound: np.ndarray


def _automaton() -> tuple[np.ndarray, np.ndarray]:
    """A state is the last kind of sound and the number of vowels so far."""
    vowels, last = np.divmod(np.arange(STATES), 5)
    following = np.tile(np.arange(STATES)[:, None], KINDS)
    clustered = np.isin(last, (_ONE_CONSONANT, _CLUSTER))
    following[:, CONSONANT] = 5 * vowels + np.where(clustered, _CLUSTER, _ONE_CONSONANT)
    following[:, VOWEL] = 5 * np.minimum(vowels + 1, _MOST_VOWELS) + _AFTER_VOWEL
    following[:, TONE] = 5 * vowels + _AFTER_TONE
    return following, np.array([0, 1, 1, 2, 0])[last]


FOLLOWING, SLOT = _automaton()


def count_shapes(words: Ragged, family: np.ndarray, families: int, kinds: np.ndarray) -> Counts:
    """Gaps in the words are passed over."""
    counts = Counts(np.zeros((families, STATES, KINDS)), np.zeros((families, SLOTS, len(kinds))))
    _count(words.values, words.offsets, family, kinds, counts.step, counts.sound)
    return counts


@lean_kernel
def _count(
    sounds: np.ndarray,
    offsets: np.ndarray,
    family: np.ndarray,
    kinds: np.ndarray,
    step: np.ndarray,
    chosen: np.ndarray,
) -> None:
    for word in range(len(family)):
        state = 0
        for sound in sounds[offsets[word] : offsets[word + 1]]:
            if sound:
                step[family[word], state, kinds[sound]] += 1
                chosen[family[word], SLOT[state], sound] += 1
                state = FOLLOWING[state, kinds[sound]]
        step[family[word], state, 0] += 1


def estimate_shapes(
    own: Counts, attested: Counts, family: np.ndarray, kinds: np.ndarray, bias: np.ndarray
) -> Shapes:
    """Each root's own words, smoothed towards its family's; `bias` weighs each family's sounds."""

    def smoothed(counts: np.ndarray, prior: np.ndarray, strength: float) -> np.ndarray:
        return (counts + strength * prior) / (counts.sum(-1, keepdims=True) + strength)

    by_last = attested.step.reshape(len(bias), -1, 5, KINDS).sum(axis=1)
    general = np.tile(smoothed(by_last, np.array(1 / KINDS), 2), (1, _MOST_VOWELS + 1, 1))
    general = (1 - _ANY_SHAPE) * smoothed(attested.step, general, 5) + _ANY_SHAPE / KINDS
    sound = np.zeros(own.sound.shape)
    for kind in np.unique(kinds[1:]):
        among = kinds == kind
        seen = attested.sound[:, :, among]
        overall = smoothed(
            seen.sum(axis=1, keepdims=True), np.array(1 / among.sum()), 0.1 * among.sum()
        )
        weights = smoothed(own.sound[:, :, among], smoothed(seen, overall, 100), 50) ** _ECONOMY
        weights *= bias[:, None, among]
        sound[:, :, among] = weights / weights.sum(-1, keepdims=True)
    return Shapes(smoothed(own.step, general, 20), sound, family)


@lean_kernel
def shape_messages(
    shapes: Shapes,
    family: int,
    kinds: np.ndarray,
    options: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    messages: np.ndarray,
) -> None:
    """How well each option for a column fits between the states `before` and `after` it."""
    for option in range(len(options)):
        sound, total = options[option], 1e-30
        for state in range(STATES):
            weight = _weight(shapes.step, shapes.sound, family, state, sound, kinds[sound])
            total += before[state] * weight * after[FOLLOWING[state, kinds[sound]]]
        messages[option] = total


@lean_kernel
def advance_shape(
    shapes: Shapes,
    family: int,
    kinds: np.ndarray,
    options: np.ndarray,
    evidence: np.ndarray,
    known: np.ndarray,
    unknown: np.ndarray,
    direction: int,
) -> None:
    """Carry the weights of the states across one column."""
    total = 0.0
    for state in range(STATES):
        unknown[state] = 1e-30
    for option in range(len(options)):
        sound = options[option]
        for state in range(STATES):
            weight = evidence[option] * _weight(
                shapes.step, shapes.sound, family, state, sound, kinds[sound]
            )
            later = FOLLOWING[state, kinds[sound]]
            weight *= known[state if direction > 0 else later]
            unknown[later if direction > 0 else state] += weight
            total += weight
    for state in range(STATES):
        unknown[state] /= total + 1e-30


@lean_kernel
def _weight(
    step: np.ndarray, chosen: np.ndarray, family: int, state: int, sound: int, kind: int
) -> float:
    return step[family, state, kind] * chosen[family, SLOT[state], sound] if sound else 1.0
