"""The four methods behind one call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..change import ChangeModel
from ..data import Alignments, CognateSets, Tree, Wordlist
from ..sounds import Inventory
from .comparative.constraints import Constraints
from .comparative.method import Analysis, Comparison, proto_inventory
from .costs import bottom_up_costs, sound_frequencies, weighted_costs
from .parsimony import Costs, sankoff
from .stress import stressed
from .subtrees import Doubts, History, subtrees
from .unknown import filled_in, without

METHODS = ("regular", "weighted-parsimony", "parsimony", "bottom-up")


@dataclass(frozen=True, eq=False)
class Evidence:
    """Aligned reflexes. A set that spans families stands once for each, under the same ID."""

    sets: CognateSets
    leaf: np.ndarray  # per member: the node of its language
    alignments: Alignments
    unknown: Sequence[tuple[int, int]] = ()  # as `filled_in` takes them

    def completed(self, alignments: Alignments, tree: Tree) -> tuple[Alignments, np.ndarray]:
        if self.unknown:
            return filled_in(alignments, self.unknown, self.leaf, tree)
        return alignments, np.zeros(len(alignments.columns), bool)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Every set is traced up to the root of its family. Only `regular` fills all fields."""

    inventory: Inventory  # the wordlist's, and perhaps more
    history: History
    doubts: Doubts | None = None
    analysis: Analysis | None = None


def by_parsimony(
    method: str, inventory: Inventory, evidence: Evidence, tree: Tree, model: ChangeModel
) -> Outcome:
    alignments, filled = evidence.completed(evidence.alignments, tree)
    trees = subtrees(tree, alignments.offsets, evidence.leaf, to_root=True)
    frequencies = sound_frequencies(alignments, len(inventory))
    if method == "parsimony":
        costs = Costs.unit(len(inventory))
    elif method == "weighted-parsimony":
        costs = weighted_costs(model, inventory, frequencies)
    else:
        costs = bottom_up_costs(model, inventory, frequencies)
    history = sankoff(trees, alignments, costs, bottom_up=method == "bottom-up")
    return Outcome(inventory, replace(history, alignments=without(history.alignments, filled)))


def compare(
    wordlist: Wordlist,
    evidence: Evidence,
    tree: Tree,
    model: ChangeModel,
    extend: Callable[[Inventory], Inventory] = lambda inventory: inventory,
) -> Comparison:
    """`extend` may add the symbols that the linguist uses."""
    sets = evidence.sets
    inventory, alignments = stressed(
        wordlist, sets, evidence.alignments, ~tree.is_leaf[evidence.leaf]
    )
    alignments, filled = evidence.completed(alignments, tree)
    morpheme = wordlist.morpheme[sets.positions(wordlist).values][(np.cumsum(~filled) - 1).clip(0)]
    return Comparison(
        extend(proto_inventory(inventory)), tree, alignments, evidence.leaf, morpheme, filled, model
    )


def analysed(comparison: Comparison, decided: Constraints) -> Analysis:
    return Analysis(
        comparison, replace(decided, forms=[*comparison.attested_ancestors, *decided.forms])
    )


def by_comparison(comparison: Comparison, decided: Constraints) -> Outcome:
    analysis = analysed(comparison, decided)
    history, doubts = analysis.assembled
    reflexes = without(history.alignments, comparison.filled)
    return Outcome(comparison.inventory, replace(history, alignments=reflexes), doubts, analysis)
