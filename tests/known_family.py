"""A made-up family whose inventory, laws, one irregular word and one loan are known."""

from pathlib import Path

import numpy as np
from helpers import write, write_cldf

import lingpy_soundchange as sc

TREE = "((A,B)West,(C,D)East)Root;"
NAMES = {"A": "Lea Tonga", "B": "Rarotongan", "C": "Gamma", "D": "Delta"}
CHANGES = {"A": [], "B": [("k", "ʔ")], "C": [("p", "f"), ("t i", "s i")], "D": [("p", "f")]}
IRREGULAR, LOAN, GAP = "B-w0", "D-w1", "w2"  # B keeps a k; D has borrowed; C has no word


def _roots():
    random, roots = np.random.default_rng(1), ["k a t i p u", "p a m a", "t i p a"]
    while len(roots) < 60:
        pairs = zip(random.choice(list("ptkmnl"), 3), random.choice(list("aiu"), 3))
        roots.append(" ".join(map(" ".join, pairs)))
    return roots


ROOTS = _roots()


def written(folder, names=NAMES, spelling=None):
    """Set 100 + N has the root N, for the meaning wN.

    `spelling` replaces that of A's first word.
    """
    forms, cognates = [], []
    for number, root in enumerate(ROOTS):
        for language, changes in CHANGES.items():
            word, key = root, f"{language}-w{number}"
            for old, new in changes * (key not in (IRREGULAR, LOAN)):
                word = word.replace(old, new)
            if key != f"C-{GAP}":
                form = (key == "A-w0" and spelling) or word.replace(" ", "")
                about = {"Language_ID": language, "Parameter_ID": f"w{number}", "Source": "doe[7]"}
                forms.append({"ID": key, "Form": form, "Segments": word, "Loan": "false"} | about)
                forms[-1]["Loan"] = str(key == LOAN).lower()
                cognates.append({"Form_ID": key, "Cognateset_ID": str(100 + number)})
    languages = [{"ID": key, "Name": name} for key, name in names.items()]
    languages[0]["Glottocode"] = "tong1325"
    dataset = write_cldf(Path(folder) / "cldf", forms, cognates, languages)
    book = "@book{doe,\n author = {Doe, Jane},\n year = {1999},\n title = {A made-up book}\n}\n"
    write(dataset / "sources.bib", book)
    return dataset, write(Path(folder) / "tree.nwk", TREE)


def reconstructed(folder, **options):
    dataset, tree = written(folder, **options)
    return sc.reconstruct(dataset, tree=tree).write(Path(folder) / "result").parent
