"""Alignment beside LingPy: accuracy on unseen families, and the time of kernels and classes."""

import logging
import time
from collections.abc import Callable
from itertools import combinations, islice
from pathlib import Path
from statistics import mean
from typing import Any
from unittest import mock

import lingpy
import numpy as np

import lingpy_soundchange as sc
from lingpy_soundchange.alignment import align_sets, counting
from lingpy_soundchange.alignment.information import information_content
from lingpy_soundchange.alignment.lexicon import Lexicon
from lingpy_soundchange.alignment.pairwise import align_pairs
from lingpy_soundchange.data import Wordlist
from lingpy_soundchange.evaluation.columns import column_f
from lingpy_soundchange.io.alignment_text import written_alignments
from lingpy_soundchange.io.source import Source, open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.learning.network import Networks
from training.aligner import BDPA_FAMILIES, bdpa_parts, fit_aligner, read_corpora

from .harness import table

FOLDS = ({"Indo-European"}, {"Sino-Tibetan"}, {"Quechuan", "Japonic", "Uralic"})


def run(data: Path) -> str:
    logging.getLogger("lingpy").disabled = True
    source = open_source(data / "lexibank" / "sidwellbahnaric", use_config=False)
    larger = open_source(data / "lexibank" / "savelyevturkic", use_config=False)
    return f"""## Alignment

Column F on the 750 expert alignments of `bdpa` (List & Prokić 2014). The sets of each family are
aligned with weights trained anew without that family. The design of the aligner was chosen on these
same scores, so they are still somewhat optimistic.

{_accuracy(data)}

Time within one process, once kernels are loaded, from lists of segments to results. The first row
starts and ends with arrays instead. Large inputs come from `sidwellbahnaric`, and LexStat runs
`get_scorer(runs=1000)` and Infomap. Loading our kernels adds about a second, once per process.

{_speed(source, larger)}

{_scale(data)}

{_numbering(source.wordlist)}"""


def _accuracy(data: Path) -> str:
    source = open_source(data / "bdpa", use_config=False)
    wordlist, sets, parts = source.wordlist, source.cognates, bdpa_parts(source)
    table_of_gold = read_delimited(data / "bdpa" / "gold.tsv", required=("Form_ID", "Alignment"))
    row_of = dict(zip(*map(table_of_gold.required, ("Form_ID", "Alignment"))))
    gold = [row_of[wordlist.form_ids[form]].split() for form in sets.form]

    def score(index: int, rows: Any) -> float:
        members = sets.members(index)
        return column_f(dict(zip(members, rows)), {member: gold[member] for member in members})

    def ours(model: Networks) -> np.ndarray:
        rows = written_alignments(wordlist, sets, align_sets(wordlist, sets, model=model))
        return np.array(
            [score(s, (rows[m].split() for m in sets.members(s))) for s in range(len(sets))]
        )

    def lingpys(index: int) -> float:
        words = [wordlist.segments[sets.form[member]].split() for member in sets.members(index)]
        return score(index, lingpy.Multiple(words).align("library").alm_matrix)

    corpora, scores = read_corpora(data), np.zeros(len(sets))
    for unseen in FOLDS:
        tested = np.array([BDPA_FAMILIES[part] in unseen for part in parts])
        scores[tested] = ours(fit_aligner(corpora, unseen))[tested]
    peer = np.array(list(map(lingpys, range(len(sets)))))
    groups = {part: parts == part for part in sorted(BDPA_FAMILIES)} | {"All": parts != ""}
    rows = [[name, at.sum(), mean(peer[at]), mean(scores[at])] for name, at in groups.items()]
    return table(["Collection", "Sets", "LingPy `lib_align`", "Ours"], rows)


def _time(work: Callable[[], object]) -> np.ndarray:
    """CPU and wall seconds per call, over at least a fifth of a second."""
    start, calls = np.array([time.process_time(), time.perf_counter()]), 0
    while not calls or time.process_time() - start[0] < 0.2:
        work()
        calls += 1
    return (np.array([time.process_time(), time.perf_counter()]) - start) / calls


def _rows(source: Source, languages: int, concepts: int) -> dict[int, list]:
    wordlist, sets = source.wordlist, source.cognates
    rows = [
        [f"L{wordlist.language[f]}", f"C{wordlist.concept[f]}", wordlist.segments[f].split(), s + 1]
        for f, s in zip(sets.form.tolist(), sets.set_index.tolist())
        if wordlist.language[f] < languages and wordlist.concept[f] < concepts
    ]
    header = ["doculect", "concept", "tokens", "cogid", "ipa"]
    return dict(enumerate([header, *([*row, "".join(row[2])] for row in rows)]))


