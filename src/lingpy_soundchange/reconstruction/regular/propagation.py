"""Beliefs about the words of one set, by message passing.

Each column is a tree over the nodes' sounds. Each branch is a chain over the columns that keeps
affixes together, and so is the top node's word shape. A sweep solves the columns from left to
right, each exactly, given what the chains say about the others.
"""

from typing import NamedTuple

import numpy as np

from ...jit import kernel, lean_kernel
from .contexts import CONDITIONS, CONTEXTS, POSITION, fill_contexts
from .lattice import OPTIONS, Lattice
from .morphology import (
    EVENTS,
    GAINED,
    GAINING_BACK,
    GAINING_FRONT,
    INSIDE,
    KEPT_COPY,
    LOSING_BACK,
    LOSING_FRONT,
    LOST,
    NOTHING,
    PHASES,
    STEM,
    entering,
    look_back,
    phase_moves,
)
from .parameters import Parameters
from .shapes import STATES, advance_shape, shape_messages

DRAWS = 4
"""Each branch and column is counted by this many evenly spaced draws from its posterior."""
_NEGLIGIBLE = 1e-5
_GOLDEN = 0.6180339887498949


class _Messages(NamedTuple):
    contexts: np.ndarray  # (inner nodes, columns)
    before: np.ndarray  # (rows, PHASES): each branch's chain up to the current column
    after: np.ndarray  # (rows, columns, PHASES)
    shape_before: np.ndarray  # (columns + 1, STATES)
    shape_after: np.ndarray  # (columns, STATES)
    at_top: np.ndarray  # (columns, OPTIONS): the evidence of all reflexes
    # The rest are about the current column.
    below: np.ndarray  # (rows, OPTIONS): the evidence of the reflexes below a row
    upward: np.ndarray  # (rows, OPTIONS): the same, for the options of its parent
    outside: np.ndarray  # (rows, OPTIONS): the belief about the parent without it
    chances: np.ndarray  # (rows, OPTIONS, OPTIONS): sound change on the row's branch
    weights: np.ndarray  # (rows, EVENTS): what the other columns say


class Tally(NamedTuple):
    """Room for counted changes."""

    keys: np.ndarray  # branch, source, target and context as one number
    counts: np.ndarray
    used: np.ndarray  # one number
    offset: np.ndarray  # one number in [0, 1), where the next draws start


@lean_kernel
def chances_of_change(
    parameters: Parameters,
    branch: int,
    context: int,
    source: int,
    targets: np.ndarray,
    chances: np.ndarray,
) -> None:
    """P(target | source) by sound change on a branch, with 0 for the gap."""
    rules, indels, position = parameters.substitutions, parameters.indels, POSITION[context]
    if not source:
        for at, target in enumerate(targets):
            rate = indels.insertion[branch, position, parameters.kinds[target]]
            chances[at] = rate * indels.inserted[branch, target] if target else 0
        return
    rule = rules.first[branch, source]
    while not CONDITIONS[rules.condition[rule], context]:
        rule += 1
    loss, change = (
        indels.loss[branch, indels.loss_row[source], position],
        rules.change[branch, source],
    )
    for at, target in enumerate(targets):
        chance = 1 - change if source == target else change * rules.outcomes[source, target]
        chance *= rules.prior_weight[rule]
        for entry in range(rules.entries[rule], rules.entries[rule + 1]):
            chance += rules.chance[entry] if rules.target[entry] == target else 0
        chances[at] = (1 - loss) * chance if target else loss


@kernel
def propagate(
    lattice: Lattice, parameters: Parameters, sweeps: int, counted: np.ndarray, tally: Tally
) -> None:
    """Fill the lattice's beliefs and words, and tally the changes on the `counted` rows."""
    size, width = lattice.words.shape
    messages = _Messages(
        np.zeros((lattice.inner, width), np.int32),
        np.zeros((size, PHASES)),
        np.zeros((size, width, PHASES)),
        np.zeros((width + 1, STATES)),
        np.zeros((width, STATES)),
        np.zeros((width, OPTIONS)),
        np.zeros((size, OPTIONS)),
        np.zeros((size, OPTIONS)),
        np.zeros((size, OPTIONS)),
        np.zeros((size, OPTIONS, OPTIONS)),
        np.zeros((size, EVENTS)),
    )
    for column in range(width):
        for option in range(OPTIONS):
            likely = (option > 0) == (lattice.words[0, column] > 0)
            messages.at_top[column, option] = (1.0 if likely else 0.2) * (3.0 if option else 1.0)
    for sweep in range(sweeps):
        if sweep:
            _prune(lattice)
        _start_sweep(lattice, parameters, messages)
        for column in range(width):
            _pass_up(lattice, parameters, messages, column)
            _pass_down(lattice, parameters, messages, column)
            if sweep == sweeps - 1:
                _count(lattice, messages, column, len(parameters.kinds), counted, tally)


