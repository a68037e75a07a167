"""Where on the tree each shared cognate set is present, and where it was gained."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from .characters import characters
from .lexicon import CodedLexicon
from .retention import fit_retention

CHANCE = 0.006  # that a new word is taken for one particular set
_NEGLIGIBLE = 0.04
_RECENT = 0.25  # replacements per word, some 700 years


@dataclass(frozen=True, eq=False)
class Descent:
    """One entry for each set of two or more languages and each node that may have it or be
    expected to; sorted by set, then by node."""

    lexicon: CodedLexicon
    retention: np.ndarray  # per node
    totals: np.ndarray  # (4, nodes): words per concept; the shares gained, recent and ancient
    node: np.ndarray
    cognateset: np.ndarray
    present: np.ndarray
    gained: np.ndarray  # on the node's own branch; a root gains all that it has
    recent: np.ndarray  # like `gained`, but earlier gains count too, the less the older they are
    ancient: np.ndarray  # handed down from the root
    offered: np.ndarray  # what inheritance predicts without the data below the node

    @classmethod
    def of(cls, lexicon: CodedLexicon) -> Descent:
        tree = lexicon.tree
        retention = fit_retention(lexicon, use_lengths=False)
        first_words = np.diff(lexicon.cognateset, prepend=-1) > 0
        elsewhere = lexicon.node != lexicon.node[first_words][lexicon.cognateset]
        is_shared = np.bincount(lexicon.cognateset, elsewhere) > 0
        sums, parts = np.zeros((4, len(tree))), []
        for block in characters(lexicon):
            found, is_set = block.marginals(retention), block.cognateset >= 0
            sets = block.cognateset[is_set]
            known = lexicon.attested[block.nodes][:, lexicon.concept_of_set[sets]]
            posterior = found.posterior[:, is_set]
            kept = found.inherited[:, is_set] / (posterior + 1e-300)
            # A language has all of its synonyms, though the model lets it inherit just one.
            is_leaf = tree.is_leaf[block.nodes, None]
            present = np.where(is_leaf, block.allowed[:, is_set], posterior) * known
            recent, ancient = 1 - kept, np.ones_like(kept)
            recent[0], ancient[0] = (1, 0) if is_leaf[0] else (0, 1)
            fading = retention[block.nodes] ** (1 / _RECENT)
            for node, parent in enumerate(block.parent.tolist()[1:], 1):
                recent[node] += kept[node] * fading[node] * recent[parent]
                ancient[node] = kept[node] * ancient[parent]
            layers = [present, present * (1 - kept), present * recent, present * ancient]
            sums[:, block.nodes] += [layer.sum(axis=1) for layer in layers]
            layers.append(found.offered[:, is_set] * known)
            at = np.nonzero((np.maximum(present, layers[-1]) > _NEGLIGIBLE) & is_shared[sets])
            values = (layer[at].astype(np.float32) for layer in layers)
            parts.append((at[0] + block.nodes.start, sets[at[1]], *values))
        columns = [np.concatenate(each) for each in zip(*parts)]
        order = np.lexsort(columns[:2])
        totals = np.vstack(
            [sums[0] / lexicon.attested.sum(axis=1).clip(1), sums[1:] / sums[0].clip(1)]
        )
        return cls(lexicon, retention, totals, *(column[order] for column in columns))

    def matrix(self, values: np.ndarray) -> csr_array:
        """Values per entry as a matrix of sets by nodes."""
        keep = np.abs(values) > _NEGLIGIBLE / 4
        shape = self.lexicon.set_count, len(self.lexicon.tree)
        return csr_array((values[keep], (self.cognateset[keep], self.node[keep])), shape=shape)

    def look_up(self, values: np.ndarray, sets: np.ndarray, nodes: np.ndarray | int) -> np.ndarray:
        """From values per entry, those for the given sets and nodes; 0 where there is no entry."""
        wanted = sets * len(self.lexicon.tree) + nodes
        if not len(values):
            return np.zeros(len(wanted))
        at = np.searchsorted(self._keys, wanted).clip(max=len(values) - 1)
        return np.where(self._keys[at] == wanted, values[at], 0)

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.cognateset * len(self.lexicon.tree) + self.node

    @cached_property
    def kept(self) -> np.ndarray:
        """Per entry: the chance that the node has inherited the set, if it has it."""
        return 1 - self.gained / self.present.clip(1e-6)

    @cached_property
    def gains_of_set(self) -> np.ndarray:
        """All but one of a set's gains are loans, or errors."""
        return np.bincount(self.cognateset, self.gained, self.lexicon.set_count)

    @cached_property
    def borrowability(self) -> np.ndarray:
        """Per concept: its rank from 0 to 1 by how often its sets are gained again and again."""
        repeats = (self.gains_of_set - 1).clip(0) ** 1.5
        by_concept = np.bincount(self.lexicon.concept_of_set, repeats).round(6)
        return np.searchsorted(np.sort(by_concept), by_concept) / len(by_concept)
