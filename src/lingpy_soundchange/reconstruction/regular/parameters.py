"""The model as kernels take it. A branch has the index of the tree node at its lower end."""

from typing import NamedTuple

import numpy as np


class Substitutions(NamedTuple):
    """P(target | source is kept) = learned entry + prior weight x (stay, or change by `outcomes`).

    The rules of a branch and source start at `first`, and the first whose condition holds counts.
    """

    first: np.ndarray  # (branches, sounds)
    change: np.ndarray  # (branches, sounds): prior chance of any change
    outcomes: np.ndarray  # (sounds, sounds): prior over the targets of a change
    condition: np.ndarray  # per rule
    prior_weight: np.ndarray  # per rule
    entries: np.ndarray  # per rule: offsets into the next two
    target: np.ndarray
    chance: np.ndarray


class Indels(NamedTuple):
    """Single sounds lost or inserted by sound change, and blocks at the edges by morphology."""

    loss: np.ndarray  # (branches, rows, positions)
    loss_row: np.ndarray  # per sound: its own row, or for a rare sound that of its kind
    insertion: np.ndarray  # (branches, positions, kinds)
    inserted: np.ndarray  # (branches, sounds): the share of the sound within its kind
    block: np.ndarray  # (branches, 4): gaining and losing the first sound, and each further one
    affix_sound: np.ndarray  # (sounds,)


class Shapes(NamedTuple):
    """The phonotactics of each root: an automaton over the kinds of sound."""

    step: np.ndarray  # (families, states, kinds): the next kind, where 0 ends the word
    sound: np.ndarray  # (families, slots, sounds): the sound, given its kind
    family: np.ndarray  # per tree node


class Parameters(NamedTuple):
    substitutions: Substitutions
    indels: Indels
    shapes: Shapes
    kinds: np.ndarray  # per sound: gap, consonant, vowel or tone
    classes: np.ndarray  # per sound, as contexts tell them apart
    plausibility: np.ndarray  # (reflex, proto-sound): log-probability for proposing proto-sounds


KINDS = 4
GAIN, LOSE, GAIN_MORE, LOSE_MORE = range(4)
