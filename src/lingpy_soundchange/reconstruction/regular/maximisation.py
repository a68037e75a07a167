"""The M-step: each branch's changes, smoothed towards its family's and the typological prior."""

from collections.abc import Sequence

import numpy as np

from ...data.ragged import offsets_of
from .changes import MOST_RULES, Changes, find_conditions
from .contexts import POSITION, POSITIONS
from .parameters import KINDS, Indels, Substitutions
from .prior import Prior

# Log-odds; pairs are for a leaf's branch and an inner one, which is shorter and has no noise.
_CHANGE = 0.3, -1.7  # added to the typological model's
_LOSS, _FINAL_LOSS, _INSERTION = -0.8, 0.5, -6.0
# Not learned: cheap losses would let EM move every affix up to the root.
_INNER_GAIN, _LOSE_BLOCK = -5.0, (-3.5, -4.5)
_LONGER_BLOCK = -0.3, -0.5  # per further sound gained, and lost

# Strengths of priors, in observations.
_HALF_AN_EVENT = 0.8
_TYPOLOGY_FOR_FAMILY, _FAMILY_FOR_BRANCH, _TYPOLOGY_FOR_INSERTIONS = 2.0, 3.0, 10.0
_DISCOUNT = 0.7
_IRREGULAR = 0.04  # the share that even the most regular change leaves to the prior
_CONDITION_PENALTY = 4.0
_COMMON_SOUNDS = 64


def _logit(chance: np.ndarray) -> np.ndarray:
    return np.log(chance / (1 - chance))


def fit_rates(
    offset: np.ndarray,
    cells: tuple[np.ndarray, ...],
    hits: np.ndarray,
    trials: np.ndarray,
    effects: Sequence[tuple[np.ndarray, float]],
) -> np.ndarray:
    """Logistic regression with shrunken effects, for every cell of a table.

    `offset` broadcasts to the table, and so does each effect's array of group numbers, which
    comes with the effect's standard deviation. `cells` indexes the table's observed cells.
    """
    shape = np.broadcast_shapes(offset.shape, *(groups.shape for groups, _ in effects))
    flat, inverse = np.unique(np.ravel_multi_index(cells, shape), return_inverse=True)
    cells = np.unravel_index(flat, shape)
    hits, trials = (np.bincount(inverse, each, len(flat)) for each in (hits, trials))
    logits = np.broadcast_to(offset, shape)[cells].astype(float)
    members = [np.broadcast_to(groups, shape)[cells] for groups, _ in effects]
    values = [np.zeros(groups.max() + 1) for groups, _ in effects]
    for _ in range(6):
        for member, value, (_, spread) in zip(members, values, effects):
            chance = 1 / (1 + np.exp(-logits))
            slope = np.bincount(member, hits - trials * chance, len(value)) - value / spread**2
            curve = np.bincount(member, trials * chance * (1 - chance), len(value)) + 1 / spread**2
            step = np.clip(slope / curve, -1.5, 1.5)
            value += step
            logits += step[member]
    table = np.broadcast_to(offset, shape).astype(np.float32)
    for value, (groups, _) in zip(values, effects):
        table += value.astype(np.float32)[groups]
    return np.clip(1 / (1 + np.exp(-table)), 1e-6, 0.97)


