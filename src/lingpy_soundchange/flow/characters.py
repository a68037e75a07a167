"""Cognate sets as the characters of a phylogenetic model, a family and a few concepts at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..trees.sum_product import Marginals, marginals
from .lexicon import CodedLexicon

_BLOCK_CELLS = 2_000_000
_NEW_STATE_SHARE = 0.01  # of replacements that bring in one particular attested set


@dataclass(frozen=True, eq=False)
class Characters:
    """The states of all characters lie side by side. Each character's first stands for no set."""

    nodes: slice  # of the tree
    parent: np.ndarray  # per node, counted from the family's root
    starts: np.ndarray  # per character: its first state
    cognateset: np.ndarray  # per state; -1 for none
    allowed: np.ndarray  # (nodes, states): the data do not rule the state out
    prior: np.ndarray  # per state

    def marginals(self, retention: np.ndarray) -> Marginals:
        """`retention` is, per node of the whole tree, the chance that its branch keeps a word."""
        return marginals(self.parent, self.starts, self.allowed, self.prior, retention[self.nodes])


def characters(lexicon: CodedLexicon, *, binary: bool = False) -> Iterator[Characters]:
    """One character per concept with a state for each set; if `binary`, one per set."""
    tree = lexicon.tree
    family = tree.root_of[lexicon.node]
    for root in tree.roots.tolist():
        nodes = slice(root, int(tree.end[root]))
        words = np.flatnonzero(family == root)
        if not len(words):
            continue
        sets, set_of_word = np.unique(lexicon.cognateset[words], return_inverse=True)
        concept = lexicon.concept_of_set[sets]
        recorded = lexicon.attested[nodes] & tree.is_leaf[nodes, None]
        frequency = len(words) / recorded.sum(axis=0)[concept].sum()
        block = np.searchsorted(concept, concept) // max(_BLOCK_CELLS // len(recorded), 1)
        bounds = [*np.unique(block, return_index=True)[1].tolist(), len(sets)]
        for first, last in pairwise(bounds):
            owner = np.arange(first, last) if binary else concept[first:last]
            _, begins, owner = np.unique(owner, return_index=True, return_inverse=True)
            starts = begins + np.arange(len(begins))
            state = np.arange(last - first) + owner + 1
            cognateset = np.full(len(state) + len(starts), -1)
            cognateset[state] = sets[first:last]
            sizes = np.diff(starts, append=len(cognateset))
            seen = recorded[:, concept[first + begins]]
            allowed = np.repeat(~seen, sizes, axis=1)
            inside = slice(*np.searchsorted(set_of_word, (first, last)))
            allowed[lexicon.node[words[inside]] - root, state[set_of_word[inside] - first]] = True
            if binary:
                allowed[:, starts] = ~(seen & allowed[:, state])
            share = np.minimum(frequency if binary else _NEW_STATE_SHARE, 0.5 / (sizes - 1))
            prior = np.repeat(share, sizes)
            prior[starts] = 1 - share * (sizes - 1)
            yield Characters(nodes, tree.parent[nodes] - root, starts, cognateset, allowed, prior)
