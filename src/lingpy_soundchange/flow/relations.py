"""How each two nodes stand to each other in the tree, in time and in space."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import Tree, Wordlist


@dataclass(frozen=True, eq=False)
class Relations:
    tree: Tree

    @cached_property
    def is_above(self) -> np.ndarray:
        """`[a, b]`: a is b or an ancestor of b."""
        nodes = np.arange(len(self.tree))
        return (nodes[:, None] <= nodes) & (nodes < self.tree.end[:, None])

    @cached_property
    def is_lateral(self) -> np.ndarray:
        return ~(self.is_above | self.is_above.T)

    @cached_property
    def ancestor(self) -> np.ndarray:
        """The lowest common one; -1 across families."""
        ancestor = np.full(self.is_above.shape, -1, np.int32)
        for node, end in enumerate(self.tree.end.tolist()):
            ancestor[node:end, node:end] = node
        return ancestor

    @cached_property
    def level(self) -> np.ndarray:
        """Per node, from 1 for a root. One more entry, 0, serves the index -1."""
        return np.append(self.tree.depth + 1, 0)

    @cached_property
    def leaf_shares(self) -> np.ndarray:
        """`[node, leaf]`: weights that average over the leaves below, equally for each child."""
        shares = np.diag(self.tree.is_leaf.astype(np.float32))
        for node in reversed(np.flatnonzero(~self.tree.is_leaf)):
            shares[node] = shares[list(self.tree.children[node])].mean(axis=0)
        return shares

    def depths(self, lengths: np.ndarray) -> np.ndarray:
        """Per node: the distance from its root."""
        return np.where(self.tree.parent >= 0, lengths, 0) @ self.is_above

    def heights(self, lengths: np.ndarray) -> np.ndarray:
        """Per node: the mean distance to its leaves."""
        depths = self.depths(lengths)
        return self.leaf_shares @ depths - depths

    @cached_property
    def is_dated(self) -> bool:
        """All branches have lengths, and all leaves of a family are equally far from its root."""
        tree = self.tree
        if tree.is_leaf.all() or not np.isfinite(tree.length[tree.parent >= 0]).all():
            return False
        ages = self.heights(tree.length)[tree.root_of]
        off = np.abs(self.depths(tree.length) - ages)[tree.is_leaf]
        return bool(off.max() < 0.01 * ages.max())

    def distances(self, wordlist: Wordlist) -> np.ndarray | None:
        """Between the mean places of nodes' leaves, in units of the usual distance from a language
        to the next. NaN for nodes without coordinates, and None if most languages have none."""
        languages = [wordlist.languages[each] for each in self.tree.language[self.tree.is_leaf]]
        angles = np.array([(each.latitude, each.longitude) for each in languages], float)
        north, east = np.radians(angles).T
        points = np.stack(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
        )
        is_placed = np.isfinite(angles).all(axis=1)
        if is_placed.mean() < 0.8:
            return None
        shares = self.leaf_shares[:, self.tree.is_leaf][:, is_placed].astype(float)
        total = shares.sum(axis=1)
        places = points[:, is_placed] @ shares.T / np.where(total > 0, total, np.nan)
        distances = np.sqrt(sum((axis[:, None] - axis) ** 2 for axis in places))
        leaves = np.flatnonzero(self.tree.is_leaf)[is_placed]
        between = distances[np.ix_(leaves, leaves)]
        unit = np.median(np.where(between > 1e-9, between, np.inf).min(axis=1))
        return distances / unit if np.isfinite(unit) else None
