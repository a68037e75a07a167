"""Expectation-maximisation over all sets at once."""

from dataclasses import dataclass

import numpy as np

from ...change import ChangeModel
from ...data import Alignments, Tree
from ...progress import progress
from ...sounds import VOWEL, Inventory
from ..costs import sound_frequencies
from ..subtrees import Subtrees
from .changes import Changes
from .contexts import sound_classes
from .expectation import Expectation, expect
from .inventory import gap_factors
from .maximisation import estimate_indels, estimate_substitutions
from .morphology import FIRST_AFFIXATION, affixation_odds
from .parameters import Parameters
from .prior import typological_prior
from .retention import restore_retained
from .shapes import count_shapes, estimate_shapes
from .sharing import lift_shared

# Few rounds on purpose: run to convergence, EM drifts from the labels that the prior gives it.
_ROUNDS = 5
_WARM_UP = 2  # rounds that know how much each branch changes, but not yet its own substitutions
_REALIGNING, _RESTORING = (1, 2), (1, 2, 3)
_USUAL_VOWELS, _USUAL_OTHERS = 0.5, 0.15  # the weight of worldwide frequency in the root's sounds


@dataclass(frozen=True, eq=False)
class Learned:
    parameters: Parameters
    last: Expectation


def learn(
    tree: Tree,
    trees: Subtrees,
    alignments: Alignments,
    cues: np.ndarray,
    fixed: np.ndarray,
    inventory: Inventory,
    model: ChangeModel,
    seed: int,
) -> Learned:
    """`trees` must reach the roots. Alignments stay as they are where `fixed` is true."""
    prior = typological_prior(model, inventory, sound_frequencies(alignments, len(inventory)), tree)
    kinds, classes, usual = (
        prior.kinds,
        sound_classes(inventory),
        model.usual_frequencies(inventory),
    )
    family, families = np.cumsum(tree.parent < 0) - 1, len(tree.roots)
    attested = count_shapes(alignments.words, family[trees.leaf], families, kinds)
    tops = np.flatnonzero((trees.parent < 0) & ~trees.projected)
    own = count_shapes(alignments.words.take(tops[:0]), family[:0], families, kinds)
    bias = np.tile(usual ** np.where(kinds == VOWEL, _USUAL_VOWELS, _USUAL_OTHERS), (families, 1))
    changes = Changes.from_keys(np.zeros(0, np.int64), np.zeros(0), len(kinds))
    affixation = np.full(len(tree), FIRST_AFFIXATION)
    free, random = ~fixed[alignments.set_index] & ~trees.given, np.random.default_rng(seed)

    for number in progress(range(_ROUNDS), "Learning sound laws"):
        substitutions = estimate_substitutions(changes, prior, own_rules=number >= _WARM_UP)
        plausibility = np.log((substitutions.outcomes.T + np.eye(len(kinds))) / 2 + 1e-9, order="C")
        plausibility[0] = np.log(prior.frequencies)
        shapes = estimate_shapes(own, attested, family, kinds, bias)
        parameters = Parameters(
            substitutions,
            estimate_indels(changes, prior, affixation),
            shapes,
            kinds,
            classes,
            plausibility,
        )
        # Neighbours move in turn; at once, each might follow the other.
        moving = free & ((np.arange(len(free)) + number) % 2 == 0) & (number in _REALIGNING)
        final = number == _ROUNDS - 1
        last = expect(
            trees,
            alignments,
            cues,
            parameters,
            moving,
            random.random(),
            final=final,
        )
        if final:
            break
        history, changes, alignments = last.history, last.changes, last.realigned
        affixation = affixation_odds(history, len(tree))
        if number in _RESTORING:
            history = lift_shared(restore_retained(history, tree, parameters), len(kinds))
            changes = Changes.of(history, classes)
        if number == 0:
            bias = bias * gap_factors(history, family, usual, model.logits(inventory))
        else:
            own = count_shapes(history.states.take(tops), family[trees.node[tops]], families, kinds)
    return Learned(parameters, last)
