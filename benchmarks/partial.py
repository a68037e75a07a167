"""Partial cognates beside LingPy's, and the words of one language placed among experts' sets."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from lingpy_soundchange.cognates import partial
from lingpy_soundchange.cognates.comparisons import Comparisons
from lingpy_soundchange.cognates.detection import THRESHOLDS, detect
from lingpy_soundchange.cognates.extension import Extension
from lingpy_soundchange.cognates.morphemes import cut
from lingpy_soundchange.cognates.scorer import probabilities
from lingpy_soundchange.evaluation.bcubed import b_cubed
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.network import Networks
from lingpy_soundchange.learning.weights import shipped
from training.cognates import expert_labels, fit_scorer, read_corpora
from training.partial import fit_partial

from .cognate_datasets import UNTUNED
from .harness import python, soundchange, table

NAMES, FAMILIES = (
    ("deepadungpalaung", "hillburmish", "liusinitic"),
    {"Austroasiatic", "Sino-Tibetan"},
)
HIDDEN = 3  # languages of each dataset, one at a time
LINGPY = """
import sys
from lingpy.compare.partial import Partial
words = Partial(sys.argv[1])
words.get_partial_scorer(runs=1000)
words.partial_cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="found")
"""


def score(path: Path, networks: Networks, marked: bool) -> float:
    source = open_source(path)
    wordlist, gold = source.wordlist, source.cognates
    morphemes = cut(replace(wordlist, morpheme=wordlist.morpheme * marked), networks["boundaries"])
    compared = Comparisons.of(morphemes.wordlist)
    distances = partial.revised(
        morphemes, compared, 1 - probabilities(networks, morphemes.wordlist, compared, 1), networks
    )
    labels = partial.cluster_morphemes(
        morphemes, compared, distances, "upgma", partial.THRESHOLD, 1
    )
    found = labels[
        (np.cumsum(morphemes.opens) - 1)[wordlist.sounds.offsets[gold.form] + gold.start]
    ]
    return b_cubed(
        found.tolist(), list(zip(wordlist.concept[gold.form].tolist(), gold.set_index.tolist()))
    )[2]


def morphemes(data: Path, networks: Networks) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as output:
        for name in NAMES:
            path = data / "partial" / f"{name}.tsv"
            theirs, ours = (
                python(LINGPY, path),
                soundchange("cognates", path, "--partial", "--output", output),
            )
            scores = (score(path, networks, marked) for marked in (True, False))
            rows.append(
                [
                    f"`{name}`",
                    *scores,
                    f"{theirs.cpu / ours.cpu:.1f}x",
                ]
            )
    return table(["Dataset", "Ours", "Ours, boundaries removed", "Faster, CPU"], rows)


def errors(data: Path, name: str) -> list[float]:
    """Of detection and of extension: 1 - F over the words of the hidden languages."""
    source = open_source(data / "lexibank" / name, use_config=False)
    wordlist, gold = source.wordlist, expert_labels(source)
    detected, scratch = detect(wordlist), np.full(len(wordlist), -1)
    scratch[detected.form] = detected.set_index
    extension, found = Extension(wordlist, gold, shipped("cognates"), 1), []
    judged = (gold >= 0) & (scratch >= 0)
    for language in np.random.default_rng(1).permutation(np.unique(wordlist.language[judged]))[
        :HIDDEN
    ]:
        hidden = judged & (wordlist.language == language)
        extension.labels = np.where(hidden, -1, gold)
        found.append(
            [
                _error(wordlist.concept, each, gold, judged, hidden)
                for each in (scratch, extension.extended(THRESHOLDS["learned"], hidden))
            ]
        )
    return np.mean(found, axis=0).tolist()


def _error(
    concept: np.ndarray, found: np.ndarray, gold: np.ndarray, judged: np.ndarray, scored: np.ndarray
) -> float:
    company = (concept[scored, None] == concept) & judged
    ours, theirs = (company & (each[scored, None] == each) for each in (found, gold))
    precision, recall = (
        ((ours & theirs).sum(axis=1) / each.sum(axis=1)).mean() for each in (ours, theirs)
    )
    return 1 - 2 * precision * recall / (precision + recall)


def extension(data: Path) -> str:
    rows = [[f"`{name}`", *errors(data, name)] for name in UNTUNED]
    rows.append(["Mean", *np.mean([row[1:] for row in rows], axis=0)])
    return table(
        ["Dataset", "From scratch", "`--extend`", "Ratio"],
        [[*row, row[2] / row[1]] for row in rows],
    )


def run(data: Path) -> str:
    scorer = fit_scorer(read_corpora(data, FAMILIES))
    return f"""## Partial cognates, and extending judgements

B-Cubed F over morphemes, within concepts. By this score LingPy's `Partial` has 0.942, 0.784 and 0.873;
it is timed with 1,000 runs and Infomap. Our weights are trained anew without Austroasiatic and Sino-Tibetan; the threshold, and the
rule for languages of monosyllables, were chosen with these scores in view.

{morphemes(data, {**scorer, **fit_partial(data, scorer, FAMILIES)})}

B-Cubed error on the words of a language whose judgements are hidden, as a mean of {HIDDEN} languages. Both
columns use the shipped scorer, which was trained on these datasets.

{extension(data)}"""
