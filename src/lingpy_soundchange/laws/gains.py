"""How much nearer to its reflex a change at one place would bring a word.

Only a sound's own partner can stand in for it. Otherwise the loss of any sound of a word that is
still too long would seem a gain.
"""

from typing import NamedTuple

import numpy as np

from ..jit import lean_kernel
from .application import (
    CHANGED,
    PLACE,
    SIGNATURE,
    SOUND,
    Cascade,
    copy_word,
    rewrite,
    signature,
    take_word,
)

SITES = 4  # the row of the scratch words that `rewrite` gets
WRONG, SPARE, MISSING = 0.9, 1.0, 1.2  # a sound that is gone is the hardest to put right
SPOILT = 0.2  # more for a sound that a law has changed into a wrong one


class Pairs(NamedTuple):
    """Older words, with places as in `application`, and their reflexes."""

    old: np.ndarray
    old_offsets: np.ndarray
    new: np.ndarray
    new_offsets: np.ndarray
    partner: np.ndarray  # per sound of the reflexes: the place of its source; even if it has none
    weight: np.ndarray


@lean_kernel
def _cost(old: int, new: int, partner: int) -> float:
    return (
        0.0
        if old & SOUND == new
        else WRONG + SPOILT * (old & CHANGED > 0)
        if old >> PLACE == partner
        else 9.0
    )


@lean_kernel
def fill_table(old: np.ndarray, pairs: Pairs, word: int, table: np.ndarray) -> float:
    """The distance from a reflex. `table` gets that of all their beginnings."""
    start = pairs.new_offsets[word]
    n, m = len(old), pairs.new_offsets[word + 1] - start
    for j in range(m + 1):
        table[0, j] = j * MISSING
    for i in range(n):
        cost = table[i + 1, 0] = (i + 1) * SPARE
        for j in range(m):
            matched = table[i, j] + _cost(old[i], pairs.new[start + j], pairs.partner[start + j])
            cost = table[i + 1, j + 1] = min(min(matched, table[i, j + 1] + SPARE), cost + MISSING)
    return table[n, m]


@lean_kernel
def list_edits(pairs: Pairs, table: np.ndarray, edits: np.ndarray) -> int:
    """The alignments, last cell first. A cell is its word, its older sound with the place, and
    its newer sound; either may be 0. Returns their number.
    """
    count = 0
    for word in range(len(pairs.weight)):
        old, start = (
            pairs.old[pairs.old_offsets[word] : pairs.old_offsets[word + 1]],
            pairs.new_offsets[word],
        )
        fill_table(old, pairs, word, table)
        i, j = len(old), pairs.new_offsets[word + 1] - start
        while i or j:
            older, newer = i > 0, j > 0
            if older and newer:
                cost = _cost(old[i - 1], pairs.new[start + j - 1], pairs.partner[start + j - 1])
                matches = table[i, j] > table[i - 1, j - 1] + cost - 1e-3
                if not (matches and old[i - 1] >> PLACE == pairs.partner[start + j - 1]):
                    older = table[i, j] < table[i, j - 1] + MISSING - 1e-3
                    newer = not older or table[i, j] < table[i - 1, j] + SPARE - 1e-3
            i, j = i - older, j - newer
            edits[count, 0], edits[count, 1] = word, old[i] if older else 0
            edits[count, 2], count = pairs.new[start + j] if newer else 0, count + 1
    return count


@lean_kernel
def final_distance(
    cascade: Cascade, rules: np.ndarray, word: np.ndarray, pairs: Pairs, index: int, scratch: tuple
) -> float:
    """Applies the `rules` to `word`, and measures it against the reflex `index`."""
    bits = signature(word)
    for rule in rules:
        if (
            cascade.shape[rule, SIGNATURE] & bits
            and rewrite(cascade, rule, word, scratch[0][SITES]) > 0
        ):
            bits = signature(word)
    return fill_table(word[1 : copy_word(word, word) + 1], pairs, index, scratch[1])


@lean_kernel
def site_gains(
    cascade: Cascade, later: np.ndarray, pairs: Pairs, scratch: tuple, changes: tuple, found: tuple
) -> None:
    """For each change, every place where it would gain or lose, and how much, once the
    `later` rules have applied too.

    A place is a junction: a word of n sounds has n + 1. `changes` are sorted by their first sound,
    and those of sound `s` start at `first[s]`. Change `c` writes from `written[c]` on.
    """
    (sounds, first), (written, junction, gain), word = changes, found, scratch[0][0]
    in_reflex = scratch[3]
    for index in range(len(pairs.weight)):
        start, stop, now = pairs.old_offsets[index], pairs.old_offsets[index + 1], -1.0
        for at in range(pairs.new_offsets[index], pairs.new_offsets[index + 1]):
            in_reflex[pairs.new[at]] = index
        for place in range(2 * (stop - start) + 1):
            at, useless = start + place // 2, np.nan
            sound = pairs.old[at] & SOUND if place % 2 else 0
            for change in range(first[sound], first[sound + 1]):
                second, one, two = sounds[change, 1], sounds[change, 2], sounds[change, 3]
                if second and (at + 1 == stop or pairs.old[at + 1] & SOUND != second):
                    continue
                # Any one sound that the reflex lacks does the same harm as another.
                foreign = one > 0 and not second and not two and in_reflex[one] != index
                gained = -SPARE if foreign and not sound else useless if foreign else np.nan
                if np.isnan(gained):
                    if now < 0:
                        take_word(pairs.old, start, stop, word)
                        now = final_distance(cascade, later, word, pairs, index, scratch)
                    _load_changed(pairs.old, start, at, stop, sounds[change], word)
                    gained = now - final_distance(cascade, later, word, pairs, index, scratch)
                    useless = gained if foreign else useless
                if gained:
                    site, written[change] = written[change], written[change] + 1
                    junction[site], gain[site] = at + index, gained * pairs.weight[index]
        for at in range(pairs.new_offsets[index], pairs.new_offsets[index + 1]):
            in_reflex[pairs.new[at]] = -1


@lean_kernel
def _load_changed(
    old: np.ndarray, start: int, at: int, stop: int, change: np.ndarray, word: np.ndarray
) -> None:
    take_word(old, start, at, word)
    source, end = (change[0] > 0) + (change[1] > 0), at - start + 1
    for item in range(2):
        if change[2 + item]:
            place = old[at + item] & ~SOUND if item < source else 0
            word[end], end = place | CHANGED | change[2 + item], end + 1
    for rest in range(at + source, stop):
        word[end], end = old[rest], end + 1
    word[end] = 0
