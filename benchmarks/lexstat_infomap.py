"""The peer in cognate detection, as a process of its own: DATASET in, a TSV file of sets out."""

import random
import sys
from pathlib import Path

import lingpy
import pycldf


def main(dataset: str, output: str) -> None:
    random.seed(1)
    terms = ("id", "languageReference", "parameterReference", "segments")
    forms = next(pycldf.iter_datasets(Path(dataset))).iter_rows("FormTable", *terms)
    rows = [[form[term] for term in terms] for form in forms if form["segments"]]
    lexstat = lingpy.LexStat(dict(enumerate([["form_id", "doculect", "concept", "tokens"], *rows])))
    lexstat.get_scorer(runs=1000)
    lexstat.cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="found")
    lines = (f"{lexstat[key, 'form_id']}\t{lexstat[key, 'found']}\n" for key in lexstat)
    Path(output).write_text("Form_ID\tCognateset_ID\n" + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
