"""Equal keys, equal words and equal beginnings of words, found without sorting."""

import numpy as np

from ..data import Ragged
from ..jit import kernel


def identify(*columns: np.ndarray) -> np.ndarray:
    """Number the distinct rows of non-negative integer columns, in order of first occurrence."""
    key = columns[0].astype(np.int64)
    for column in columns[1:]:
        base = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * base >= 2**62:
            key = _number(key)
        key = key * base + column
    return _number(key)


def others_like(*columns: np.ndarray) -> np.ndarray:
    """Per row: how many other rows are equal to it."""
    ids = identify(*columns)
    return np.bincount(ids)[ids] - 1


def first_occurrences(ids: np.ndarray) -> np.ndarray:
    """Where each of the numbers that `identify` gave stands first."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))


def beginnings(words: Ragged, group: np.ndarray) -> np.ndarray:
    """Per value: a number shared by all words of its group that are equal up to and with it."""
    return _trie(words.values.astype(np.int64), words.offsets, group.astype(np.int64))


def identify_words(words: Ragged, group: np.ndarray) -> np.ndarray:
    """Number the distinct words within groups. No word may be empty."""
    return identify(beginnings(words, group)[words.offsets[1:] - 1])


@kernel
def _table_size(count: int) -> int:
    size = 16
    while size < 1.5 * count:
        size *= 2
    return size


@kernel
def _slot(keys: np.ndarray, table: np.ndarray, key: int) -> int:
    """Open addressing: the slot that points to `key`, or the free one that should."""
    slot = (key * 0x2545F4914F6CDD1D >> 29) & (len(table) - 1)
    while table[slot] >= 0 and keys[table[slot]] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _number(values: np.ndarray) -> np.ndarray:
    table = np.full(_table_size(len(values)), -1, np.int32)
    keys, ids, known = np.empty_like(values), np.empty_like(values), 0
    for at in range(len(values)):
        slot = _slot(keys, table, values[at])
        if table[slot] < 0:
            table[slot], keys[known] = known, values[at]
            known += 1
        ids[at] = table[slot]
    return ids


@kernel
def _trie(values: np.ndarray, offsets: np.ndarray, group: np.ndarray) -> np.ndarray:
    table = np.full(_table_size(len(values)), -1, np.int32)
    keys, ids, known = np.empty_like(values), np.empty_like(values), 0
    for word in range(len(group)):
        node = -1 - group[word]
        for at in range(offsets[word], offsets[word + 1]):
            key = node * 2**20 + values[at]
            slot = _slot(keys, table, key)
            if table[slot] < 0:
                table[slot], keys[known] = known, key
                known += 1
            node = ids[at] = table[slot]
    return ids
