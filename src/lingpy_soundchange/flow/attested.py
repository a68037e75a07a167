"""Languages that stand on inner nodes. The learned method sees each as a leaf below its node."""

from dataclasses import replace

import numpy as np

from ..data import Tree
from ..data.tree import Clade
from .links import Link

_BELOW = "\t"  # ends the ID of such a leaf; no ID of a node has it


def with_ancestors_as_leaves(tree: Tree) -> Tree:
    clades = tree.clades()
    for clade in clades:
        if clade.language >= 0 and clade.children:
            clade.children.insert(0, Clade(clade.label + _BELOW, [], clade.language, 0, clade.name))
            clade.language = -1
    return Tree.from_clades(clades[-1].children)


def ancestor_leaves(tree: Tree) -> list[int]:
    return [node for node, label in enumerate(tree.ids) if label.endswith(_BELOW)]


def places_in(tree: Tree, with_leaves: Tree) -> np.ndarray:
    """Per node of the second tree: its node in the first."""
    node = {label: at for at, label in enumerate(tree.ids)}
    return np.array([node[label.removesuffix(_BELOW)] for label in with_leaves.ids])


def moved(link: Link, places: np.ndarray) -> Link:
    return replace(link, source=int(places[link.source]), target=int(places[link.target]))
