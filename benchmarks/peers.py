"""LingPy's and LingRex's reconstructions. As a script: the consensus of the sets in a TSV file."""

import logging
import sys
from collections.abc import Sequence
from functools import partial

Row = tuple[str, str, list[str]]  # language, cognate set, segments
GOLD = "Gold"


def _wordlist(rows: Sequence[Row]) -> dict[int, list]:
    numbers: dict[str, int] = {}
    table: dict[int, list] = {0: ["doculect", "concept", "tokens", "form", "cogid"]}
    for index, (language, key, tokens) in enumerate(rows, 1):
        number = numbers.setdefault(key, len(numbers) + 1)
        table[index] = [language, key, tokens, "".join(tokens), number]
    return table


def readable(rows: Sequence[Row]) -> list[Row]:
    """LingPy refuses a word none of whose sounds it knows."""
    from lingpy.sequence.sound_classes import token2class

    return [row for row in rows if any(token2class(each, "sca") != "0" for each in row[2])]


def by_set(rows: Sequence[Row]) -> dict[str, list[Row]]:
    sets: dict[str, list[Row]] = {}
    for row in rows:
        sets.setdefault(row[1], []).append(row)
    return sets


def consensus(rows: Sequence[Row]) -> dict[str, list[str]]:
    from lingpy import Multiple
    from lingpy.align.sca import get_consensus

    logging.getLogger("lingpy").setLevel(logging.ERROR)
    forms = {}
    for key, members in by_set(readable(rows)).items():
        alignment = Multiple([tokens for _, _, tokens in members])
        alignment.prog_align()
        forms[key] = [sound for sound in get_consensus(alignment, gaps=True) if sound != "-"]
    return forms


def lingrex_svm(training: Sequence[Row], test: Sequence[Row]) -> dict[str, list[str]]:
    """A linear SVM on trimmed alignments with prosody and word edges (List, Forkel & Hill 2022)."""
    from lingrex.reconstruct import PatternReconstructor, transform_alignment
    from scipy.sparse import csr_matrix
    from sklearn.svm import SVC

    class SparseSVC(SVC):
        def fit(self, inputs, labels):
            return super().fit(csr_matrix(inputs, dtype=float), labels)

        def predict(self, inputs):
            return super().predict(csr_matrix(inputs, dtype=float))

    logging.getLogger("lingpy").setLevel(logging.ERROR)
    model = PatternReconstructor(_wordlist(readable(training)), GOLD, ref="cogid", fuzzy=False)
    coding = partial(transform_alignment, position=False, prosody=True, startend=True)
    model.fit(clf=SparseSVC(kernel="linear"), onehot=True, func=coding)
    forms = {}
    for key, members in by_set(readable(test)).items():
        first = {language: tokens for language, _, tokens in members[::-1]}
        languages = [language for language in model.languages if language in first]
        forms[key] = model.predict([first[language] for language in languages], languages)
    return forms


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:  # noqa: PTH123
        cells = [line.rstrip("\n").split("\t") for line in lines][1:]
    for key, form in consensus([(c[1], c[2], c[3].split()) for c in cells]).items():
        print("FORM", key, " ".join(form), sep="\t")
