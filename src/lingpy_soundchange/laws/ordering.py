"""Where in a cascade a rule does most good."""

import numpy as np

from ..jit import lean_kernel
from .application import SIGNATURE, Cascade, copy_word, rewrite, signature, take_word
from .gains import SITES, Pairs, final_distance


@lean_kernel
def _same(word: np.ndarray, other: np.ndarray) -> bool:
    at = 1
    while word[at] and word[at] == other[at]:
        at += 1
    return word[at] == other[at]


@lean_kernel
def gains_by_position(
    cascade: Cascade, order: np.ndarray, rule: int, pairs: Pairs, scratch: tuple, gains: np.ndarray
) -> None:
    """Adds to `gains[p]` how much nearer the words come to their reflexes if `rule` is put before
    `order[p]`. A word is derived anew only where the rule does not commute with its neighbour.
    """
    words, changed = scratch[0], scratch[2]
    word, tried, earlier, rest, sites = words[0], words[1], words[2], words[3], words[SITES]
    wanted = cascade.shape[rule, SIGNATURE]
    for index in range(len(pairs.weight)):
        take_word(pairs.old, pairs.old_offsets[index], pairs.old_offsets[index + 1], word)
        bits, fresh, applies, touched, distance, earlier_bits = (
            signature(word),
            True,
            False,
            False,
            -1.0,
            0,
        )
        for position in range(len(order) + 1):
            if fresh:
                copy_word(word, tried)
                applied, applies = (
                    applies,
                    bits & wanted != 0 and rewrite(cascade, rule, tried, sites) > 0,
                )
                if not applies:
                    distance = -1.0
                elif not (applied and _same(tried, earlier)):
                    touched = copy_word(tried, rest) >= 0
                    distance = final_distance(
                        cascade, order[position:], rest, pairs, index, scratch
                    )
                if applies:
                    earlier_bits = signature(tried)
                    copy_word(tried, earlier)
            changed[position], fresh = distance, False
            if position < len(order):
                following, needs = order[position], cascade.shape[order[position], SIGNATURE]
                if needs & bits and rewrite(cascade, following, word, sites) > 0:
                    bits, fresh = signature(word), True
                if (
                    applies
                    and needs & earlier_bits
                    and rewrite(cascade, following, earlier, sites) > 0
                ):
                    fresh = True
        if touched:
            now = final_distance(cascade, order[len(order) :], word, pairs, index, scratch)
            for position in range(len(order) + 1):
                if changed[position] >= 0:
                    gains[position] += (now - changed[position]) * pairs.weight[index]
