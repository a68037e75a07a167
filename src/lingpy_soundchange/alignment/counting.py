"""Equal keys, equal words and equal beginnings of words, numbered and paired."""

import numpy as np

from ..data import Ragged
from ..data.ragged import offsets_of, spans
from ..jit import kernel


def identify(*columns: np.ndarray) -> np.ndarray:
    """Number the distinct rows of non-negative integer columns, in order of first occurrence.

    >>> identify(np.array([7, 3, 7, 7]), np.array([0, 0, 0, 1])).tolist()
    [0, 1, 0, 2]
    """
    key, alone = columns[0].astype(np.int64), np.zeros(len(columns[0]), bool)
    for column in columns[1:]:
        base = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * base >= 2**62:
            key = _number(key, alone)
        key = key * base + column
    return _number(key, alone)


def others_like(*columns: np.ndarray) -> np.ndarray:
    """Per row: how many other rows are equal to it."""
    ids = identify(*columns)
    return np.bincount(ids)[ids] - 1


def first_occurrences(ids: np.ndarray) -> np.ndarray:
    """Where each of the numbers that `identify` gave stands first."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))


def beginnings(words: Ragged, group: np.ndarray) -> np.ndarray:
    """Per value: a number shared by all words of its group that are equal up to and with it."""
    row = words.row_of_value
    continues = np.diff(row, prepend=-1) == 0
    return _number(words.values - ~continues * (group.astype(np.int64)[row] + 1 << 20), continues)


def identify_words(words: Ragged, group: np.ndarray) -> np.ndarray:
    """Number the distinct words within groups. No word may be empty."""
    return identify(beginnings(words, group)[words.offsets[1:] - 1])


def equal_keys(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All pairs of positions that hold the same key, unless it is negative."""
    order = np.argsort(right, kind="stable")
    first = np.searchsorted(right[order], left)
    counts = (np.searchsorted(right[order], left, "right") - first) * (left >= 0)
    return np.repeat(np.arange(len(left)), counts), order[spans(first, counts)]


def pairs_within(
    group: np.ndarray, language: np.ndarray, limit: int, random: np.random.Generator
) -> np.ndarray:
    """Shape (2, pairs): indices with one `group` (none if negative) and two languages.

    All of them if there are no more than `limit`, else about that many, drawn at random.
    """
    order = np.flatnonzero(group >= 0)
    order = order[np.argsort(group[order], kind="stable")]
    sizes = np.bincount(group[order])
    starts, place = offsets_of(sizes), np.arange(len(order))
    later = starts[group[order] + 1] - place - 1
    if later.sum() <= limit:
        one, other = np.repeat(place, later), spans(place + 1, later)
    else:
        one = random.integers(len(order), size=limit)
        other = starts[group[order[one]]] + random.integers(sizes[group[order[one]]])
    pairs = np.array([order[one], order[other]], np.int32)
    return pairs[:, language[pairs[0]] != language[pairs[1]]]


@kernel
def _number(values: np.ndarray, continues: np.ndarray) -> np.ndarray:
    """A hash table, as sorting is several times slower. A value that `continues` the one before
    it equals only those that continue an equal one.
    """
    table = np.full(2 ** int(np.log2(3 * len(values) + 16)), -1, np.int32)
    keys, ids, known = np.empty_like(values), np.empty_like(values), 0
    for at in range(len(values)):
        key = values[at] + (ids[at - 1] << 20 if continues[at] else 0)
        slot = (key * 0x2545F4914F6CDD1D >> 29) & (len(table) - 1)
        while table[slot] >= 0 and keys[table[slot]] != key:
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot], keys[known] = known, key
            known += 1
        ids[at] = table[slot]
    return ids
