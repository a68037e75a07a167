"""Undoing losses that were placed too high in the tree.

Word by word, one loss above a subgroup is cheaper than many within it, even if a few of its
languages keep the sound. But a language that keeps it regularly proves that all its ancestors
did, and once each branch has its own losses, the model can see that for itself.
"""

import dataclasses

import numpy as np

from ...data import Tree
from ...data.ragged import offsets_of, spans
from ..subtrees import History
from .contexts import POSITION, POSITIONS, fill_all_contexts
from .parameters import Parameters
from .tuning import T


def restore_retained(history: History, tree: Tree, parameters: Parameters) -> History:
    """Give a node its parent's sound back where enough languages below it keep such sounds."""
    trees, states, alignments = history.subtrees, history.states, history.alignments
    contexts = np.zeros(len(states.values), np.int32)
    fill_all_contexts(states.values, states.offsets, parameters.classes, contexts)
    rows = parameters.indels.loss.shape[1]
    kind = parameters.indels.loss_row[states.values] * 3 + POSITION[contexts] % 3

    # What each language makes of the sounds at the top of its sets.
    member_set = np.repeat(np.arange(len(alignments)), np.diff(alignments.offsets))
    members = np.flatnonzero((np.diff(trees.offsets) > 0)[member_set] & ~trees.given)
    top = trees.offsets[member_set[members]]
    sounded = np.flatnonzero(states.values)
    first, last = (np.searchsorted(sounded, states.offsets[top + step]) for step in (0, 1))
    cell, member = sounded[spans(first, last - first)], np.repeat(np.arange(len(members)), last - first)
    words = alignments.words.take(members)
    starts = offsets_of(states.lengths[top])
    reflex = np.zeros(starts[-1], np.int32)
    reflex[starts[words.row_of_value] + alignments.columns[spans(alignments.words.offsets[members], words.lengths)]] = words.values
    found = reflex[cell + (starts[:-1] - states.offsets[top])[member]]
    keys = trees.leaf[members][member].astype(np.int64) * rows * 3 + kind[cell]
    size = len(tree) * rows * 3
    total = np.bincount(keys, minlength=size).reshape(len(tree), -1)
    shares = []
    for kept in (found > 0, found == states.values[cell]):
        kept = np.bincount(keys, kept, size).reshape(total.shape)
        keepers = np.cumsum(np.vstack([0 * total[0], kept / (total + T["r_smooth"]) > T["r_regular"]]), axis=0)
        witnesses = np.cumsum(np.vstack([0 * total[0], total > T["r_smooth"]]), axis=0)
        shares.append((keepers[tree.end] - keepers[:-1]) / np.maximum(witnesses[tree.end] - witnesses[:-1], 1))

    values = states.values.copy()
    depth = np.zeros(len(tree), int)
    for node in range(len(tree)):
        depth[node] = depth[tree.parent[node]] + 1 if tree.parent[node] >= 0 else 0
    for level in range(1, depth.max() + 1):
        inner = np.flatnonzero(depth[trees.node] == level)
        top, widths = trees.offsets[history.set_index[inner]], states.lengths[inner]
        own, upper, highest = (spans(states.offsets[each], widths) for each in (inner, top + trees.parent[inner], top))
        at = np.repeat(trees.node[inner], widths), kind[highest]
        back = (values[own] == 0) & (shares[0][at] > T["r_loss"])
        back |= (values[upper] == values[highest]) & (shares[1][at] > T["r_same"])
        back &= values[highest] > 0
        values[own[back]] = values[upper[back]]
    return dataclasses.replace(history, states=states.with_values(values))
