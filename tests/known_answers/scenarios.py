"""Measures of a simulated history (Dellert 2019: 5.4), and of what is inferred about it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from lingpy_soundchange.data import Tree
from lingpy_soundchange.evaluation.contacts import NamedLink, count_contacts, lineages_of
from lingpy_soundchange.flow.causal.ancestral_sets import ancestral_states
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.links import Link
from lingpy_soundchange.simulation.scenario import Scenario


def named_links(tree: Tree, links: Iterable[Link]) -> list[NamedLink]:
    return [(tree.ids[link.source], tree.ids[link.target], link.kind) for link in links]


def count_ancestral_sets(scenario: Scenario, method: str) -> np.ndarray:
    """The right, wrong and missed sets of all proto-languages. Words lost without a trace count
    as missed too."""
    lexicon = CodedLexicon.of(scenario.wordlist, scenario.sets, scenario.tree)
    etymon = np.array([stage.etymon for stage in scenario.etymologies.stages])
    form = lexicon.form[np.unique(lexicon.cognateset, return_index=True)[1]]
    inner = np.flatnonzero(~lexicon.tree.is_leaf)
    lects = np.array([int(lexicon.tree.ids[n].rpartition("_")[2]) for n in inner], int)
    words = scenario.etymologies.words[lects]
    true = etymon[words[:, scenario.wordlist.concept[form]]] == etymon[scenario.stage[form]]
    found = ancestral_states(lexicon, method)[inner]
    right = (found & true).sum()
    return np.array([right, found.sum() - right, words.size - right])


def count_links(scenario: Scenario, tree: Tree, links: Iterable[Link]) -> Counter[str]:
    """Counts for `score_contacts`; the links are between nodes of `tree`."""
    ids = scenario.tree.ids
    gold = {(ids[each.source], ids[each.target]): each.kind for each in scenario.contacts}
    return count_contacts(named_links(tree, links), gold, lineages_of(tree))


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
