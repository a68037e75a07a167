"""Inferred trees against Glottolog's, beside IQ-TREE on the same cognates."""

import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import newick
import numpy as np

from lingpy_soundchange.data import CognateSets, Wordlist
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.io.text import read_delimited

from .harness import measure, soundchange, table
from .tree_distance import HELD_OUT, Questions, shared_ancestors

IQTREE_LIMIT = 300  # CPU seconds
IQTREE_PYTHON = os.environ.get("IQTREE_PYTHON", sys.executable)  # one that has piqtree
Paths = Mapping[str, list]  # by language: its ancestors


class Peer(NamedTuple):
    paths: Paths
    cpu: float


def run(data: Path) -> str:
    names = sorted(path.stem for path in (data / "trees").glob("*.nwk"))
    soundchange_tree(data / "lexibank" / names[0])  # compiles the kernels
    scores = {name: _scores(data, name) for name in names}
    finished = [name for name in names if not np.isnan(scores[name][2])]
    groups = {
        "Mean of all": names,
        "Mean of those used for design": [name for name in names if name not in HELD_OUT],
        "Mean of those held out (*)": HELD_OUT,
        f"Mean of the {len(finished)} that IQ-TREE finished": finished,
    }
    rows = [[f"`{name}`" + " *" * (name in HELD_OUT), *_cells(scores[name])] for name in names]
    for title, group in groups.items():
        means = _cells(np.mean([scores[name] for name in group], axis=0))
        rows.append([title, "", *means[1:5], "", ""])
    header = ["Dataset", "Languages", "Quartets", "Quartets, IQ-TREE", "Rooted triples"]
    return f"""## Trees

`soundchange.tree` against Glottolog: the share of its resolved quartets, and of its rooted triples,
that the inferred tree lacks. The datasets marked * had no part in any choice or fit. IQ-TREE runs
through piqtree with `GTR2+FO+G4` on one binary character per cognate set, and is stopped after
{IQTREE_LIMIT} CPU seconds. Times are of the whole process, on one thread.

{table([*header, "Support for the root", "CPU s", "CPU s, IQ-TREE"], rows)}"""


def _cells(scores: np.ndarray) -> list[object]:
    size, *shares, own, peer = scores.tolist()
    stopped = f"over {IQTREE_LIMIT}"
    shown = ["" if np.isnan(share) else share for share in shares]
    return [int(size), *shown, f"{own:.1f}", stopped if np.isnan(peer) else f"{peer:.1f}"]


def _scores(data: Path, name: str) -> np.ndarray:
    paths, support, cpu = soundchange_tree(data / "lexibank" / name)
    peer = iqtree(data / "lexibank" / name, list(paths))
    gold = _paths((data / "trees" / f"{name}.nwk").read_text("utf-8"))
    languages = sorted(gold.keys() & paths.keys())

    def shared(tree: Paths) -> np.ndarray:
        return shared_ancestors([tree[language] for language in languages])

    quartets, triples = (Questions(shared(gold), size) for size in (4, 3))
    theirs, their_cpu = (quartets.error(shared(peer.paths)), peer.cpu) if peer else (np.nan,) * 2
    errors = quartets.error(shared(paths)), theirs, triples.error(shared(paths))
    return np.array([len(languages), *errors, support, cpu, their_cpu])


def soundchange_tree(dataset: Path) -> tuple[Paths, float, float]:
    """The tree, the support for the root of its largest family, and the CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        cost = soundchange("tree", dataset, "--output", Path(folder) / "out")
        nodes = read_delimited(Path(folder) / "out" / "nodes.csv")
    above: dict[str, list] = {"": []}
    for node, parent in zip(nodes.required("ID"), nodes.required("Parent_ID")):
        above[node] = [*above[parent], node]
    leaves = filter(None, nodes.required("Language_ID"))
    return {leaf: above[leaf] for leaf in leaves}, float(nodes.required("Support")[0]), cost.cpu


def iqtree(dataset: Path, languages: list[str]) -> Peer | None:
    """None if it runs out of time."""
    source = open_source(dataset, use_config=False)
    rows = [at for at, each in enumerate(source.wordlist.languages) if each.id in languages]
    with tempfile.TemporaryDirectory() as folder:
        matrix = Path(folder) / "matrix.txt"
        matrix.write_text(_characters(source.wordlist, source.cognates, rows), encoding="ascii")
        cost = measure(IQTREE_PYTHON, "-m", "benchmarks.iqtree", matrix, IQTREE_LIMIT)
    if not cost.output.strip():
        return None
    paths = _paths(cost.output.split()[-1]).items()
    return Peer({source.wordlist.languages[rows[int(n)]].id: path for n, path in paths}, cost.cpu)


def _characters(wordlist: Wordlist, sets: CognateSets, languages: list[int]) -> str:
    """A set is unknown in a language that has no word for any of its concepts."""
    sets = sets.select(~wordlist.loan[sets.form])
    language, concept = wordlist.language[sets.form], wordlist.concept[sets.form]
    judged = np.zeros((len(wordlist.languages), len(wordlist.concepts)), np.float32)
    meanings = np.zeros((len(wordlist.concepts), len(sets)), np.float32)
    judged[language, concept] = meanings[concept, sets.set_index] = 1
    cells = np.where(judged @ meanings > 0, "0", "?")
    cells[language, sets.set_index] = "1"
    cells = cells[languages]
    return "\n".join(map("".join, cells[:, (cells == "1").any(axis=0)]))


def _paths(text: str) -> Paths:
    above: dict[newick.Node | None, list] = {None: []}
    for node in newick.loads(text)[0].walk():
        above[node] = [*above[node.ancestor], node]
    return {node.name: path for node, path in above.items() if node and node.is_leaf}
