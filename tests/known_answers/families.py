"""Word forms on a tree under known sound laws, with affixes and loans."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lingpy_soundchange.data import CognateSets, Concept, Language, Tree, Wordlist
from lingpy_soundchange.data.tree import Clade
from lingpy_soundchange.simulation.phonology import (
    Phonology,
    SimulatedLaw,
    Word,
    apply_laws,
    random_law,
)

_AFFIXES = 2  # per branch


@dataclass(frozen=True, eq=False)
class SimulatedFamily:
    wordlist: Wordlist  # its loans are not marked
    sets: CognateSets
    tree: Tree
    forms: Mapping[str, Mapping[str, Word]]  # by node and set
    laws: Mapping[tuple[str, SimulatedLaw], int]  # by branch: how many surviving words each changed
    loans: frozenset[str]  # form IDs


def simulate_words(
    *,
    languages: int = 12,
    concepts: int = 300,
    laws_per_branch: float = 2.5,
    replacement: float = 0.05,
    affixation: float = 0.03,
    borrowing: float = 0.02,
    seed: int = 1,
) -> SimulatedFamily:
    """The three rates are per word and branch. A loan is a relative's word, in that word's set.

    The root has three daughters, so that each of its branches has an outgroup. No law of a
    branch feeds another, so each can be stated on the parent's words. Sisters share no change and
    no branch undoes its parent's, as the data could not show on which branch that happened.
    """
    random = np.random.default_rng(seed)
    phonology = Phonology.random(random)
    tree = _random_tree(languages, random)
    lexicons: list[list[tuple[str, Word]]] = []
    laws: list[list[SimulatedLaw]] = []
    for node, parent in enumerate(tree.parent):
        if parent < 0:
            laws.append([])
            lexicons.append([(f"{c}-0", phonology.random_word(random)) for c in range(concepts)])
            continue
        inherited = lexicons[parent]
        sisters = [each for each in tree.children[parent] if each < node]
        barred = {(law.source, law.target) for each in sisters for law in laws[each]}
        barred |= {(law.target, law.source) for law in laws[parent]}
        drawn = _random_laws(inherited, random.poisson(laws_per_branch), random)
        laws.append([law for law in drawn if (law.source, law.target) not in barred])
        lexicon = [(key, apply_laws(laws[node], word)) for key, word in inherited]
        stock = [word for _, word in lexicon]
        affixes = [
            (stock[at][:2], random.random() < 0.5)
            for at in random.integers(concepts, size=_AFFIXES)
        ]
        for concept, (key, word) in enumerate(lexicon):
            if random.random() < replacement:
                first, second = random.integers(concepts, size=2)
                lexicon[concept] = f"{concept}-{node}", stock[first][:2] + stock[second][-3:]
            elif random.random() < affixation:
                affix, in_front = affixes[random.integers(_AFFIXES)]
                lexicon[concept] = key, affix + word if in_front else word + affix
        lexicons.append(lexicon)

    leaves = np.flatnonzero(tree.is_leaf).tolist()
    entries, loans, alive = [], set(), [set[str]() for _ in lexicons]
    for leaf in leaves:
        for concept in range(concepts):
            donor = leaves[random.integers(len(leaves))] if random.random() < borrowing else leaf
            entries.append(
                (
                    f"{tree.ids[leaf]}-{concept}",
                    tree.language[leaf],
                    concept,
                    *lexicons[donor][concept],
                )
            )
            if donor != leaf:
                loans.add(entries[-1][0])
            else:
                alive[leaf].add(entries[-1][3])
    for node in reversed(range(1, len(tree))):
        alive[tree.parent[node]] |= alive[node]
    applied = Counter(
        (tree.ids[node], law)
        for node in range(1, len(tree))
        for law in laws[node]
        for key, word in lexicons[tree.parent[node]]
        if key in alive[node] and law.apply(word) != word
    )

    form_ids, language, concept_of, keys, words = zip(*entries)
    wordlist = Wordlist.build(
        [Language(f"L{n}", f"L{n}") for n in range(languages)],
        [Concept(str(n), str(n)) for n in range(concepts)],
        form_ids,
        language,
        concept_of,
        [" ".join(word) for word in words],
    )
    ids, labels = np.unique(keys, return_inverse=True)
    sets = CognateSets.from_labels(wordlist, labels, ids.tolist())
    forms = {node: dict(lexicon) for node, lexicon in zip(tree.ids, lexicons)}
    return SimulatedFamily(wordlist, sets, tree, forms, applied, frozenset(loans))


def _random_tree(languages: int, random: np.random.Generator) -> Tree:
    clades = [Clade(f"L{n}", language=n) for n in range(languages)]
    while len(clades) > 3:
        pair = [clades.pop(random.integers(len(clades))) for _ in range(2)]
        clades.append(Clade(f"N{len(clades)}", pair))
    return Tree.from_clades([Clade("Proto", clades)])


def _random_laws(
    lexicon: list[tuple[str, Word]], count: int, random: np.random.Generator
) -> list[SimulatedLaw]:
    sounds = {sound for _, word in lexicon for sound in word}
    laws: list[SimulatedLaw] = []
    for _ in range(count):
        law = random_law(random, sounds)
        if all(law.source not in (other.source, other.target) for other in laws):
            laws.append(law)
    return laws
