"""The cognate sets of proto-languages, by the five methods of Dellert (2019: 6.7)."""

from functools import cache

import numpy as np

from ...trees.sankoff import pass_down, pass_up
from ..characters import Characters, characters
from ..lexicon import CodedLexicon
from ..retention import fit_retention


def ancestral_states(lexicon: CodedLexicon, method: str = "ml-multi") -> np.ndarray:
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
            chosen = _likeliest(block, block.marginals(retention).posterior * (is_set | binary))
        inner = np.flatnonzero(~tree.is_leaf[block.nodes])
        sets = block.cognateset[is_set]
        present[inner[:, None] + block.nodes.start, sets] = chosen[inner][:, is_set]
    return present & lexicon.attested[:, lexicon.concept_of_set]


def attested_states(lexicon: CodedLexicon) -> np.ndarray:
    present = np.zeros((len(lexicon.tree), lexicon.set_count), bool)
    present[lexicon.node, lexicon.cognateset] = True
    return present


def _likeliest(block: Characters, chances: np.ndarray) -> np.ndarray:
    """Marks the first state with the highest chance in each character."""
    starts, states = block.starts, np.arange(chances.shape[1], dtype=np.int32)
    character = np.searchsorted(starts, states, "right") - 1
    tied = chances >= np.maximum.reduceat(chances, starts, 1)[:, character] - 1e-9
    first = np.minimum.reduceat(np.where(tied, states, len(states)), starts, 1)
    return first[:, character] == states


def _most_parsimonious(block: Characters, possible: np.ndarray) -> np.ndarray:
    costs, unit = np.where(block.allowed & possible, 0, np.inf), cache(lambda n: 1 - np.eye(n))
    chosen, nodes = np.zeros(costs.shape, bool), np.arange(len(costs))
    for start, below in zip(block.starts, np.split(costs, block.starts[1:], axis=1)):
        character = block.parent, below.copy(), unit(below.shape[1]), nodes < 0
        pass_up(*character)
        chosen[nodes, start + pass_down(*character, np.zeros(below.shape[1]))] = True
    return chosen
