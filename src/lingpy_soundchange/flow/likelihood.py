"""A branch keeps its word or draws another: marginal posteriors, and fitted branch lengths."""

from dataclasses import dataclass

import numpy as np

from .characters import Characters, characters
from .lexicon import Lexicon

_ROUNDS = 12
_FIRST_RETENTION = 0.8


@dataclass(frozen=True, eq=False)
class Marginals:
    """All of shape (nodes, states)."""

    posterior: np.ndarray
    inherited: np.ndarray  # the node has the state, and its branch did not redraw
    offered: np.ndarray  # the branch hands the state down, judged without the data below it


def marginals(block: Characters, retention: np.ndarray) -> Marginals:
    """`retention` is, per node of the whole tree, the chance that its branch keeps a word."""
    kept, parent = retention[block.nodes], block.parent.tolist()

    def normalised(values: np.ndarray) -> np.ndarray:
        return values / block.over_character(np.add, values)

    below = block.allowed.astype(float)
    upwards = np.empty_like(below)
    for node in range(len(parent) - 1, 0, -1):
        redrawn = block.over_character(np.add, below[node] * block.prior)
        upwards[node] = kept[node] * below[node] + (1 - kept[node]) * redrawn
        # The floor keeps a state alive however many siblings speak against it first.
        below[parent[node]] = normalised(below[parent[node]] * upwards[node]) + 1e-250
    posterior, inherited, offered = (np.zeros_like(below) for _ in range(3))
    posterior[0] = normalised(below[0] * block.prior)
    for node in range(1, len(parent)):
        offered[node] = kept[node] * normalised(posterior[parent[node]] / upwards[node])
        reaching = offered[node] + (1 - kept[node]) * block.prior
        posterior[node] = normalised(reaching * below[node])
        inherited[node] = posterior[node] * offered[node] / reaching
    return Marginals(posterior, inherited, offered)


def fit_retention(lexicon: Lexicon, *, use_lengths: bool) -> np.ndarray:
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
            inherited = np.add.reduceat(marginals(block, retention).inherited, block.starts, axis=1)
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
