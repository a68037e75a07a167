"""Lifting a change that all daughters of a node share to the branch above that node."""

import dataclasses

import numpy as np

from ..branches import branches_of
from ..subtrees import History

_UNANIMOUS = 0.7  # of the words in which any daughter shows the change, all do
_FEWEST = 3
_LEVELS = 4


def lift_shared(history: History, sounds: int) -> History:
    trees, row = history.subtrees, history.states.row_of_value
    movable = trees.parent >= 0
    movable[(trees.offsets[history.alignments.set_index] + trees.above)[trees.given]] = False
    for _ in range(_LEVELS):
        cells, states = branches_of(history), history.states
        weight = cells.weight[cells.branch]
        changed = (cells.source != cells.target) & (cells.source > 0) & movable[row[cells.place]]
        keys, inverse = np.unique(
            (cells.place * sounds + cells.target)[changed], return_inverse=True
        )
        place, target = np.divmod(keys, sounds)
        daughters = np.bincount(cells.upper, cells.weight, len(trees.node))[row[place]]
        unanimous = np.bincount(inverse, weight[changed], len(keys)) > daughters - 0.01
        change = (trees.node[row[place]].astype(np.int64) * sounds + states.values[place]) * sounds
        _, change = np.unique(change + target, return_inverse=True)
        shown, by_all = (
            np.bincount(change, each & (daughters > 1.5)) for each in (True, unanimous)
        )
        lifted = unanimous & (by_all >= np.maximum(_UNANIMOUS * shown, _FEWEST))[change]
        if not lifted.any():
            break
        values = states.values.copy()
        values[place[lifted]] = target[lifted]
        history = dataclasses.replace(history, states=states.with_values(values))
    return history
