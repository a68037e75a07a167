"""The comparative method, from aligned reflexes to forms, laws and their fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...change import ChangeModel
from ...data import Alignments, Tree
from ...laws.induction import LawFinder
from ...learning.weights import shipped
from ...sounds import Inventory
from ..subtrees import Doubts, History, Subtrees, subtrees
from .assembly import assemble
from .columns import Columns
from .constraints import Constraints, GivenForm
from .family import Family, Settlement
from .fit import Fit, measure_fit
from .sound_laws import BranchLaws, laws_of_branches
from .sounds import Phonetics, Typology, with_candidates
from .survey import Survey


def proto_inventory(inventory: Inventory) -> Inventory:
    """With the sounds that a proto-language may have besides."""
    return with_candidates(inventory, Typology.of(shipped("comparative")["typology"]).common)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The evidence, and all that follows from it whatever the linguist decides."""

    inventory: Inventory  # as `proto_inventory` gives it, or larger
    tree: Tree
    alignments: Alignments
    leaf: np.ndarray  # per member: the node of its language
    morpheme: np.ndarray  # per sound of the members
    filled: np.ndarray  # likewise: it stands in for one that the linguist has set aside
    model: ChangeModel

    @cached_property
    def finder(self) -> LawFinder:
        return LawFinder(self.inventory)

    @cached_property
    def trees(self) -> Subtrees:
        return subtrees(self.tree, self.alignments.offsets, self.leaf, to_root=True)

    @cached_property
    def families(self) -> list[Family]:
        networks, tree = shipped("comparative"), self.tree
        phonetics = Phonetics.of(self.inventory, self.model, Typology.of(networks["typology"]))
        root = np.where(
            tree.is_leaf[self.leaf] & (tree.parent[self.leaf] >= 0), tree.root_of[self.leaf], -1
        )
        return [
            Family(
                each,
                Survey(
                    Columns.of(
                        tree,
                        self.alignments,
                        self.leaf,
                        self.morpheme,
                        np.flatnonzero(root == each),
                    ),
                    phonetics,
                ),
                networks,
                self.finder.environments,
            )
            for each in np.unique(root[root >= 0]).tolist()
        ]

    @cached_property
    def attested_ancestors(self) -> list[GivenForm]:
        set_of, words = self.alignments.set_index, self.alignments.words
        members = np.flatnonzero(~self.tree.is_leaf[self.leaf]).tolist()
        return [
            GivenForm(int(set_of[m]), int(self.leaf[m]), tuple(words[m].tolist()), m)
            for m in members
        ]


@dataclass(frozen=True, eq=False)
class Analysis:
    comparison: Comparison
    constraints: Constraints  # the comparison's attested ancestors included

    @cached_property
    def settlements(self) -> list[Settlement]:
        return [Settlement(family, self.constraints) for family in self.comparison.families]

    @cached_property
    def assembled(self) -> tuple[History, Doubts]:
        comparison = self.comparison
        return assemble(
            self.settlements,
            comparison.trees,
            comparison.alignments,
            self.constraints.forms,
            len(comparison.tree),
        )

    @cached_property
    def branches(self) -> list[BranchLaws]:
        return laws_of_branches(self.assembled[0], self.comparison.finder, self.constraints)

    @cached_property
    def fit(self) -> Fit:
        return measure_fit(self.assembled[0], self.branches)

    @cached_property
    def disagreements(self) -> list[tuple[GivenForm, tuple[int, ...], float]]:
        """Each given form that the others predict otherwise, with the prediction; surest first."""
        return sorted(self._disagreements(), key=lambda each: -each[2])

    def _disagreements(self) -> Iterator[tuple[GivenForm, tuple[int, ...], float]]:
        opinions = {
            (node, index): opinion
            for settlement in self.settlements
            for node in settlement.ancestors
            for index, opinion in settlement.second_opinions(node).items()
        }
        for form in self.constraints.forms:
            word, confidence = opinions.get((form.node, form.set_index), (form.sounds, 0))
            if word != form.sounds:
                yield form, word, confidence
