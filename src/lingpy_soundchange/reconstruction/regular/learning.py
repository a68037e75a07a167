"""Expectation-maximisation over all sets at once."""

from dataclasses import dataclass

import numpy as np

from ...change import ChangeModel
from ...data import Alignments, Tree
from ...progress import progress
from ...sounds import CONSONANT, UNKNOWN, Inventory
from ..costs import sound_frequencies
from ..subtrees import Subtrees
from .changes import Changes, changes_in
from .retention import restore_retained
from .contexts import sound_classes
from .expectation import Expectation, expect
from .maximisation import Prior, estimate_indels, estimate_substitutions
from .parameters import KINDS, Parameters
from .inventory import fill_gaps
from .shapes import count_shapes, estimate_shapes
from .tuning import T


@dataclass(frozen=True, eq=False)
class Learned:
    parameters: Parameters
    last: Expectation


def typological_prior(model: ChangeModel, inventory: Inventory, frequencies: np.ndarray, tree: Tree) -> Prior:
    kinds = np.where(inventory.kinds == UNKNOWN, CONSONANT, inventory.kinds).astype(np.int32)
    shares = frequencies ** (1 - T["usual"]) * model.usual_frequencies(inventory) ** T["usual"]
    chances = np.exp(model.log_outcomes(inventory, shares)) + 1e-9
    loss, inserted = chances[:, 0].copy(), chances[0].copy()
    chances[:, 0] = 0
    np.fill_diagonal(chances, 0)
    change = chances.sum(axis=1)
    change = 0.1 * (change / 0.1) ** T["stab"]
    inserted /= np.bincount(kinds, inserted, KINDS)[kinds]
    chances **= T["qpow"]
    outcomes = chances / np.maximum(chances.sum(axis=1, keepdims=True), 1e-30)
    return Prior(kinds, np.clip(change, 1e-3, 0.9), outcomes, np.clip(loss, 1e-4, 0.5), inserted, frequencies, tree.is_leaf)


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
    """The alignments of the sets where `fixed` is true stay as they are."""
    frequencies = sound_frequencies(alignments, len(inventory))
    prior = typological_prior(model, inventory, frequencies, tree)
    kinds, classes = prior.kinds, sound_classes(inventory)
    words, random = alignments.words, np.random.default_rng(seed)
    attested = count_shapes(words, np.zeros(len(words), np.int32), 1, kinds)
    own = count_shapes(words.take(np.arange(0)), np.zeros(0, np.int32), len(tree), kinds)
    changes = Changes.from_keys(np.zeros(0, np.int64), np.zeros(0), len(kinds))
    usual = model.usual_frequencies(inventory)
    gaps = np.ones(len(kinds))
    free = ~np.repeat(fixed, np.diff(alignments.offsets)) & ~trees.given

    for number in progress(range(T["rounds"]), "Learning sound laws"):
        substitutions = estimate_substitutions(changes, prior, T["trust"] if number <= T["warm"] else 1.0)
        plausibility = np.log(0.5 * substitutions.outcomes.T + 0.5 * np.eye(len(kinds)) + 1e-9)
        plausibility[0] = np.log(frequencies)
        parameters = Parameters(
            substitutions,
            estimate_indels(changes, prior),
            estimate_shapes(own, attested, kinds, gaps * usual ** np.where(kinds == 2, T["bias_v"], T["bias"]), T["lm_pow"]),
            kinds,
            classes,
            np.ascontiguousarray(plausibility),
            np.array([T["mix"]]),
        )
        # Neighbours move in turn; at once, each might follow the other.
        moving = free & ((np.arange(len(free)) + number) % 2 == 0) & (number in T["realign"])
        last = expect(trees, alignments, cues, parameters, moving, random.random())
        changes, alignments = last.changes, last.realigned
        if number in T["restore"]:
            b, s, t, c, _ = changes_in(restore_retained(last.history, tree, parameters), parameters)
            n = len(kinds)
            changes = Changes.from_keys(((b * n + s) * n + t) * 324 + c, np.ones(len(b)), n)
        real = np.flatnonzero(~trees.projected)
        own = count_shapes(last.history.states.take(real), trees.node[real], len(tree), kinds)
        if number <= T["gap_rounds"]:
            gaps = gaps * fill_gaps(last.history, kinds, usual, model.logits(inventory))
            if number < T["warm"]:
                own = count_shapes(words.take(np.arange(0)), np.zeros(0, np.int32), len(tree), kinds)
    return Learned(parameters, last)
