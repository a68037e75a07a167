"""Undoing changes that were placed too high in the tree.

Word by word, one loss or lenition above a subgroup is cheaper than many within it, even if a few
of its languages keep the older sound. But languages that keep it regularly show that their
ancestors did, and once each branch has its own changes, the model can see that for itself.
"""

import dataclasses

import numpy as np

from ...data import Tree
from ...data.ragged import spans
from ..subtrees import History
from .contexts import POSITION, contexts_of
from .parameters import Parameters

_REGULAR = 0.4  # of a language's reflexes of a sound, which has been seen more than
_SMOOTHING = 2  # this many times
# The share and number of the languages below a node that must keep some sound, or the very same.
_KEEPING_ANY, _KEEPING_SAME = (0.03, 1), (0.05, 3)
_MOST = 0.6


def reflexes_of_tops(history: History) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per sound at the top of a set and reflex: the sound's place in the states, the reflex's
    tree node, and what it has there."""
    trees, states, alignments = history.subtrees, history.states, history.alignments
    member_set = alignments.set_index
    members = np.flatnonzero((np.diff(trees.offsets) > 0)[member_set] & ~trees.given)
    top = trees.offsets[member_set[members]]
    sounded = np.flatnonzero(states.values)
    first, last = (np.searchsorted(sounded, states.offsets[top + step]) for step in (0, 1))
    cell, row = (
        sounded[spans(first, last - first)],
        np.repeat(np.arange(len(members)), last - first),
    )
    aligned = alignments.rows(members)
    found = aligned.values[cell + (aligned.offsets[:-1] - states.offsets[top])[row]]
    return cell, trees.leaf[members][row].astype(np.int64), found


def restore_retained(history: History, tree: Tree, parameters: Parameters) -> History:
    """Give a node its parent's sound back where enough languages below it keep such sounds."""
    trees, states = history.subtrees, history.states
    # Sounds at the top are told apart by what follows them: an edge, a consonant or a vowel.
    following = POSITION[contexts_of(states, parameters.classes)] % 3
    kind = parameters.indels.loss_row[states.values] * 3 + following
    kinds = parameters.indels.loss.shape[1] * 3
    cell, leaf, found = reflexes_of_tops(history)
    keys, size = leaf * kinds + kind[cell], len(tree) * kinds
    total = np.bincount(keys, minlength=size)
    witnesses = np.maximum(_below(tree, (total > _SMOOTHING).reshape(-1, kinds)), 1)

    def minority(kept: np.ndarray, share: float, fewest: int) -> np.ndarray:
        """Where most languages keep a sound, a change above them is a conditioned one."""
        regular = np.bincount(keys, kept, size) > _REGULAR * (total + _SMOOTHING)
        keepers = _below(tree, regular.reshape(-1, kinds))
        return (keepers >= np.maximum(share * witnesses, fewest)) & (keepers <= _MOST * witnesses)

    keeps_any = minority(found > 0, *_KEEPING_ANY)
    keeps_same = minority(found == states.values[cell], *_KEEPING_SAME)
    values, set_index, lengths = states.values.copy(), history.set_index, states.lengths
    for level in range(1, tree.depth.max() + 1):
        inner = np.flatnonzero(tree.depth[trees.node] == level)
        top = trees.offsets[set_index[inner]]
        rows = inner, top + trees.parent[inner], top
        own, upper, highest = (spans(states.offsets[each], lengths[inner]) for each in rows)
        at = np.repeat(trees.node[inner], lengths[inner]), kind[highest]
        back = (values[own] == 0) & keeps_any[at]
        back |= (values[upper] == values[highest]) & keeps_same[at]
        back &= values[highest] > 0
        values[own[back]] = values[upper[back]]
    return dataclasses.replace(history, states=states.with_values(values))


def _below(tree: Tree, marked: np.ndarray) -> np.ndarray:
    """Per node and column of `marked`: how many nodes at or below it are marked."""
    running = np.cumsum(np.pad(marked, ((1, 0), (0, 0))), axis=0, dtype=np.int32)
    return running[tree.end] - running[:-1]
