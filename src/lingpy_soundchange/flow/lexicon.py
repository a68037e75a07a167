"""Which languages have which cognate sets, in an order that does not depend on the input's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import CognateSets, Ragged, Tree, Wordlist
from ..data.ragged import offsets_of, spans
from ..errors import SoundChangeError

FEWEST_LANGUAGES = 3
MAX_LANGUAGES = 2_000


@dataclass(frozen=True, eq=False)
class CodedLexicon:
    """Words sorted by set, and sets by concept. A set that spans concepts counts once for each."""

    tree: Tree
    node: np.ndarray  # per word: its language's node
    cognateset: np.ndarray  # per word
    form: np.ndarray  # per word: its index in the wordlist
    concept_of_set: np.ndarray  # numbered from 0 without gaps

    @classmethod
    def of(cls, wordlist: Wordlist, sets: CognateSets, tree: Tree) -> CodedLexicon:
        """Forms in no set count as missing. Languages outside the tree are left out."""
        tree = sorted_tree(tree)
        node = tree.node_of_language(len(wordlist.languages))[wordlist.language[sets.form]]
        form, set_index, node = sets.form[node >= 0], sets.set_index[node >= 0], node[node >= 0]
        check_language_count(len(np.unique(node)))
        concept = _ranks([each.id for each in wordlist.concepts])[wordlist.concept[form]]
        keys, set_index = np.unique(concept * len(sets) + set_index, return_inverse=True)
        # Within a concept, the first form by language and ID gives a set its place.
        order = np.lexsort((_ranks(wordlist.form_ids)[form], node, concept))
        first = np.unique(set_index[order], return_index=True)[1]
        set_index = np.argsort(np.argsort(first))[set_index]
        order = order[np.argsort(set_index[order], kind="stable")]
        concept_of_set = np.unique(keys // len(sets), return_inverse=True)[1]
        return cls(tree, node[order], set_index[order], form[order], concept_of_set)

    @property
    def set_count(self) -> int:
        return len(self.concept_of_set)

    @property
    def concept_count(self) -> int:
        return int(self.concept_of_set[-1]) + 1

    @cached_property
    def concept(self) -> np.ndarray:
        """Per word."""
        return self.concept_of_set[self.cognateset]

    @cached_property
    def attested(self) -> np.ndarray:
        """Shape (nodes, concepts): the node, or a language below it, has a word."""
        attested = np.zeros((len(self.tree), self.concept_count), bool)
        attested[self.node, self.concept] = True
        for node in reversed(np.flatnonzero(self.tree.parent >= 0)):
            attested[self.tree.parent[node]] |= attested[node]
        return attested

    @cached_property
    def shared_concepts(self) -> np.ndarray:
        """Shape (nodes, nodes)."""
        attested = self.attested.astype(np.float32)
        return attested @ attested.T

    def resampled(self, rng: np.random.Generator) -> CodedLexicon:
        """As many concepts, drawn with replacement."""
        count = self.concept_count
        drawn = np.sort(rng.integers(count, size=count))
        starts = np.searchsorted(self.concept_of_set, np.arange(count + 1))
        sizes = np.diff(starts)[drawn]
        by_set = Ragged(np.arange(len(self.node)), offsets_of(np.bincount(self.cognateset)))
        words = by_set.take(spans(starts[drawn], sizes))
        concept_of_set = np.repeat(np.arange(count), sizes)
        node, form = self.node[words.values], self.form[words.values]
        return CodedLexicon(self.tree, node, words.row_of_value, form, concept_of_set)


def _ranks(names: object) -> np.ndarray:
    return np.unique(np.array(names), return_inverse=True)[1]


def check_language_count(count: int) -> None:
    if count < FEWEST_LANGUAGES:
        raise SoundChangeError(
            f"Lexical flow needs at least three languages with cognate sets, and the dataset has "
            f"{count}. It takes a third language to tell borrowing from inheritance."
        )
    if count > MAX_LANGUAGES:
        raise SoundChangeError(
            f"Lexical flow takes at most {MAX_LANGUAGES:,} languages, and the dataset has "
            f"{count:,}. Run it on one region at a time."
        )


def sorted_tree(tree: Tree) -> Tree:
    """The same tree, with siblings in the order of their IDs."""
    clades = tree.clades()
    for clade in clades:
        clade.children.sort(key=lambda child: child.label)
    return Tree.from_clades(clades[-1].children)
