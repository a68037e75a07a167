"""Aligning a reflex anew, against what all other words say about its parent."""

import numpy as np

from ...jit import kernel, lean_kernel
from .contexts import CENTRAL, CLASSES, ORAL, fill_contexts
from .lattice import Lattice
from .morphology import IN_PREFIX, IN_SUFFIX, OPENS_MORPHEME
from .parameters import GAIN, GAIN_MORE, LOSE, LOSE_MORE, Parameters
from .propagation import chances_of_change

SPACING = 512
"""Old columns are renumbered this far apart, which leaves room for new ones between them."""
_MATCH, _SKIP, _INSERT, _BEGIN = range(4)
_NEW_CONTEXT = (CENTRAL * CLASSES + ORAL) * 4  # new columns are taken to follow a vowel
_FROM_ROOT = 0.05  # lets a word leave a column that only its close relatives share


@kernel
def realign(
    lattice: Lattice,
    parameters: Parameters,
    row: int,
    sounds: np.ndarray,
    cues: np.ndarray,
    columns: np.ndarray,
) -> None:
    """Write the likeliest column of each sound, in the spaced numbering, into `columns`."""
    above, branch, length, width = (
        lattice.parent[row],
        lattice.branch[row],
        len(sounds),
        lattice.words.shape[1],
    )
    block, affix_sound = parameters.indels.block[branch], parameters.indels.affix_sound
    contexts = np.zeros(width, np.int32)
    fill_contexts(lattice.words[above], parameters.classes, contexts)
    match, skip, cut = np.zeros((length, width)), np.zeros(width), np.zeros(width)
    targets, chances = np.zeros(length + 1, np.int32), np.zeros(length + 1)
    for at in range(length):
        targets[at] = sounds[at]
    for column in range(width):
        for holder, share in ((row, 1 - _FROM_ROOT), (0, _FROM_ROOT)):
            owner = above if holder else 0
            for option in range(lattice.counts[owner, column]):
                belief, source = (
                    share * lattice.beliefs[holder, column, option],
                    lattice.options[owner, column, option],
                )
                if not source:
                    skip[column] += belief
                    cut[column] += belief
                elif belief > 1e-4:
                    cut[column] += belief * block[LOSE_MORE]
                    chances_of_change(
                        parameters, branch, contexts[column], source, targets, chances
                    )
                    skip[column] += belief * chances[length]
                    for at in range(length):
                        match[at, column] += belief * chances[at]

    # The weights of everything outside the stem, for each place where it may start or end.
    prefix, suffix = np.ones(length + 1), np.ones(length + 1)
    front, back = 1.0, 1.0
    for at in range(1, length):
        front *= (
            block[GAIN_MORE if at > 1 else GAIN]
            * affix_sound[sounds[at - 1]]
            * np.exp(cues[at - 1, IN_PREFIX])
        )
        prefix[at] = front * np.exp(cues[at, OPENS_MORPHEME])
        end = length - at
        back *= (
            block[GAIN_MORE if at > 1 else GAIN]
            * affix_sound[sounds[end]]
            * np.exp(cues[end, IN_SUFFIX])
        )
        suffix[end] = back * np.exp(cues[end, OPENS_MORPHEME])
    head, tail = np.ones(width + 1), np.ones(width + 1)
    for side, weights in ((0, head), (1, tail)):
        skipped, lost = 1.0, block[LOSE] / block[LOSE_MORE]
        for step in range(width):
            column = width - 1 - step if side else step
            skipped, lost = skipped * skip[column], lost * cut[column]
            weights[column if side else column + 1] = max(skipped, lost)

    best, move = np.zeros((length + 1, width + 1)), np.zeros((length + 1, width + 1), np.int8)
    last_sound, last_column, highest = 0, 0, 0.0
    new_context = np.full(1, _NEW_CONTEXT, np.int32)[0]  # typed like the others: one compilation
    for at in range(1, length + 1):
        chances_of_change(parameters, branch, new_context, targets[length], targets, chances)
        inserted = chances[at - 1]
        for column in range(1, width + 1):
            begun, going = prefix[at - 1] * head[column - 1], best[at - 1, column - 1]
            weight, how = (
                max(begun, going) * match[at - 1, column - 1],
                _BEGIN if begun > going else _MATCH,
            )
            if weight * suffix[at] * tail[column] > highest:
                last_sound, last_column, highest = at, column, weight * suffix[at] * tail[column]
                move[0, 0] = how
            if best[at, column - 1] * skip[column - 1] > weight:
                weight, how = best[at, column - 1] * skip[column - 1], _SKIP
            if best[at - 1, column] * inserted > weight:
                weight, how = best[at - 1, column] * inserted, _INSERT
            best[at, column], move[at, column] = weight, how
    if not highest:
        return
    move[last_sound, last_column] = move[0, 0]
    at, column = last_sound, last_column
    for later in range(at, length):
        columns[later] = -1
    while True:
        how = move[at, column]
        at, column = at - (how != _SKIP), column - (how != _INSERT)
        if how != _SKIP:
            columns[at] = -1 if how == _INSERT else (column + 1) * SPACING
        if how == _BEGIN:
            break
    _place_unmatched(lattice, row, columns, at)


@lean_kernel
def _place_unmatched(lattice: Lattice, row: int, columns: np.ndarray, first: int) -> None:
    """Sounds without a source take the nearest columns that no ancestor fills, else new ones."""
    width, words = lattice.words.shape[1], lattice.words
    for step, at in ((-1, first - 1), (1, first + 1)):
        while 0 <= at < len(columns):
            if step < 0 or columns[at] < 0:
                beside, limit = columns[at - step], (width + 1) * SPACING
                for later in range(len(columns) - 1, at if step > 0 else len(columns), -1):
                    limit = columns[later] if columns[later] >= 0 else limit
                column = beside + step * SPACING
                while 0 < column < limit and not column % SPACING:
                    if not (
                        words[0, column // SPACING - 1]
                        or words[lattice.parent[row], column // SPACING - 1]
                    ):
                        break
                    column += step * SPACING
                columns[at] = (
                    column if 0 < column < limit and not column % SPACING else beside + step
                )
            at += step
