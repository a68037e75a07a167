"""Cognate detection beside LexStat-Infomap: accuracy on unseen families, time and memory."""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from statistics import mean

from lingpy_soundchange.cognates import detect
from lingpy_soundchange.cognates.comparisons import Comparisons
from lingpy_soundchange.cognates.detection import THRESHOLDS, cluster
from lingpy_soundchange.cognates.scorer import probabilities
from lingpy_soundchange.io.source import Source, open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.workflow.cognates import DetectedCognates
from lingpy_soundchange.workflow.evaluate_cognates import first_sets, score_cognates
from training.families import families

from .cognate_datasets import DEVELOPMENT, UNTUNED
from .harness import Cost, measure, program, soundchange, table

FOLDS = 3
TIMED_ABOVE = 8_000  # forms
# LexStat's seeded results do not depend on our code, so those that are not timed are kept.
KEPT = Path(tempfile.gettempdir()) / f"soundchange-lexstat-{version('lingpy')}"


def run(data: Path) -> str:
    names = DEVELOPMENT + UNTUNED
    with ProcessPoolExecutor(1) as pool:  # its memory would count towards every later process's
        folds = pool.map(_unseen_scores, [data] * FOLDS, (names[k::FOLDS] for k in range(FOLDS)))
        ours = {name: row for fold in folds for name, row in fold.items()}
    speed = _speed(data, [name for name in names if len(_open(data, name).forms) > TIMED_ABOVE])
    scores = {name: [_lexstat_score(data, name), *ours[name]] for name in names}
    return f"""## Cognates

B-Cubed F within concepts, with default settings. LexStat-Infomap is LingPy {version("lingpy")} with
1,000 runs and a threshold of 0.55. The datasets are dealt into {FOLDS} groups, and each group is
scored by weights trained anew without any language of its families. The shipped weights are trained
in the same way on all families. "Less error" compares 1 - F with LexStat-Infomap's: in the row of
means it compares the mean errors, and the last row averages the column instead.

The method was developed on these datasets:

{_accuracy({name: scores[name] for name in DEVELOPMENT})}

These were named beforehand, and no choice rests on their scores:

{_accuracy({name: scores[name] for name in UNTUNED})}

Whole processes with start-up, reading and writing. Beside LexStat, ours is the median of three:

{speed}"""


def _lexstat(data: Path, name: str) -> Cost:
    KEPT.mkdir(exist_ok=True)
    script = Path(__file__).with_name("lexstat_infomap.py")
    return measure(
        program("python"), script, data / "lexibank" / name / "cldf", KEPT / f"{name}.tsv"
    )


def _open(data: Path, name: str) -> Source:
    return open_source(data / "lexibank" / name, use_config=False)


def _lexstat_score(data: Path, name: str) -> float:
    if not (KEPT / f"{name}.tsv").exists():
        _lexstat(data, name)
    theirs = read_delimited(KEPT / f"{name}.tsv", required=("Form_ID", "Cognateset_ID"))
    source = _open(data, name)
    return score_cognates(source, dict(theirs.rows), first_sets(source))["b_cubed_f"]


def _unseen_scores(data: Path, names: tuple[str, ...]) -> dict[str, list[float]]:
    from training.cognates import fit_scorer, read_corpora

    sources = [_open(data, name) for name in names]
    unseen = frozenset().union(*(families(source.wordlist, data) for source in sources))
    scorer = fit_scorer(read_corpora(data, unseen))
    return {name: _scores(source, scorer) for name, source in zip(names, sources)}


def _scores(source: Source, scorer: dict) -> list[float]:
    wordlist, compared = source.wordlist, Comparisons.of(source.wordlist)
    distances = 1 - probabilities(scorer, wordlist, compared, 1)
    found = [detect(wordlist, method="iwd")] + [
        cluster(wordlist, compared, distances, clustering, THRESHOLDS["learned"], 1)
        for clustering in ("infomap", "upgma")
    ]
    by_form = (DetectedCognates(source, {}, sets).by_form() for sets in found)
    scores = [score_cognates(source, each, first_sets(source))["b_cubed_f"] for each in by_form]
    print(source.name, *(f"{score:.4f}" for score in scores), file=sys.stderr)
    return scores


def _accuracy(scores: dict[str, list[float]]) -> str:
    def saved(row: list[float]) -> float:
        return 1 - (1 - row[-1]) / (1 - row[0])

    rows = {f"`{name}`": row for name, row in scores.items()}
    rows["Mean"] = list(map(mean, zip(*scores.values())))
    header = ["Dataset", "LexStat-Infomap", "`iwd`", "`learned`, Infomap", "Default", "Less error"]
    lines = [[name, *row, f"{saved(row):.1%}"] for name, row in rows.items()]
    average = f"{mean(map(saved, scores.values())):.1%}"
    return table(header, [*lines, ["Mean of the column", "", "", "", "", average]])


def _speed(data: Path, names: list[str]) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as output:

        def ours(path: Path) -> Cost:
            return soundchange("cognates", path, "--output", output)

        ours(data / "lexibank" / DEVELOPMENT[0])  # compiles
        for name in names:
            runs = sorted((ours(data / "lexibank" / name) for _ in range(3)), key=lambda c: c.cpu)
            cost, peer = runs[1], _lexstat(data, name)
            ratios = f"{peer.cpu / cost.cpu:.1f}x", f"{peer.wall / cost.wall:.1f}x"
            rows.append([*_cost(name, cost), f"{peer.cpu:.0f}", *ratios])
        for path in (data / "northeuralex", data / "reconstruction" / "abvd"):
            rows.append([*_cost(path.name, ours(path)), "", "", ""])
    idle = measure(program("cldfbench"), "-h")
    header = ["Dataset", "CPU s", "Peak MB", "LexStat CPU s", "Faster, CPU", "Faster, wall"]
    return f"{table(header, rows)}\n\n`cldfbench -h` alone takes {idle.cpu:.1f} CPU s here."


def _cost(name: str, cost: Cost) -> list[str]:
    return [f"`{name}`", f"{cost.cpu:.1f}", f"{cost.memory:,.0f}"]