def _translations(wordlist: Wordlist, count: int) -> list[tuple[int, int]]:
    forms = (np.flatnonzero(wordlist.concept == c).tolist() for c in range(len(wordlist.concepts)))
    return list(islice((pair for each in forms for pair in combinations(each, 2)), count))


def _speed(source: Source, larger: Source) -> str:
    wordlist = source.wordlist
    tokens = [written.split() for written in wordlist.segments]
    forms = _translations(wordlist, 20_000)
    pairs = [(tokens[one], tokens[other]) for one, other in forms]

    def alignments(library: Any, *size: int, of: Source = source) -> None:
        library.Alignments(_rows(of, *size), ref="cogid").align()

    def lexstat(library: Any, *size: int) -> None:
        found = library.LexStat(_rows(source, *size))
        found.get_scorer(**({"runs": 1000} if library is lingpy else {}))
        found.cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="found")

    everything = len(wordlist.languages), len(wordlist.concepts)
    jobs: dict[str, Callable[[Any], object]] = {
        "`Pairwise`, 1 pair": lambda library: library.Pairwise(pairs[:1]).align(),
        "`Pairwise`, 20,000 pairs": lambda library: library.Pairwise(pairs).align(),
        "`Multiple`, 3 words": lambda library: library.Multiple(
            ["hant", "hænd", "ɔnt"]
        ).prog_align(),
        "`Multiple`, 100 words": lambda library: library.Multiple(tokens[:100]).prog_align(),
        "`Alignments`, 4 languages, 20 concepts": lambda library: alignments(library, 4, 20),
        f"`Alignments`, {len(wordlist):,} forms": lambda library: alignments(library, *everything),
        f"`Alignments`, {len(larger.cognates.form):,} Turkic forms": lambda library: alignments(
            library, len(larger.wordlist.languages), len(larger.wordlist.concepts), of=larger
        ),
        "`LexStat`, 4 languages, 20 concepts": lambda library: lexstat(library, 4, 20),
        f"`LexStat`, {len(wordlist):,} forms": lambda library: lexstat(library, *everything),
    }
    lexicon, prepared = Lexicon.of(wordlist), lingpy.Pairwise(pairs)
    prepared.align()  # LingPy's conversion to sound classes is not counted
    arrays = (wordlist.sounds, lexicon.information, *np.array(forms).T, lexicon.overall.distances)
    times = {
        "`align_pairs`, 20,000 pairs": (_time(prepared.align), _time(lambda: align_pairs(*arrays)))
    }
    for name, job in jobs.items():
        job(sc)
        times[name] = _time(lambda job=job: job(lingpy)), _time(lambda job=job: job(sc))
    rows = [
        [name, *(f"{1000 * t[0]:,.2f}" for t in (peer, own)), *(f"{x:,.1f}x" for x in peer / own)]
        for name, (peer, own) in times.items()
    ]
    return table(["Job", "LingPy, CPU ms", "Ours, CPU ms", "Faster, CPU", "Faster, wall"], rows)


def _numbering(wordlist: Wordlist) -> str:
    def by_sorting(values: np.ndarray, continues: np.ndarray) -> np.ndarray:
        return np.unique(values, return_inverse=True)[1]

    information_content(wordlist)
    ours = _time(lambda: information_content(wordlist))[0]
    with mock.patch.object(counting, "_number", by_sorting):
        ratio = _time(lambda: information_content(wordlist))[0] / ours
    return f"With `numpy.unique` in place of our hash table, information content takes {ratio:.1f} times as long."


def _scale(data: Path) -> str:
    rows = []
    for path in (data / "lexibank" / "savelyevturkic", data / "reconstruction" / "abvd"):
        source = open_source(path, use_config=False)
        wordlist, sets = source.wordlist, source.cognates
        align_sets(wordlist, sets.select(sets.set_index == sets.sizes.argmax()))  # loads kernels
        cpu = _time(lambda wordlist=wordlist, sets=sets: align_sets(wordlist, sets))[0]
        rows.append(
            [f"`{path.name}`", f"{len(sets.form):,}", f"{sets.sizes.max():,}", f"{cpu:.2f}"]
        )
    return table(["All sets of", "Words", "Largest set", "CPU s"], rows)
