"""Evidence beside the shared words: where two nodes stand in the tree, in time and in space."""

import numpy as np

from ..data import Wordlist
from .descent import Descent
from .relations import Relations


def node_features(
    descent: Descent, relations: Relations, lengths: np.ndarray, *chance: np.ndarray
) -> np.ndarray:
    tree = relations.tree
    above = np.where(tree.parent >= 0, tree.parent, np.arange(len(tree)))
    leaves = (relations.is_above & tree.is_leaf).sum(axis=1)
    children = np.array([len(each) for each in tree.children])
    heights = relations.heights(lengths)
    return np.column_stack(
        [
            tree.is_leaf,
            tree.parent < 0,
            tree.parent[above] < 0,
            *np.log([leaves, leaves[above], leaves[tree.root_of]]) / 2,
            *np.log([children.clip(2) / 2, children[above].clip(2) / 2]),
            *2 * np.sqrt([lengths, lengths[above], heights.clip(0)]) - 1,
            3 * (heights + lengths - heights[above]),
            *2 * descent.totals - 1,
            descent.lexicon.attested.mean(axis=1),
            *10 * np.sqrt(chance),
        ]
    )


def tree_features(
    relations: Relations, lengths: np.ndarray, donor: np.ndarray, recipient: np.ndarray
) -> list[np.ndarray]:
    ancestor, level = relations.ancestor[donor, recipient], relations.level
    related, depths = ancestor >= 0, relations.depths(lengths)
    return [
        related,
        related & (relations.tree.parent[donor] == ancestor),
        related * np.log(level[donor] - level[ancestor]),
        related * np.sqrt((depths[donor] - depths[ancestor]).clip(0)),
        _outlasting(relations, relations.heights(lengths), donor, recipient),
    ]


def _outlasting(
    relations: Relations, ages: np.ndarray, donor: np.ndarray, recipient: np.ndarray
) -> np.ndarray:
    """By how much the donor's branch begins before the recipient's ends."""
    parent = relations.tree.parent[donor]
    return np.where(parent >= 0, np.tanh(2 * (ages[parent] - ages[recipient])), 1)


def date_features(
    relations: Relations, lengths: np.ndarray, donor: np.ndarray, recipient: np.ndarray
) -> np.ndarray:
    """A branch that lost more words than its age explains has borrowed."""
    if not relations.is_dated:
        return np.zeros((len(donor), 5))
    spans = np.where(relations.tree.parent >= 0, relations.tree.length, 0)
    spans *= lengths.sum() / spans.sum()
    ages = relations.heights(spans).clip(0)
    return np.column_stack(
        [
            np.ones(len(donor)),
            *2 * np.sqrt([spans[donor].clip(0), ages[donor]]) - 1,
            np.arcsinh(8 * (lengths - spans)[donor]),
            _outlasting(relations, 3 * ages, donor, recipient),
        ]
    )


def place_features(
    relations: Relations, wordlist: Wordlist, donor: np.ndarray, recipient: np.ndarray
) -> np.ndarray:
    distances = relations.distances(wordlist)
    if distances is None:
        return np.zeros((len(donor), 4))
    between, to_leaves = distances[donor, recipient], distances[:, relations.tree.is_leaf]
    ranked = np.sort(to_leaves, axis=1)
    nearer = [np.searchsorted(ranked[node], far - 1e-6) for node, far in zip(recipient, between)]
    spread = np.nansum(to_leaves * relations.leaf_shares[:, relations.tree.is_leaf], axis=1)
    features = [
        np.ones(len(donor)),
        np.log(between + 0.5),
        np.log1p(nearer) / 2,
        np.log1p(spread[donor]),
    ]
    return np.where(np.isfinite(between), features, 0).T
