"""The four methods behind one call."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..change import ChangeModel
from ..data import Alignments, CognateSets, Tree, Wordlist
from ..sounds import Inventory
from .costs import bottom_up_costs, sound_frequencies, weighted_costs
from .notation.examples import make_task
from .notation.filling import Disagreement, disagreements, fill_in
from .notation.network import predict
from .parsimony import Costs, sankoff
from .regular.confidence import calibrated
from .regular.expectation import expect
from .regular.laws import Law, find_laws
from .regular.learning import learn
from .regular.morphology import affix_cues
from .subtrees import Doubts, History, Subtrees, subtrees
from .unknown import filled_in, without

METHODS = ("regular", "weighted-parsimony", "parsimony", "bottom-up")
_FEWEST_GIVEN = 5  # forms of an ancestor, to learn its notation from


@dataclass(frozen=True, eq=False)
class Evidence:
    """Aligned reflexes. A set that spans families stands once for each, under the same ID."""

    sets: CognateSets
    leaf: np.ndarray  # per member: the node of its language
    alignments: Alignments
    expert: np.ndarray  # per set: the alignment is the dataset's own
    unknown: Sequence[tuple[int, int]] = ()  # as `filled_in` takes them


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
    alignments, filled = evidence.alignments, np.zeros(len(evidence.alignments.columns), bool)
    if evidence.unknown:
        alignments, filled = filled_in(alignments, evidence.unknown, evidence.leaf, tree)
    trees = subtrees(tree, alignments.offsets, evidence.leaf, to_root=True)
    if method == "regular":
        cues = affix_cues(wordlist, evidence.sets)
        cues = np.insert(cues, np.flatnonzero(filled) - np.arange(filled.sum()), 0, axis=0)
        complete = replace(evidence, alignments=alignments)
        outcome = _regular(wordlist, complete, cues, tree, trees, model, seed)
    else:
        outcome = _parsimony(method, wordlist.inventory, alignments, trees, model)
    reflexes = without(outcome.history.alignments, filled)
    return replace(outcome, history=replace(outcome.history, alignments=reflexes))


def _parsimony(
    method: str, inventory: Inventory, alignments: Alignments, trees: Subtrees, model: ChangeModel
) -> Outcome:
    frequencies = sound_frequencies(alignments, len(inventory))
    if method == "parsimony":
        costs = Costs.unit(len(inventory))
    elif method == "weighted-parsimony":
        costs = weighted_costs(model, inventory, frequencies)
    else:
        costs = bottom_up_costs(model, inventory, frequencies)
    return Outcome(sankoff(trees, alignments, costs, bottom_up=method == "bottom-up"))


def _regular(
    wordlist: Wordlist,
    evidence: Evidence,
    cues: np.ndarray,
    tree: Tree,
    trees: Subtrees,
    model: ChangeModel,
    seed: int,
) -> Outcome:
    learned = learn(
        tree, trees, evidence.alignments, cues, evidence.expert, wordlist.inventory, model, seed
    )
    history, parameters = learned.last.history, learned.parameters
    doubts = calibrated(history, learned.last.doubts, parameters.kinds)
    laws, differing = find_laws(history, parameters), []
    counts = np.bincount(trees.leaf[trees.given])
    if len(nodes := np.flatnonzero(counts >= _FEWEST_GIVEN)):
        unaided = trees._replace(weight=np.where(trees.given, 0.0, trees.weight))
        still = np.zeros(len(trees.leaf), bool)
        guesses = expect(
            unaided, history.alignments, cues, parameters, still, 0.5, final=True
        ).history
        for node in nodes.tolist():
            task = make_task(guesses, node, tree.end[node], parameters.kinds, parameters.classes)
            if (task.given >= 0).sum() >= _FEWEST_GIVEN:
                marginals = predict(task, seed)
                differing += disagreements(task, marginals, history)
                history, doubts = fill_in(history, doubts, task, marginals)
    return Outcome(history, doubts, laws, differing)