@lean_kernel
def _prune(lattice: Lattice) -> None:
    """Drop the sounds that are out of the question, which is most of the work."""
    for row in range(1, lattice.inner):
        for column in range(lattice.words.shape[1]):
            kept = 1
            for option in range(1, lattice.counts[row, column]):
                if lattice.beliefs[row, column, option] > _NEGLIGIBLE:
                    lattice.options[row, column, kept] = lattice.options[row, column, option]
                    kept += 1
            lattice.counts[row, column] = kept


@lean_kernel
def _start_sweep(lattice: Lattice, parameters: Parameters, messages: _Messages) -> None:
    shapes, top, after = (
        parameters.shapes,
        parameters.shapes.family[lattice.branch[0]],
        messages.shape_after,
    )
    for row in range(lattice.inner):
        fill_contexts(lattice.words[row], parameters.classes, messages.contexts[row])
    look_back(parameters.indels.block, lattice.branch, lattice.cues, lattice.events, messages.after)
    for state in range(STATES):
        after[-1, state] = shapes.step[top, state, 0]
    for column in range(len(after) - 1, 0, -1):
        options = lattice.options[0, column, : lattice.counts[0, column]]
        evidence = messages.at_top[column]
        advance_shape(
            shapes, top, parameters.kinds, options, evidence, after[column], after[column - 1], -1
        )
    messages.shape_before[0, 0] = 1
    for row in range(len(lattice.parent)):
        for phase in range(PHASES):
            messages.before[row, phase] = phase == 0


@lean_kernel
def _pass_up(lattice: Lattice, parameters: Parameters, messages: _Messages, column: int) -> None:
    options, counts, affix_sound = lattice.options, lattice.counts, parameters.indels.affix_sound
    before, after, below, upward = messages.before, messages.after, messages.below, messages.upward
    for row in range(len(below)):
        for option in range(counts[row, column]):
            below[row, option] = row < lattice.inner or option == counts[row, column] - 1
    for row in range(len(below) - 1, 0, -1):
        above, branch = lattice.parent[row], lattice.branch[row]
        sources, targets = counts[above, column], options[row, column, : counts[row, column]]
        if sources == 1 and len(targets) == 1:
            continue
        moves = phase_moves(parameters.indels.block, branch, lattice.cues, row, column)
        prefixed, cut_front, stem, suffixed, cut_back = entering(moves, before, row)
        stem *= after[row, column, INSIDE]
        gained = (
            prefixed * after[row, column, GAINING_FRONT]
            + suffixed * after[row, column, GAINING_BACK]
        )
        lost = (
            cut_front * after[row, column, LOSING_FRONT]
            + cut_back * after[row, column, LOSING_BACK]
        )
        nothing = 0.0
        for phase in range(PHASES):
            nothing += before[row, phase] * after[row, column, phase]
        scale = 1 / (stem + gained + lost + nothing)
        stem, gained, lost, nothing = (
            stem * scale + 1e-9,
            gained * scale,
            lost * scale,
            nothing * scale + 1e-9,
        )
        messages.weights[row, STEM], messages.weights[row, GAINED] = stem, gained
        messages.weights[row, LOST], messages.weights[row, NOTHING] = lost, nothing

        largest = 0.0
        for i in range(sources):
            source, chances = options[above, column, i], messages.chances[row, i]
            chances_of_change(
                parameters, branch, messages.contexts[above, column], source, targets, chances
            )
            total = (lost if i else nothing) * below[row, 0]
            for j in range(len(targets)):
                total += (
                    stem * chances[j] + (0 if i else gained * affix_sound[targets[j]])
                ) * below[row, j]
            if lattice.given[row]:
                total = 1.0 if source == targets[-1] else 1e-60
            upward[row, i] = total if lattice.weight[row] == 1 else total ** lattice.weight[row]
            below[above, i] *= upward[row, i]
            largest = max(largest, below[above, i])
        for i in range(sources):
            below[above, i] = max(below[above, i] / largest, 1e-100)


