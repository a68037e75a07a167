"""LingPy's and LingRex's reconstructions.

As a script: the consensus of the sets in a TSV file, or with `predict` its gaps.
"""

import logging
import sys
from collections.abc import Sequence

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


def lingrex_predictions(rows: Sequence[Row]) -> int:
    """All gaps, by correspondence patterns (List 2019). Returns the number of words."""
    from lingpy import Alignments
    from lingrex.copar import CoPaR
    from lingrex.util import add_structure

    logging.getLogger("lingpy").setLevel(logging.ERROR)
    aligned = Alignments(_wordlist(readable(rows)), ref="cogid", transcription="form")
    aligned.align()
    add_structure(aligned, model="cv", structure="structure")
    patterns = CoPaR(aligned, ref="cogid", structure="structure", minrefs=2, transcription="form")
    patterns.get_sites()
    patterns.cluster_sites()
    patterns.sites_to_pattern()
    return sum(map(len, patterns.predict_words(minrefs=2)[0].values()))


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:  # noqa: PTH123
        cells = [line.rstrip("\n").split("\t") for line in lines][1:]
    words = [(c[1], c[2], c[3].split()) for c in cells]
    if sys.argv[2:] == ["predict"]:
        print(lingrex_predictions(words))
    else:
        for key, form in consensus(words).items():
            print("FORM", key, " ".join(form), sep="\t")
