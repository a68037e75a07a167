"""Measures of a simulated history (Dellert 2019: 5.4)."""

import numpy as np

from ..data import Tree
from ..simulation.scenario import Scenario


def weighted_imbalance(tree: Tree) -> float:
    """By the formula that the book prints, over binary nodes with three or more leaves.

    It rounds half a node's leaves down, so a node of odd size never counts as balanced.
    """
    leaves = np.concatenate([[0], np.cumsum(tree.is_leaf)])
    size = (leaves[tree.end] - leaves[:-1]).tolist()
    scores, weights = [], []
    for node, children in enumerate(tree.children):
        if len(children) == 2 and size[node] >= 3:
            total, balanced = size[node], size[node] // 2
            score = (max(size[child] for child in children) - balanced) / (total - 1 - balanced)
            scores.append(score)
            weights.append(1 if total % 2 else (total - 1) / total * (1 if score else 2))
    return float(np.average(scores, weights=weights)) if scores else float("nan")


def describe_scenario(scenario: Scenario) -> dict[str, float]:
    stages, words = scenario.etymologies.stages, scenario.stage.tolist()
    years = max(lect.end for lect in scenario.geography.lects)
    return {
        "languages": len(scenario.wordlist.languages),
        "extinct languages": len(scenario.geography.lects) - len(scenario.geography.living),
        "set size": float(scenario.sets.sizes.mean()),
        "share of loans": float(np.mean([bool(scenario.etymologies.loans(w)) for w in words])),
        "word age": float(np.mean([years - stages[stages[w].etymon].time for w in words])),
        "tree imbalance": weighted_imbalance(scenario.tree),
        "detectable contacts": sum(contact.kind != "minor" for contact in scenario.contacts),
    }
