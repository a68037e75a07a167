import numpy as np
import pytest

from lingpy_soundchange.data import CognateSets, Concept, Language, Tree, Wordlist
from lingpy_soundchange.io.newick_text import parse_trees


@pytest.fixture(scope="session")
def coded():
    """Wordlist, sets and tree from Newick and a row of cells per language.

    A cell holds one letter per synonym, naming its set within the concept, or `?` for no word.
    """

    def build(newick, **rows):
        words = [
            (language, concept, f"{concept}{letter}")
            for language, row in enumerate(rows.values())
            for concept, cell in enumerate(row.split())
            for letter in cell.replace("?", "")
        ]
        language, concept, labels = zip(*words)
        concepts = [Concept(f"{n:04}") for n in range(max(concept) + 1)]
        form_ids = [f"{n:06}" for n in range(len(words))]
        wordlist = Wordlist.build(
            list(map(Language, rows)), concepts, form_ids, language, concept, [""] * len(words)
        )
        ids, index = np.unique(labels, return_inverse=True)
        roots = parse_trees(newick, "test")
        roots = roots if roots[0].label else roots[0].children
        for node in (node for root in roots for node in root.walk() if not node.children):
            node.language = list(rows).index(node.label)
        return wordlist, CognateSets.from_labels(wordlist, index, ids), Tree.from_clades(roots)

    return build
