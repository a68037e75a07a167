"""Evidence beside the shared words: where two nodes stand in the tree, in time and in space."""

import numpy as np

from ...data import Wordlist
from ...learning.network import Features
from ..descent import Descent
from ..relations import Relations


def donor_features(descent: Descent, relations: Relations, lengths: np.ndarray) -> Features:
    """A value for each node."""
    tree = relations.tree
    above = np.where(tree.parent >= 0, tree.parent, np.arange(len(tree)))
    leaves = np.log((relations.is_above & tree.is_leaf).sum(axis=1)) / 2
    children = np.log([max(len(each), 2) / 2 for each in tree.children])
    heights, roots = relations.heights(lengths), 2 * np.sqrt(lengths) - 1
    return {
        "is a leaf": tree.is_leaf,
        "is a root": tree.parent < 0,
        "is near a root": tree.parent[above] < 0,
        "leaves": leaves,
        "parent's leaves": leaves[above],
        "family's leaves": leaves[tree.root_of],
        "children": children,
        "parent's children": children[above],
        "length": roots,
        "parent's length": roots[above],
        "height": 2 * np.sqrt(heights.clip(0)) - 1,
        "lead over siblings": 3 * (heights + lengths - heights[above]),
        **dict(zip(("words", "gained", "recent", "ancient"), 2 * descent.totals - 1)),
        "coverage": descent.lexicon.attested.mean(axis=1),
    }


def tree_features(
    relations: Relations, lengths: np.ndarray, donor: np.ndarray, recipient: np.ndarray
) -> Features:
    ancestor, level = relations.ancestor[donor, recipient], relations.level
    related, depths = ancestor >= 0, relations.depths(lengths)
    return {
        "related": related,
        "parent is the ancestor": related & (relations.tree.parent[donor] == ancestor),
        "steps from the ancestor": related * np.log(level[donor] - level[ancestor]),
        "length from the ancestor": related * np.sqrt((depths[donor] - depths[ancestor]).clip(0)),
        "overlap": _outlasting(relations, relations.heights(lengths), donor, recipient),
    }


def _outlasting(
    relations: Relations, ages: np.ndarray, donor: np.ndarray, recipient: np.ndarray
) -> np.ndarray:
    """By how much the donor's branch begins before the recipient's ends."""
    parent = relations.tree.parent[donor]
    return np.where(parent >= 0, np.tanh(2 * (ages[parent] - ages[recipient])), 1)


def date_features(
    relations: Relations, lengths: np.ndarray, donor: np.ndarray, recipient: np.ndarray
) -> Features:
    """A branch that lost more words than its age explains has borrowed."""
    if not relations.is_dated:
        return {}
    spans = np.where(relations.tree.parent >= 0, relations.tree.length, 0)
    spans *= lengths.sum() / spans.sum()
    ages = relations.heights(spans).clip(0)
    return {
        "known": np.ones(len(donor)),
        "span": 2 * np.sqrt(spans[donor].clip(0)) - 1,
        "age": 2 * np.sqrt(ages[donor]) - 1,
        "excess loss": np.arcsinh(8 * (lengths - spans)[donor]),
        "overlap": _outlasting(relations, 3 * ages, donor, recipient),
    }


def place_features(
    relations: Relations, wordlist: Wordlist, donor: np.ndarray, recipient: np.ndarray
) -> Features:
    distances = relations.distances(wordlist)
    if distances is None:
        return {}
    between, to_leaves = distances[donor, recipient], distances[:, relations.tree.is_leaf]
    ranked = np.sort(to_leaves, axis=1)
    nearer = [np.searchsorted(ranked[node], far - 1e-6) for node, far in zip(recipient, between)]
    spread = np.nansum(to_leaves * relations.leaf_shares[:, relations.tree.is_leaf], axis=1)
    features = {
        "known": 1,
        "distance": np.log(between + 0.5),
        "nearer languages": np.log1p(nearer) / 2,
        "spread": np.log1p(spread[donor]),
    }
    return {name: np.where(np.isfinite(between), each, 0) for name, each in features.items()}
