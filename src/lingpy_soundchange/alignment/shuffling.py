"""A shuffle of word pairs that their sounds decide.

A word more or less changes a few of the shuffled pairs, where a random order changes them all, and
with them the alignments of sets that nobody touched.
"""

import zlib

import numpy as np

from ..data import Ragged
from ..sounds import Inventory


def word_hashes(words: Ragged, inventory: Inventory) -> np.ndarray:
    """No word may be empty."""
    codes = np.array([zlib.crc32(key.encode()) for key in inventory.keys], np.uint64)
    place = np.arange(len(words.values)) - words.offsets[words.row_of_value]
    return np.add.reduceat(_mixed(codes[words.values] + place.astype("u8")), words.offsets[:-1])


def passed_on(first: np.ndarray, second: np.ndarray, items: np.ndarray, times: int) -> np.ndarray:
    """Shape (times, pairs). The pairs stand in a ring, ordered by the hashes of their `first` and
    `second` words, and each takes the item of its neighbour.
    """
    keys = _mixed(first) + second
    order, shuffled = np.argsort(keys, kind="stable"), np.empty((times, len(items)), items.dtype)
    keys = keys[order]
    # Equal pairs would be each other's neighbours, so they are numbered.
    keys += (np.arange(len(keys)) - keys.searchsorted(keys)).astype("u8")
    for row in shuffled:
        ring = order[np.argsort(keys := _mixed(keys))]
        row[ring] = np.roll(items[ring], 1)
    return shuffled


def _mixed(keys: np.ndarray) -> np.ndarray:
    keys = keys * np.uint64(0x9E3779B97F4A7C15)
    return keys ^ keys >> np.uint64(29)
