"""The share of its words that each branch keeps, fitted to the cognate sets."""

import numpy as np

from .characters import characters
from .lexicon import CodedLexicon

_ROUNDS = 12
_FIRST_RETENTION = 0.8


def fit_retention(lexicon: CodedLexicon, *, use_lengths: bool) -> np.ndarray:
    """Per node, by expectation maximisation; 0 for a root.

    With `use_lengths`, and lengths on all branches, only one rate of replacement is fitted.
    """
    tree = lexicon.tree
    is_branch = tree.parent >= 0
    lengths = tree.length[is_branch]
    use_lengths = use_lengths and len(lengths) > 0 and bool(np.isfinite(lengths).all())
    blocks = [block for block in characters(lexicon) if len(block.parent) > 1]
    known = [
        lexicon.attested[b.nodes][:, lexicon.concept_of_set[b.cognateset[b.starts + 1]]]
        for b in blocks
    ]
    total = lexicon.attested.sum(axis=1) + 1.0
    retention = np.where(is_branch, _FIRST_RETENTION, 0)
    for _ in range(_ROUNDS):
        kept = np.full(len(tree), _FIRST_RETENTION)
        for block, counts in zip(blocks, known):
            inherited = np.add.reduceat(block.marginals(retention).inherited, block.starts, axis=1)
            kept[block.nodes] += (inherited * counts).sum(axis=1)
        retention[is_branch] = (
            _by_one_rate(lengths, kept[is_branch], total[is_branch])
            if use_lengths
            else (kept / total)[is_branch]
        )
    return retention


def _by_one_rate(lengths: np.ndarray, kept: np.ndarray, total: np.ndarray) -> np.ndarray:
    relative = lengths.clip(0) / (lengths.clip(0).mean() or 1)
    options = np.exp(-np.geomspace(1e-3, 5, 300)[:, None] * relative).clip(1e-6, 1 - 1e-4)
    return options[np.argmax(np.log(options) @ kept + np.log1p(-options) @ (total - kept))]
