"""The rooted tree of one family."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from ..data.tree import Clade
from ..learning.network import Network
from .assembly import languages_below
from .consensus import Unrooted, leaves_below
from .rooting import Innovations, root_chances, root_features, rooted

_REMOTE = 3  # the distance to an outgroup, in depths of the group
_OUTGROUP_ODDS = 7  # for a root where a remote outgroup joined
_FEWEST_LANGUAGES = 4

Findings = Callable[[Sequence[int]], tuple[Unrooted, Innovations | None]]  # about some languages


def inferred(
    leaves: Sequence[Clade], findings: Findings, scorer: Network, hint: Collection[int] = ()
) -> Clade:
    """A group with a remote outgroup gets a shape and a root of its own. The few words that such
    an outgroup shares are often loans, and draw it to its neighbours.

    `hint` has the languages on one side of the place where the outgroup joined.
    """
    languages = [leaf.language for leaf in leaves]
    tree, losses = findings(languages)
    sides = leaves_below(tree.edges, np.arange(len(leaves))) == np.isin(languages, list(hint))
    hinted = sides.all(axis=1) | ~sides.any(axis=1)
    chances = root_chances(root_features(tree, losses), scorer)
    chances[hinted] *= _OUTGROUP_ODDS
    root = rooted(tree, leaves, chances / chances.sum())
    depths = [_depth(side) for side in root.children]
    across = sum(depths) + sum(side.length for side in root.children)
    for side, depth in zip(root.children, depths):
        inside = set(side.walk())
        own = [leaf for leaf in leaves if leaf in inside]
        if len(own) >= _FEWEST_LANGUAGES and across > _REMOTE * depth:
            rivals = sum(node.rival_root for node in side.walk()[1:])
            _graft(side, inferred(own, findings, scorer, languages_below(side.children[0])), rivals)
    return root


def _depth(clade: Clade) -> float:
    """The mean over its leaves."""
    depth = {clade: 0.0}
    for node in clade.walk():
        depth |= {child: depth[node] + child.length for child in node.children}
    return float(np.mean([each for node, each in depth.items() if not node.children]))


def _graft(side: Clade, own: Clade, rivals: float) -> None:
    """`rivals` is the chance that the family's root lies within this side."""
    side.children = own.children
    for child in side.children:
        child.rival_root, child.support = own.support / 2, round(child.support * own.support, 2)
    for node in side.walk()[1:]:
        node.rival_root = round(node.rival_root * rivals, 3)
