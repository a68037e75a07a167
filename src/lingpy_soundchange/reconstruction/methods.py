"""The four methods behind one call."""

from dataclasses import dataclass, field

import numpy as np

from ..change import ChangeModel
from ..data import Alignments, CognateSets, Tree, Wordlist
from .costs import bottom_up_costs, sound_frequencies, weighted_costs
from .parsimony import Costs, sankoff
from .regular.laws import Law, find_laws
from .subtrees import Doubts, History, subtrees

METHODS = ("regular", "weighted-parsimony", "parsimony", "bottom-up")


@dataclass(frozen=True, eq=False)
class Evidence:
    """Aligned reflexes. A set that spans families stands once for each, under the same ID."""

    sets: CognateSets
    leaf: np.ndarray  # per member: the node of its language
    alignments: Alignments
    expert: np.ndarray  # per set: the alignment is the dataset's own


@dataclass(frozen=True)
class Disagreement:
    """A given proto-form, and what the model predicts when it has not seen that form."""

    member: int
    predicted: tuple[int, ...]
    confidence: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """Every set is traced up to the root of its family. Only `regular` fills all fields."""

    history: History
    doubts: Doubts | None = None
    laws: list[Law] | None = None
    disagreements: list[Disagreement] = field(default_factory=list)


def apply_method(
    method: str, wordlist: Wordlist, evidence: Evidence, tree: Tree, model: ChangeModel, seed: int
) -> Outcome:
    inventory, alignments = wordlist.inventory, evidence.alignments
    trees = subtrees(tree, alignments.offsets, evidence.leaf, to_root=True)
    if method == "regular":
        from .regular.learning import learn
        from .regular.morphology import affix_cues

        cues = affix_cues(wordlist, evidence.sets)
        learned = learn(tree, trees, alignments, cues, evidence.expert, inventory, model, seed)
        history = learned.last.history
        return Outcome(history, learned.last.doubts, find_laws(history, learned.parameters))
    frequencies = sound_frequencies(alignments, len(inventory))
    if method == "parsimony":
        costs = Costs.unit(len(inventory))
    elif method == "weighted-parsimony":
        costs = weighted_costs(model, inventory, frequencies)
    else:
        costs = bottom_up_costs(model, inventory, frequencies)
    return Outcome(sankoff(trees, alignments, costs, bottom_up=method == "bottom-up"))
