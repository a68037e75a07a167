"""The written laws alone, on words that they were not found in."""

import random
import tempfile
from pathlib import Path

import numpy as np

import lingpy_soundchange as sc
from lingpy_soundchange.data import Ragged
from lingpy_soundchange.evaluation.forms import closest
from lingpy_soundchange.laws.application import derive
from lingpy_soundchange.workflow.evaluate import read_gold

from . import peers
from .harness import table
from .reconstruction import reflexes, write_rows

NAMES = """walworthpolynesian carvalhopurus girardprototakanan meloniromance yanglalo chuukic
burmish bai turkic slavic""".split()


def score(folder: Path, scratch: Path) -> list[float]:
    """NED, the share of exact words, and the rules per language."""
    gold, words = read_gold(folder / "gold-Proto.tsv"), reflexes(folder)
    hidden = set(random.Random(1).sample(sorted(gold), len(gold) // 5))
    given = [(peers.GOLD, key, forms[-1]) for key, forms in gold.items() if key not in hidden]
    path = write_rows(scratch / "words.tsv", [row for row in words if row[1] not in hidden] + given)
    result = sc.reconstruct(path, tree=folder / "tree.nwk", ancestors=peers.GOLD)
    rules, tree = (
        {each.node: each.rules for each in result.outcome.analysis.branches},
        result.placed.tree,
    )
    inventory = result.outcome.inventory.extended(s for key in hidden for s in gold[key][-1])
    distances, counts = [], []
    for leaf in np.flatnonzero(tree.is_leaf):
        pairs = {
            key: word
            for language, key, word in words[::-1]
            if language == tree.ids[leaf] and key in hidden
        }
        cascade = [
            rule
            for node in range(leaf + 1)
            if tree.end[node] > leaf
            for rule in rules.get(node, ())
        ]
        old = Ragged.from_rows(list(map(inventory.index, gold[key][-1])) for key in pairs)
        new = derive(cascade, old, len(inventory)).words
        distances += [
            closest(inventory.spell(new[at]), [word])[0] for at, word in enumerate(pairs.values())
        ]
        counts.append(len(cascade))
    return [np.mean(distances), np.mean(np.array(distances) == 0), np.mean(counts)]


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        scores = {
            name: score(data / "reconstruction" / name, Path(scratch))
            for name in (*NAMES, "french")
        }
    french, values = scores.pop("french"), np.array(list(scores.values()))
    rows = [[f"`{name}`", *own] for name, own in scores.items()]
    rows += [
        ["Mean; median of the rules", *values[:, :2].mean(axis=0), np.median(values[:, 2])],
        ["`french`", *french],
    ]
    return f"""## Sound laws

Four fifths of the expert's proto-forms are given. The laws that come out are applied to the other
fifth, and the results are set against the attested reflexes. All these were seen in development.

{table(["", "NED", "Exact", "Rules per language"], [[*row[:3], round(row[3])] for row in rows])}"""