@lean_kernel
def _pass_down(lattice: Lattice, parameters: Parameters, messages: _Messages, column: int) -> None:
    options, counts, beliefs, events = (
        lattice.options,
        lattice.counts,
        lattice.beliefs,
        lattice.events,
    )
    before, below, outside, weights = (
        messages.before,
        messages.below,
        messages.outside,
        messages.weights,
    )
    shapes, kinds, top = (
        parameters.shapes,
        parameters.kinds,
        parameters.shapes.family[lattice.branch[0]],
    )
    own, known = options[0, column, : counts[0, column]], messages.shape_before[column]
    for option in range(1, len(own)):
        below[0, option] *= lattice.cues[0, column, KEPT_COPY]
    shape_messages(shapes, top, kinds, own, known, messages.shape_after[column], outside[0])
    advance_shape(shapes, top, kinds, own, below[0], known, messages.shape_before[column + 1], 1)
    for option in range(len(own)):
        messages.at_top[column, option] = below[0, option]
        beliefs[0, column, option] = below[0, option] * outside[0, option]
    lattice.words[0, column] = own[_settle(beliefs[0, column, : len(own)])]

    for row in range(1, len(below)):
        above = lattice.parent[row]
        sources, targets = counts[above, column], counts[row, column]
        if sources == 1 and targets == 1:
            beliefs[row, column, 0] = 1
            for event in range(EVENTS):
                events[row, column, event] = event == NOTHING
            continue
        total = 0.0
        for i in range(sources):
            outside[row, i] = beliefs[above, column, i] / messages.upward[row, i]
            total += outside[row, i]
        stem, gained, lost = 0.0, 0.0, 0.0
        for i in range(sources):
            outside[row, i] /= total
            lost += outside[row, i] * below[row, 0] if i else 0
        nothing = outside[row, 0] * below[row, 0]
        for j in range(targets):
            changed = 0.0
            for i in range(sources):
                changed += outside[row, i] * messages.chances[row, i, j] * below[row, j]
            affixed = (
                outside[row, 0]
                * parameters.indels.affix_sound[options[row, column, j]]
                * below[row, j]
            )
            stem, gained = stem + changed, gained + affixed
            beliefs[row, column, j] = weights[row, STEM] * changed + weights[row, GAINED] * affixed
        beliefs[row, column, 0] += weights[row, LOST] * lost + weights[row, NOTHING] * nothing
        if row < lattice.inner:
            lattice.words[row, column] = options[
                row, column, _settle(beliefs[row, column, :targets])
            ]
        else:
            for i in range(sources):
                beliefs[row, column, i] = outside[row, i]

        scale = 1 / (stem + gained + lost + nothing)
        stem, gained, lost, nothing = stem * scale, gained * scale, lost * scale, nothing * scale
        events[row, column, STEM], events[row, column, GAINED] = stem, gained
        events[row, column, LOST], events[row, column, NOTHING] = lost, nothing
        moves = phase_moves(parameters.indels.block, lattice.branch[row], lattice.cues, row, column)
        prefixed, cut_front, inside, suffixed, cut_back = entering(moves, before, row)
        moved = (
            0.0,
            prefixed * gained,
            cut_front * lost,
            inside * stem,
            suffixed * gained,
            cut_back * lost,
        )
        total = 0.0
        for phase in range(PHASES):
            before[row, phase] = before[row, phase] * nothing + moved[phase] + 1e-30
            total += before[row, phase]
        for phase in range(PHASES):
            before[row, phase] /= total


@lean_kernel
def _settle(belief: np.ndarray) -> int:
    """Normalise a belief and choose: the best sound, if sounds together outweigh the gap."""
    total, best = 0.0, min(1, len(belief) - 1)
    for option in range(len(belief)):
        total += belief[option]
        if option and belief[option] > belief[best]:
            best = option
    for option in range(len(belief)):
        belief[option] /= total
    return best if belief[0] < 0.5 else 0


@lean_kernel
def _count(
    lattice: Lattice,
    messages: _Messages,
    column: int,
    sounds: int,
    counted: np.ndarray,
    tally: Tally,
) -> None:
    options, counts, events, weights = (
        lattice.options,
        lattice.counts,
        lattice.events,
        messages.weights,
    )
    for row in range(1, len(counted)):
        if not (counted[row] and events[row, column, STEM]):
            continue
        above, weight, whole, total = lattice.parent[row], lattice.weight[row], 0.0, 0.0
        for event in range(EVENTS):
            whole += events[row, column, event] * weights[row, event]
        for i in range(counts[above, column]):
            for j in range(counts[row, column]):
                messages.chances[row, i, j] *= messages.outside[row, i] * messages.below[row, j]
                total += messages.chances[row, i, j]
        scale = DRAWS * events[row, column, STEM] * weights[row, STEM] / (whole * total)
        mass = tally.offset[0] = (tally.offset[0] + _GOLDEN) % 1
        for i in range(counts[above, column]):
            key = (np.int64(lattice.branch[row]) * sounds + options[above, column, i]) * sounds
            for j in range(counts[row, column]):
                taken = int(mass)
                mass += scale * messages.chances[row, i, j]
                if int(mass) > taken:
                    at = tally.used[0]
                    tally.keys[at] = (key + options[row, column, j]) * CONTEXTS + messages.contexts[
                        above, column
                    ]
                    tally.counts[at], tally.used[0] = (int(mass) - taken) * weight / DRAWS, at + 1
