"""Predicted reflexes, on the development data of the SIGTYP 2022 task, and their cost."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from lingpy import nw_align

import lingpy_soundchange as sc

from .derive import read_rows
from .harness import measure, python, soundchange, table
from .reconstruction import reflexes, write_rows

SHARES = ("0.10", "0.50")
RUNS = 5


def error(folder: Path, share: str, language: str, scratch: Path) -> float:
    """The test sets of other languages would give the answers away, and are left out."""
    training, test, solutions = (
        read_rows(folder / f"{part}-{share}.tsv") for part in ("training", "test", "solutions")
    )
    rows = training + [row for row in test if row[language] == "?"]
    words = [
        (name, f"set{row['COGID']}", word.split())
        for row in rows
        for name, word in row.items()
        if name != "COGID" and word not in ("", "?", None)
    ]
    found = sc.predict(write_rows(scratch / "words.tsv", words), languages=language).predictions
    predicted, distances = {each.cognateset: list(each.segments) for each in found}, []
    for row in (row for row in solutions if row[language]):
        true, ours, _ = nw_align(row[language].split(), predicted.get(f"set{row['COGID']}", ["Ø"]))
        distances.append(np.mean([a != b for a, b in zip(true, ours)]))
    return float(np.mean(distances))


def costs(data: Path, scratch: Path) -> str:
    folder = data / "reconstruction" / "walworthpolynesian"
    rows = reflexes(folder)
    languages = Counter(key for _, key in {row[:2] for row in rows})
    # LingRex predicts nothing from a single language.
    words = write_rows(scratch / "words.tsv", [row for row in rows if languages[row[1]] > 1])
    decisions = scratch / "decisions.tsv"
    answers = [
        f"form\t\t{row['Cognateset_ID']}\t{row['Segments']}"
        for row in read_rows(folder / "gold-Proto.tsv")[:20]
    ]
    decisions.write_text("\n".join(["Kind\tNode_ID\tSubject\tValue", *answers]), encoding="utf-8")
    tree, script = (
        folder / "tree.nwk",
        "import sys, lingpy_soundchange as sc; sc.predict(sys.argv[1], tree=sys.argv[2])",
    )
    times = []
    for number in range(RUNS):
        options = words, "--tree", tree, "--output"
        runs = (
            soundchange("reconstruct", *options, scratch / f"plain{number}"),
            soundchange(
                "reconstruct", *options, scratch / f"decided{number}", "--decisions", decisions
            ),
            soundchange("predict", *options, scratch / f"predicted{number}"),
            python(script, words, tree),
        )
        times.append([each.cpu for each in runs])
    plain, decided, ours, in_python = np.median(times, axis=0)
    theirs = measure(sys.executable, "-m", "benchmarks.peers", words, "predict").cpu
    return f"""On Polynesian, in CPU time of whole processes (ours as medians of {RUNS}), a run with 20 decisions takes {decided / plain:.2f} times a plain
one, and predicting all gaps {ours / plain:.2f} times. A script that predicts them with LingRex takes {theirs / in_python:.1f} times
as long as one with `sc.predict`, and {theirs / ours:.1f} times as long as our command."""


def run(data: Path) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        timing = costs(data, Path(scratch))
        for folder in sorted(path for path in (data / "reflexes").iterdir() if path.is_dir()):
            languages = list(read_rows(folder / "test-0.10.tsv")[0])[1:]
            errors = [
                np.mean([error(folder, share, each, Path(scratch)) for each in languages])
                for share in SHARES
            ]
            rows.append([f"`{folder.name}`", *errors])
    means = np.mean([row[1:] for row in rows], axis=0)
    return f"""## Predicted words

NED by the share of words withheld, as a mean over languages. The scorer of `predict` has seen none
of these words; the aligner has seen BDPA's words of Bai, Japanese and Indo-European languages. The task's best system has 0.226 and 0.299 (List et al. 2022).

{table(["", *SHARES], [*rows, ["Mean", *means]])}

{timing}"""
