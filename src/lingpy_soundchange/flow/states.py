"""The cognate sets of proto-languages, by the five methods of Dellert (2019: 6.7)."""

import numpy as np

from .characters import Characters, characters
from .lexicon import Lexicon
from .likelihood import fit_retention, marginals


def ancestral_states(lexicon: Lexicon, method: str = "ml-multi") -> np.ndarray:
    """Shape (nodes, sets): the node has the set. Attested languages keep their own."""
    present = attested_states(lexicon)
    tree = lexicon.tree
    if method == "majority":
        for node in reversed(np.flatnonzero(~tree.is_leaf)):
            children = list(tree.children[node])
            voters = lexicon.attested[children].sum(axis=0)[lexicon.concept_of_set]
            present[node] = 2 * present[children].sum(axis=0) > voters
        return present
    binary = method.endswith("multi")
    retention = fit_retention(lexicon, use_lengths=True) if method.startswith("ml") else None
    for block in characters(lexicon, binary=binary):
        is_set = block.cognateset >= 0
        if retention is None:
            chosen = _most_parsimonious(block, is_set | binary)
        else:
            chosen = block.best(marginals(block, retention).posterior * (is_set | binary))
        inner = np.flatnonzero(~tree.is_leaf[block.nodes])
        sets = block.cognateset[is_set]
        present[np.ix_(inner + block.nodes.start, sets)] = chosen[np.ix_(inner, is_set)]
    return present & lexicon.attested[:, lexicon.concept_of_set]


def attested_states(lexicon: Lexicon) -> np.ndarray:
    present = np.zeros((len(lexicon.tree), lexicon.set_count), bool)
    present[lexicon.node, lexicon.cognateset] = True
    return present


def _most_parsimonious(block: Characters, possible: np.ndarray) -> np.ndarray:
    """Sankoff's algorithm with unit costs. A tie goes to the parent's state, else to the first."""
    parent = block.parent.tolist()
    cost = np.where(block.allowed & possible, 0, np.inf)
    for node in range(len(parent) - 1, 0, -1):
        cheapest = block.over_character(np.minimum, cost[node])
        cost[parent[node]] += np.minimum(cost[node], cheapest + 1)
    chosen = np.zeros(cost.shape, bool)
    chosen[0] = block.best(-cost[0])
    for node in range(1, len(parent)):
        chosen[node] = block.best(1.5 * chosen[parent[node]] - cost[node])
    return chosen