def estimate_substitutions(changes: Changes, prior: Prior, *, own_rules: bool) -> Substitutions:
    changes = changes.where((changes.source > 0) & (changes.target > 0))
    branches, sounds = len(prior.is_leaf), len(prior.kinds)
    offsets = changes.row_offsets()
    row = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    # One sound on one branch is one event for the prior, however many words show it.
    as_event = changes.weight / (np.bincount(row, changes.weight)[row] + _HALF_AN_EVENT)
    changed = changes.source != changes.target
    branch, sound = np.ogrid[:branches, :sounds]
    change = fit_rates(
        _logit(prior.change) + np.where(prior.is_leaf, *_CHANGE)[:, None],
        (changes.branch, changes.source),
        as_event * changed,
        as_event,
        [(0 * sound, 1.0), (sound, 0.5), (branch, 1.4), (branch * KINDS + prior.kinds, 0.5)],
    )
    shared = np.bincount(
        changes.source * sounds + changes.target, as_event * changed, sounds**2
    ).reshape(sounds, sounds)
    outcomes = (shared + _TYPOLOGY_FOR_FAMILY * prior.outcomes) / (
        shared.sum(axis=1, keepdims=True) + _TYPOLOGY_FOR_FAMILY
    )

    expected = change[changes.branch, changes.source]
    expected = np.where(changed, expected * outcomes[changes.source, changes.target], 1 - expected)
    conditions, place = find_conditions(
        changes, expected + 1e-12, _FAMILY_FOR_BRANCH, _CONDITION_PENALTY
    )
    lengths = (conditions > 0).sum(axis=1) + 1
    starts = offsets_of(lengths) + 1  # rule 0 is the bare prior
    rule = starts[row] + place
    keys, inverse = np.unique(rule * sounds + changes.target, return_inverse=True)
    entry_rule, target = np.divmod(keys, sounds)
    counts = np.bincount(inverse, changes.weight, len(keys))
    # A word must not vouch for its own change, so each count gives up about one observation.
    kept = np.maximum(counts - _DISCOUNT, 0)
    totals = np.bincount(entry_rule, counts, starts[-1]) + _FAMILY_FOR_BRANCH
    used = kept > 0
    first = np.zeros((branches, sounds), np.int32)
    first[changes.branch[offsets[:-1]], changes.source[offsets[:-1]]] = starts[:-1]
    chance = own_rules * (1 - _IRREGULAR) * kept / totals[entry_rule]
    return Substitutions(
        first,
        change,
        outcomes.astype(np.float32),
        np.append(0, conditions[np.arange(MOST_RULES) < lengths[:, None]]),
        1.0 - np.bincount(entry_rule, chance, starts[-1]),
        offsets_of(np.bincount(entry_rule[used], minlength=starts[-1])),
        target[used],
        chance[used].astype(float),
    )


def estimate_indels(changes: Changes, prior: Prior, affixation: np.ndarray) -> Indels:
    branches, sounds, kinds = len(prior.is_leaf), len(prior.kinds), prior.kinds
    old, new = changes.where(changes.source > 0), changes.where(changes.source == 0)
    common = np.argsort(-prior.frequencies, kind="stable")[:_COMMON_SOUNDS]
    loss_row = kinds.copy()
    loss_row[common] = KINDS + np.arange(len(common))
    usual = np.append(np.full(KINDS, np.median(prior.loss)), prior.loss[common])
    branch, sound, position = np.ogrid[:branches, : len(usual), :POSITIONS]
    place = np.append(np.arange(KINDS), kinds[common])[sound] * POSITIONS + position
    final = np.where(position % 3 == 0, _FINAL_LOSS, 0)
    loss = fit_rates(
        _logit(usual)[sound] + _LOSS + final,
        (old.branch, loss_row[old.source], POSITION[old.context]),
        old.weight * (old.target == 0),
        old.weight,
        [
            (place, 0.3),
            (sound, 0.5),
            (branch, 0.3),
            (branch * KINDS * POSITIONS + place, 1.0),
            (branch * len(usual) + sound, 1.5),
            ((branch * len(usual) + sound) * POSITIONS + position, 1.0),
        ],
    )

    # Every sound has a place for an insertion after it, and the first has one before it too.
    left, right = np.divmod(POSITION[old.context], 3)
    own = kinds[old.source] % 3
    places = np.bincount(old.branch * POSITIONS + own * 3 + right, old.weight, branches * POSITIONS)
    places = places + np.bincount(
        old.branch * POSITIONS + own, old.weight * (left == 0), branches * POSITIONS
    )
    shape = (branches, POSITIONS, KINDS)
    cells = np.ravel_multi_index((new.branch, POSITION[new.context], kinds[new.target]), shape)
    hits = np.bincount(cells, new.weight, np.prod(shape))
    branch, position, kind = np.ogrid[:branches, :POSITIONS, :KINDS]
    insertion = fit_rates(
        np.full((1, 1, 1), _INSERTION),
        np.unravel_index(np.arange(len(hits)), shape),
        hits,
        np.maximum(np.repeat(places, KINDS), hits),
        [(position * KINDS + kind, 0.3), (branch, 0.3), (np.arange(len(hits)).reshape(shape), 0.7)],
    )
    counts = np.bincount(new.branch * sounds + new.target, new.weight, branches * sounds)
    counts = (
        np.maximum(counts.reshape(branches, sounds) - 1.0, 0)
        + _TYPOLOGY_FOR_INSERTIONS * prior.inserted
    )
    inserted = counts / (counts @ np.eye(KINDS)[kinds] + 1e-12)[:, kinds]

    gain = np.where(prior.is_leaf, np.log(affixation), _INNER_GAIN)
    lose = np.where(prior.is_leaf, *_LOSE_BLOCK)
    block = np.exp(np.stack(np.broadcast_arrays(gain, lose, *_LONGER_BLOCK), axis=1))
    return Indels(loss, loss_row, insertion, inserted, block, np.append(0, prior.frequencies[1:]))
