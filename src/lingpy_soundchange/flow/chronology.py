"""Who cannot have lent to whom: ancestors and their descendants, and the late to the early."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..data import Wordlist
from ..data.wordlist import PRESENT
from .descent import Descent
from .relations import Relations

_CONTEMPORARY, _EARLIER = 100, 200  # years
# Replacements per word since the common ancestor. An early language's own branch is overrated,
# as the words of its descendants that have not survived look like its innovations.
_CLOSE_IF_EARLIER, _CLOSE = 0.5, 0.1


@dataclass(frozen=True, eq=False)
class Chronology:
    """Both are per pair of nodes."""

    is_ancestor: np.ndarray  # the first is attested, and stands close to an ancestor of the second
    may_lend: np.ndarray

    @classmethod
    def of(cls, descent: Descent, wordlist: Wordlist, declared: Collection[int] = ()) -> Chronology:
        """The `declared` leaves stand for their parents. A language without a date is living."""
        tree = descent.lexicon.tree
        relations, years = Relations(tree), np.full(len(tree), np.nan)
        dates = (wordlist.languages[each].year for each in tree.language[tree.is_leaf])
        years[tree.is_leaf] = [PRESENT if each is None else each for each in dates]
        below = np.where(relations.is_above, years, np.nan)
        first, last = np.nanmin(below, axis=1), np.nanmax(below, axis=1)

        depths = relations.depths(-np.log(np.where(tree.parent >= 0, descent.retention, 1)))
        own = np.where(
            relations.ancestor >= 0, depths[:, None] - depths[relations.ancestor], np.inf
        )
        if last.max() - first.min() >= _EARLIER:
            # Its whole side of the common ancestor is earlier, so no line goes on beside the other.
            stands_close = last[_sides(relations)] <= years - _EARLIER
            stands_close &= own <= _CLOSE_IF_EARLIER
        else:
            # It has hardly changed, and every other language below its parent has changed much.
            is_beside = (tree.parent[:, None] == relations.ancestor) & relations.is_lateral
            least = np.where(is_beside & tree.is_leaf, own.T, np.inf).min(axis=1)[:, None]
            stands_close = is_beside & (own <= _CLOSE) & (least >= 3 * own + _CLOSE)
        for leaf in declared:
            stands_close[leaf] |= relations.is_above[tree.parent[leaf]]
        is_ancestor = (stands_close & tree.is_leaf) @ relations.leaf_shares.T >= 0.5
        is_ancestor &= relations.is_lateral & tree.is_leaf[:, None]
        too_late = years[:, None] > first + _CONTEMPORARY
        return cls(is_ancestor, relations.is_lateral & ~(is_ancestor | is_ancestor.T | too_late))


def _sides(relations: Relations) -> np.ndarray:
    """`[a, b]`: the child of their common ancestor that a is, or lies below."""
    tree = relations.tree
    sides = np.zeros(relations.ancestor.shape, np.int32)
    for node, parent in enumerate(tree.parent.tolist()):
        if parent >= 0:
            sides[node : tree.end[node], parent : tree.end[parent]] = node
    return sides
