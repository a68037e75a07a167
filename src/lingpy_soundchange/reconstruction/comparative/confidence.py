"""The chance that an expert writes the same sound.

The scorers know simulations alone and are too sure of real families. A logistic curve, fitted to
experts' proto-forms, corrects them.
"""

import numpy as np
from scipy.special import expit

from ...data import Ragged
from ...learning.network import Features
from ...learning.weights import shipped
from ...sounds import GAP
from ..subtrees import Doubts
from .columns import Columns
from .known import Known
from .scoring import Guess
from .survey import Survey


def confidence_features(
    survey: Survey, guess: Guess, labels: np.ndarray, known: Known | None
) -> Features:
    """Per column."""
    chance = (guess.chances * (guess.states == labels[:, None])).sum(axis=1)
    odds, sounded = np.log((chance + 0.01) / (1.01 - chance)), labels != GAP
    vote, weight = (
        (survey.share * (survey.top == labels[:, None])).sum(axis=1),
        survey.patterns.coverage * sounded,
    )
    taught = np.log1p(len(known.rows)) / 5 if known else 0.0
    ones = np.ones(len(labels))
    features = {
        "odds": odds,
        "vote": vote,
        "witnesses": np.log(survey.columns.witnesses),
        "agreement in the family": ones * (vote @ weight) / (weight.sum() + 1e-9),
        "usual in inventories": survey.phonetics.priors["in inventories"][labels] * sounded,
        "vowel": survey.phonetics.traits["vowel"][labels],
        "tone": survey.phonetics.traits["tone"][labels],
        "gap": ~sounded,
        "one": ones,
    }
    return features | {
        f"{name}, once taught": min(taught, 1.5) * values for name, values in features.items()
    }


def calibrated(survey: Survey, guess: Guess, labels: np.ndarray, known: Known | None) -> Doubts:
    features = confidence_features(survey, guess, labels, known)
    curve = shipped("confidence")["curve"].taking(features)
    chance = expit(curve(np.column_stack(list(features.values())))[:, 0])
    others, rows = guess.chances * (guess.states != labels[:, None]), np.arange(len(labels))
    best = others.argmax(axis=1)
    return Doubts(
        chance,
        guess.states[rows, best],
        (1 - chance) * others[rows, best] / (others.sum(axis=1) + 0.03),
    )


def with_rival_roots(
    doubts: Doubts, columns: Columns, labels: np.ndarray, states: Ragged, column: np.ndarray
) -> Doubts:
    """The root's doubts, raised by the chance that it lies where another sound was spoken.

    A root on another branch would have the sound of either end of that branch. `states` are those
    of the inner nodes, and `column` is per value of them.
    """
    tree = columns.tree
    half = np.nan_to_num(tree.rival_root) / 2
    if not half.any():
        return doubts
    near = half + np.bincount(tree.parent + 1, half, len(tree) + 1)[1:]
    inner = near[columns.trees.node][states.row_of_value]
    attested = (near[columns.leaf] * columns.trees.weight)[columns.member]
    where, sound = np.append(column, columns.column), np.append(states.values, columns.sound)
    other = np.append(inner, attested) * (sound != labels[where])
    lost = np.bincount(where, other, len(labels)).clip(max=1)
    gained = np.bincount(where, other * (sound == doubts.rival[where]), len(labels)).clip(max=1)
    return Doubts(
        doubts.chance * (1 - lost), doubts.rival, doubts.rival_chance + doubts.chance * gained
    )
