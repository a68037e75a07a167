"""Made-up families with known roots and laws."""

import numpy as np
from helpers import forms_of, write, write_cldf

import lingpy_soundchange as sc
from lingpy_soundchange.simulation.phonology import Phonology, apply_laws

PHONOLOGY = Phonology(tuple("ktmnpʔsl"), tuple("aiueo"), onset_rate=0.9, coda_rate=0)
ROOTS = [PHONOLOGY.random_word(np.random.default_rng(seed)) for seed in range(150)]


def written(folder, laws, tree, roots=ROOTS, edit=lambda forms: forms):
    """The dataset and its tree. Set `wN` has the root N, and `A-wN` is its reflex in A."""
    words = {
        f"w{n}": [" ".join(apply_laws(each, root)) for each in laws.values()]
        for n, root in enumerate(roots)
    }
    return write_cldf(folder, edit(forms_of(words, laws))), write(folder / "tree", tree)


def family(folder, laws, tree, roots=ROOTS, edit=lambda forms: forms, **options):
    dataset, tree_file = written(folder, laws, tree, roots, edit)
    return sc.reconstruct(dataset, tree=tree_file, **options)


def share_right(result, roots=ROOTS, node=None):
    forms = result.at(node)
    return np.mean([forms[f"w{n}"].segments == root for n, root in enumerate(roots)])
