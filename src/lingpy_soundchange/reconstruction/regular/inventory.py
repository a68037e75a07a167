"""Closing odd gaps in a proto-language's inventory, such as *o without *u or *f without *p."""

import numpy as np

from ..subtrees import History
from .tuning import T


def fill_gaps(history: History, kinds: np.ndarray, usual: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Per sound, a factor for the root's prior: above 1 for a missing sound, below for its stand-in."""
    trees, states, alignments = history.subtrees, history.states, history.alignments
    words, size = alignments.words, len(kinds)
    owner = np.repeat(np.arange(len(alignments)), np.diff(words.offsets[alignments.offsets]))
    real = np.append(~trees.projected, False)[trees.offsets[owner]] & (np.diff(trees.offsets) > 0)[owner]
    source = states.values[states.offsets[trees.offsets[owner[real]]] + alignments.columns[real]]
    reflexes = np.bincount(source * size + words.values[real], minlength=size * size).reshape(size, size)[1:, 1:]
    totals = reflexes.sum(axis=1)
    share, usual = totals / max(totals.sum(), 1), usual[1:]
    stands_in = (
        (reflexes > T["gap_share"] * totals[:, None])
        & (share[:, None] > 0.01)
        & (usual > 1.25 * usual[:, None])
        & ((logits - logits.T)[1:, 1:] < 0.5)
        & (share < T["gap_rare"] * share[:, None])
    )
    if T.get("say"): print([(T["say"][a + 1], T["say"][b + 1]) for a, b in zip(*np.nonzero(stands_in))])
    return np.exp(T["gap_boost"] * np.append(0, stands_in.any(axis=0) * 0.5 - stands_in.any(axis=1) * 0.5))
