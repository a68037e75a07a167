"""Rules applied to words. Each applies once, from left to right, and reads the word as it was."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..data import Ragged
from ..data.ragged import offsets_of
from ..errors import SoundChangeError
from ..jit import lean_kernel
from ..limits import MAX_WORD_SEGMENTS
from .notation import Rule

SOURCE, TARGET, LEFT, RIGHT, REPEATED, SIGNATURE = range(6)
LONGEST = 2 * MAX_WORD_SEGMENTS
SOUND, CHANGED, PLACE = 0x7FFF, 0x8000, 16
"""A word is a row that holds its sounds from 1 on, with the edge, 0, on both sides. The bits of
SOUND hold the sound, and those from PLACE on its place in the word that the cascade began with:
odd for a sound of that word, and even for the junction at which it was inserted."""
TOO_LONG = -1


class Cascade(NamedTuple):
    """Rules as kernels take them. Their items are the source, then each context from the inside."""

    shape: np.ndarray  # (rules, 6): the numbers of items; bits for those repeated; and `signature`
    table: np.ndarray  # (rules, items, sounds): 1 for a match, and for the target the new sound

    @classmethod
    def of(cls, rules: Sequence[Rule], sounds: int, room: int = 0, items: int = 0) -> Cascade:
        """With `room` for that many further rules of up to `items` items."""
        items = max([items, *(len(r.source + r.target + r.left + r.right) for r in rules)])
        count = len(rules) + room
        cascade = cls(np.zeros((count, 6), np.int64), np.zeros((count, items, sounds), np.int16))
        for number, rule in enumerate(rules):
            cascade.put(number, rule)
        return cascade

    def put(self, number: int, rule: Rule) -> None:
        items, table = rule.source + rule.left[::-1] + rule.right, self.table[number]
        table[:] = 0
        for at, item in enumerate(items):
            table[at].put(item.sounds, 1)
        for at, item in enumerate(rule.target):
            if len(item.sounds) > 1:
                table[len(items) + at].put(rule.source[at].sounds[::-1], item.sounds[::-1])
            else:
                table[len(items) + at] = item.sounds[0]
        repeated = sum(item.repeated << at for at, item in enumerate(items))
        first = {1 << sound % 63 for sound in rule.source[0].sounds} if rule.source else {-1}
        sizes = map(len, (rule.source, rule.target, rule.left, rule.right))
        self.shape[number] = *sizes, repeated, sum(first)


@lean_kernel
def signature(word: np.ndarray) -> int:
    """Bits for its sounds and its edge, by which most rules are ruled out at once."""
    bits, at = 1, 1
    while word[at]:
        bits, at = bits | 1 << (word[at] & SOUND) % 63, at + 1
    return bits


@lean_kernel
def take_word(sounds: np.ndarray, start: int, stop: int, word: np.ndarray) -> None:
    for at in range(start, stop):
        word[at - start + 1] = sounds[at]
    word[0] = word[stop - start + 1] = 0


@lean_kernel
def _holds(
    table: np.ndarray,
    first: int,
    count: int,
    repeated: int,
    word: np.ndarray,
    at: int,
    step: Any,
) -> bool:
    """Whether `count` items match from `at` outwards. All ways are tried at once, as bits."""
    active, beyond = 1, False
    while True:
        for item in range(count):
            active |= (active >> item & repeated >> (first + item) & 1) << (item + 1)
        if active >> count or beyond or not active:
            return active >> count > 0
        following = 0
        for item in range(count):
            if active >> item & 1 and table[first + item, word[at] & SOUND]:
                following |= 1 << (item + 1 - (repeated >> (first + item) & 1))
        active, beyond, at = following, word[at] == 0, at + step


@lean_kernel
def rewrite(cascade: Cascade, rule: int, word: np.ndarray, sites: np.ndarray) -> int:
    """Change `word` in place. Returns how often the rule applied, and lists where in `sites`."""
    shape, table = cascade.shape[rule], cascade.table[rule]
    source, target, left, right = shape[SOURCE], shape[TARGET], shape[LEFT], shape[RIGHT]
    count, at, free = 0, 0, 1
    while not at or word[at]:
        at, matched = at + 1, 0
        while matched < source and table[matched, word[at + matched] & SOUND]:
            matched += 1
        if (
            matched == source
            and at >= free
            and _holds(table, source, left, shape[REPEATED], word, at - 1, np.int64(-1))
            and _holds(table, source + left, right, shape[REPEATED], word, at + source, np.int64(1))
        ):
            sites[count], count, free = at, count + 1, at + source
    if at + count * (target - source) > LONGEST:
        return TOO_LONG
    for number in range(count - 1, -1, -1):
        site, growth = sites[number], target - source
        for moved in range(at, site + source - 1, -1) if growth > 0 else range(0):
            word[moved + growth] = word[moved]
        for item in range(target):
            old = (
                word[site + item]
                if item < source
                else ((word[site + item - 1] >> PLACE) + 1 & ~1) << PLACE
            )
            word[site + item] = (
                old & ~SOUND | CHANGED | table[source + left + right + item, old & SOUND]
            )
        for moved in range(site + source, at + 1) if growth < 0 else range(0):
            word[moved + growth] = word[moved]
        at += growth
    return count


class Derivation(NamedTuple):
    """Words after a cascade, and an event for each place where a rule applied."""

    words: Ragged
    place: np.ndarray  # per sound, as PLACE describes it
    packed: np.ndarray  # per sound: both in one number
    word: np.ndarray  # per event, as are the rest
    rule: np.ndarray
    event_place: np.ndarray
    found: np.ndarray  # (events, longest source): the sounds that changed, padded with 0


def with_places(words: Ragged) -> Ragged:
    """As a cascade takes the words that it begins with."""
    places = 2 * (np.arange(len(words.values)) - words.offsets[words.row_of_value]) + 1
    return words.with_values((words.values | places << PLACE).astype(np.int32))


def derive(rules: Sequence[Rule], words: Ragged, sounds: int) -> Derivation:
    """
    >>> from lingpy_soundchange.laws.notation import sequence
    >>> doubling = Rule(sequence([1]), sequence([2, 2]))
    >>> derive([doubling], Ragged.from_rows([[1, 3]]), 4).words[0].tolist()
    [2, 2, 3]
    """
    return run(Cascade.of(rules, sounds), range(len(rules)), with_places(words))


def run(cascade: Cascade, order: Sequence[int], words: Ragged) -> Derivation:
    """Some rules of a cascade on words with their places. Events count the rules in that order."""
    rules, room = np.array(order, np.int64), 2 * len(words.values) + 2 * LONGEST
    longest, old = cascade.shape[rules, SOURCE].max(initial=1), (words.values, words.offsets)
    scratch = np.zeros((3, LONGEST + 2), np.int32)
    while True:
        lengths, new = np.zeros(len(words), np.int64), np.empty(room, np.int32)
        events = np.zeros((room, 3 + longest), np.int32)
        count = _derive(cascade, rules, old, scratch, (lengths, new), events)
        if count == TOO_LONG:
            raise SoundChangeError(f"The laws make a word longer than {LONGEST} sounds.")
        if count < room:
            break
        room *= 4
    offsets, events = offsets_of(lengths), events[:count].copy()
    new = new[: offsets[-1]]
    word, rule, place = events.T[:3]
    return Derivation(
        Ragged(new & SOUND, offsets), new >> PLACE, new, word, rule, place, events[:, 3:]
    )


@lean_kernel
def copy_word(word: np.ndarray, into: np.ndarray) -> int:
    """Returns the length of the word."""
    at = 1
    while word[at]:
        into[at], at = word[at], at + 1
    into[at] = 0
    return at - 1


@lean_kernel
def _derive(
    cascade: Cascade,
    order: np.ndarray,
    old: tuple,
    scratch: np.ndarray,
    new: tuple,
    events: np.ndarray,
) -> int:
    """Returns the number of events, or the room for them if that or the room for sounds ran out."""
    (sounds, offsets), (lengths, written) = old, new
    word, before, sites, count, total = scratch[0], scratch[1], scratch[2], 0, 0
    for index in range(len(lengths)):
        take_word(sounds, offsets[index], offsets[index + 1], word)
        length, bits = copy_word(word, before), signature(word)
        for position in range(len(order)):
            rule = order[position]
            times = (
                rewrite(cascade, rule, word, sites) if bits & cascade.shape[rule, SIGNATURE] else 0
            )
            if times == TOO_LONG:
                return TOO_LONG
            if count + times >= len(events):
                return len(events)
            source = cascade.shape[rule, SOURCE]
            for number in range(times):
                site = sites[number]
                place = before[site] >> PLACE if source else (before[site - 1] >> PLACE) + 1 & ~1
                events[count, 0], events[count, 1], events[count, 2] = index, position, place
                for item in range(source):
                    events[count, 3 + item] = before[site + item] & SOUND
                count += 1
            if times:
                length, bits = copy_word(word, before), signature(word)
        if total + length > len(written):
            return len(events)
        for at in range(length):
            written[total + at] = word[at + 1]
        lengths[index], total = length, total + length
    return count
