"""All of ABVD, beside the published reconstructions and LingPy's consensus."""

import tempfile
from pathlib import Path

import lingpy_soundchange as sc
from lingpy_soundchange.evaluation.forms import score_forms
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.reconstruction.methods import METHODS
from lingpy_soundchange.workflow.evaluate import read_gold

from .harness import python, soundchange, table
from .reconstruction import blind_models, reflexes, write_rows

ABVD_NODES = ("aust1307", "ocea1241")


def austronesian(data: Path, model: Path, scratch: Path) -> str:
    folder = data / "reconstruction" / "abvd"
    options = ["--tree", folder / "tree.nwk", "--model", model, "--output", scratch / "abvd"]
    options += [part for node in ABVD_NODES for part in ("--node", node)]
    files = {
        node: (folder / f"gold-{node}.tsv", folder / f"published-{node}.tsv") for node in ABVD_NODES
    }
    rows = []
    for method in METHODS:
        cost = soundchange("reconstruct", folder, "--method", method, *options)
        source = open_source(scratch / "abvd")
        scores = [
            sc.evaluate_forms(source, gold, node=node, only=only)["ned"]
            for node, (gold, only) in files.items()
        ]
        rows.append([method, *scores, f"{cost.wall:.0f}", f"{cost.cpu:.0f}", f"{cost.memory:.0f}"])

    tree = sc.reconstruct(folder, tree=folder / "tree.nwk", method="parsimony").placed.tree
    words, scores, costs = reflexes(folder), [], []
    for node, (gold, only) in files.items():
        at, keys = tree.ids.index(node), set(read_delimited(only).required("Cognateset_ID"))
        below = set(tree.ids[at : tree.end[at]])
        path = write_rows(
            scratch / "sets.tsv", [r for r in words if r[1] in keys and r[0] in below]
        )
        costs.append(
            python("import runpy; runpy.run_module('benchmarks.peers', run_name='__main__')", path)
        )
        lines = [
            line.split("\t") for line in costs[-1].output.splitlines() if line.startswith("FORM\t")
        ]
        expert = {key: forms for key, forms in read_gold(gold).items() if key in keys}
        scores.append(score_forms({key: form.split() for _, key, form in lines}, expert).ned)
    times = (" + ".join(f"{getattr(cost, part):.0f}" for cost in costs) for part in ("wall", "cpu"))
    rows.append(["LingPy, these 96 + 98 sets only", *scores, *times, f"{costs[0].memory:.0f}"])
    header = ["Method", "Proto-Austronesian", "Proto-Oceanic", "Wall s", "CPU s", "Peak MB"]
    return table(header, rows)


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        model = blind_models(data, Path(folder))["Austronesian"]
        return f"""## Austronesian

All of ABVD (288,205 forms) as a whole process, by NED on the sets that Rubehn (2022) prints. There
weighted parsimony has 0.279 and 0.309, and Bouchard-Côté et al. (2013) have 0.112 and 0.237. These
sets were seen in development.

{austronesian(data, model, Path(folder))}"""
