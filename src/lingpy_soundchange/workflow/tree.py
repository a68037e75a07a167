"""Infer a rooted tree with support for each family."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from ..data import Tree
from ..errors import SoundChangeError
from ..io.newick_text import to_newick
from ..io.reading import ReadingOptions
from ..io.source import open_source
from ..io.tables import Table
from ..io.trees import INFER
from .inputs import Judgements, PathArgument, cognates_of, note_forms_in_no_set
from .placement import PlacedTree, tree_of
from .result import Result

_WELL_SUPPORTED = 0.7
_FAMILIES_SHOWN, _NAMES_SHOWN = 5, 4


@dataclass(frozen=True, eq=False)
class InferredTree(Result):
    command = "tree"

    judgements: Judgements
    placed: PlacedTree

    @property
    def tree(self) -> Tree:
        return self.placed.tree

    @property
    def newick(self) -> str:
        """One line for each family."""
        return "\n".join(to_newick(self.tree, root) for root in self.tree.roots)

    def tables(self) -> list[Table]:
        return [*self.judgements.tables(), *self.placed.tables()]

    def describe(self) -> list[str]:
        tree = self.tree
        families = f" in {len(tree.roots):,} families" if len(tree.roots) > 1 else ""
        lines = [f"{self.source.name}: a tree of {tree.is_leaf.sum():,} languages{families}."]
        support = tree.support[(tree.parent >= 0) & ~np.isnan(tree.support)]
        if len(support):
            lines.append(
                f"Subgroups with support of {_WELL_SUPPORTED} or more: "
                f"{(support >= _WELL_SUPPORTED).sum():,} of {len(support):,}."
            )
        for root in tree.roots[~np.isnan(tree.support[tree.roots])][:_FAMILIES_SHOWN]:
            # The two sides come first, and then any languages without judgements.
            first = min(tree.children[root][:2], key=lambda node: tree.end[node] - node)
            lines += [
                "",
                f"{tree.names[root]}, rooted with support {tree.support[root]:.2f}",
                f"  First branch: {self._languages_below(first)}",
            ]
            rivals = np.nan_to_num(tree.rival_root[root : tree.end[root]])
            if rivals.max() >= 0.005:
                below = self._languages_below(root + int(rivals.argmax()))
                lines.append(f"  Next likeliest ({rivals.max():.2f}): {below}")
        return lines

    def _languages_below(self, node: int) -> str:
        tree = self.tree
        names = sorted(tree.names[n] for n in range(node, tree.end[node]) if not tree.children[n])
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
        return ", ".join(names[:_NAMES_SHOWN]) + more


def infer_tree(
    dataset: Any,
    *,
    glottolog: PathArgument = None,
    seed: int = 1,
    **reading: Unpack[ReadingOptions],
) -> InferredTree:
    """The tree that the words suggest. Glottolog only lends its names to the nodes."""
    source = open_source(dataset, **reading)
    judgements = cognates_of(source, seed, "tree")
    placed = tree_of(source, judgements.sets, INFER, glottolog, command="tree", seed=seed)
    if placed.tree.is_leaf.all():
        raise SoundChangeError(f"{source.name} has no two related languages, so there is no tree.")
    note_forms_in_no_set(source, judgements.sets)
    return InferredTree(source, {"seed": seed}, judgements, placed)
