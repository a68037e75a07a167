"""Partial cognates beside LingPy's, and the words of one language placed among experts' sets."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lingpy_soundchange.cognates.detection import THRESHOLDS, cluster
from lingpy_soundchange.cognates.extension import Extension
from lingpy_soundchange.cognates.morphemes import Morphemes, cut
from lingpy_soundchange.cognates.partial import morpheme_sets
from lingpy_soundchange.evaluation.bcubed import b_cubed
from lingpy_soundchange.io.source import Source, open_source
from lingpy_soundchange.learning.network import Networks
from training.cognates import expert_labels, fit_scorer, read_corpora
from training.families import families
from training.partial import fit_boundaries

from .cognate_datasets import UNTUNED
from .harness import measure, program, python, soundchange, table

NAMES = {
    "deepadungpalaung": "Austroasiatic",
    "hillburmish": "Sino-Tibetan",
    "liusinitic": "Sino-Tibetan",
}
FAMILIES = set(NAMES.values())
UNMARKED = ("savelyevturkic", "syrjaenenuralic", "felekesemitic", "ratcliffearabic")
FOLDS = 2
HIDDEN = 3  # languages of each dataset, one at a time
LINGPY = """
import sys
from lingpy.compare.partial import Partial
words = Partial(sys.argv[1])
words.get_partial_scorer(runs=1000)
words.partial_cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="found")
"""
OURS = """
import sys
import lingpy_soundchange as sc
sc.detect_cognates(sys.argv[1], partial=True).write(sys.argv[2])
"""


def score(path: Path, networks: Networks, marked: bool) -> float:
    source = open_source(path)
    wordlist, gold = source.wordlist, source.cognates
    morphemes = cut(replace(wordlist, morpheme=wordlist.morpheme * marked), networks)
    labels = morpheme_sets(morphemes, networks, 1)
    found = labels[
        (np.cumsum(morphemes.opens) - 1)[wordlist.sounds.offsets[gold.form] + gold.start]
    ]
    return b_cubed(
        found.tolist(), list(zip(wordlist.concept[gold.form].tolist(), gold.set_index.tolist()))
    )[2]


def morphemes(data: Path) -> str:
    scorer, rows = fit_scorer(read_corpora(data, FAMILIES)), []
    cutters = {family: fit_boundaries(data, {family}) for family in FAMILIES}
    with tempfile.TemporaryDirectory() as output:
        python(OURS, data / "partial" / f"{min(NAMES)}.tsv", output)  # compiles the kernels
        for name, family in NAMES.items():
            path = data / "partial" / f"{name}.tsv"
            theirs, script = python(LINGPY, path), python(OURS, path, output)
            command = soundchange("cognates", path, "--partial", "--output", output)
            scores = (score(path, scorer | cutters[family], marked) for marked in (True, False))
            ratios = (f"{theirs.cpu / ours.cpu:.1f}x" for ours in (script, command))
            rows.append([f"`{name}`", *scores, f"{theirs.cpu:.1f}", *ratios])
    header = ["Dataset", "Ours", "Ours, boundaries removed", "LingPy, CPU s"]
    idle = measure(program("cldfbench"), "-h")
    return f"""{table([*header, "Faster, as a script", "Faster, as a command"], rows)}

`cldfbench -h` alone takes {idle.cpu:.1f} CPU s here."""


def unmarked(data: Path) -> str:
    sources = [open_source(data / "lexibank" / name, use_config=False) for name in UNMARKED]
    unseen = frozenset().union(*(families(source.wordlist, data) for source in sources))
    networks, rows = fit_scorer(read_corpora(data, unseen)) | fit_boundaries(data, unseen), []
    for name, source in zip(UNMARKED, sources):
        wordlist, gold = source.wordlist, expert_labels(source)
        parts = cut(wordlist, networks)
        words = Morphemes(wordlist, np.diff(wordlist.sounds.row_of_value, prepend=-1) != 0)
        rows.append([f"`{name}`", f"{len(parts.form) / len(words.form) - 1:.2f}"])
        for units in (words, parts):
            at = (units.start == 0) & (gold[units.form] >= 0)
            found, forms = morpheme_sets(units, networks, 1)[at], units.form[at]
            rows[-1].append(
                b_cubed(found.tolist(), list(zip(wordlist.concept[forms], gold[forms])))[2]
            )
    return table(["Dataset", "Cuts per word", "Uncut", "By the first morpheme"], rows)


def errors(source: Source, scorer: Networks) -> list[float]:
    """Of detection and of extension: 1 - F over the words of the hidden languages."""
    wordlist, gold = source.wordlist, expert_labels(source)
    extension, found, scratch = Extension(wordlist, gold, scorer, 1), [], np.full(len(wordlist), -1)
    distances = 1 - extension.evidence.probabilities(scorer)
    detected = cluster(
        wordlist, extension.comparisons, distances, "upgma", THRESHOLDS["learned"], 1
    )
    scratch[detected.form] = detected.set_index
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


def unseen_errors(data: Path, names: Sequence[str]) -> dict[str, list[float]]:
    sources = [open_source(data / "lexibank" / name, use_config=False) for name in names]
    unseen = frozenset().union(*(families(source.wordlist, data) for source in sources))
    scorer = fit_scorer(read_corpora(data, unseen))
    return {name: errors(source, scorer) for name, source in zip(names, sources)}


def extension(data: Path) -> str:
    found = {}
    for fold in range(FOLDS):
        found |= unseen_errors(data, UNTUNED[fold::FOLDS])
    rows = [[f"`{name}`", *found[name]] for name in UNTUNED]
    rows.append(["Mean", *np.mean([row[1:] for row in rows], axis=0)])
    header = ["Dataset", "From scratch", "`--extend`", "Ratio"]
    return table(header, [[*row, row[2] / row[1]] for row in rows])


def run(data: Path) -> str:
    return f"""## Partial cognates, and extending judgements

B-Cubed F over morphemes, within concepts. By this score LingPy's `Partial` has 0.942, 0.784 and
0.873; it is timed with 1,000 runs and Infomap. Times are of whole processes. Our scorer is trained
anew without Austroasiatic and Sino-Tibetan, and the cutter without the scored family, but the method
was chosen with these scores in view.
`hillburmish` leaves many plainly related morphemes in sets of their own, which caps any score.

{morphemes(data)}

What `--partial` costs where no boundaries are marked and the experts judge whole words, by B-Cubed F.
The weights are trained anew without these families, but the cutter was chosen with them in view.

{unmarked(data)}

B-Cubed error on the words of a language whose judgements are hidden, as a mean of {HIDDEN} languages. The
datasets are dealt into {FOLDS} groups, each scored by weights trained anew without its families.

{extension(data)}"""
