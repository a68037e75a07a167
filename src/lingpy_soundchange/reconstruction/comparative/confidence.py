"""The chance that an expert writes the same sound.

The scorers know simulations alone and are too sure of real families. A logistic curve, fitted to
experts' proto-forms, corrects them.
"""

import numpy as np
from scipy.special import expit

from ...learning.weights import shipped
from ...sounds import GAP
from ..subtrees import Doubts
from .analogy import Known
from .columns import Features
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
