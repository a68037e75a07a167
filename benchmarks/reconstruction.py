"""Proto-forms, sound laws and confidence, beside LingPy's consensus and LingRex."""

import csv
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import lingpy_soundchange as sc
from lingpy_soundchange.change.storage import model_bytes
from lingpy_soundchange.change.training import directed
from lingpy_soundchange.evaluation.forms import closest, score_forms
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.reconstruction.methods import METHODS
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold
from lingpy_soundchange.workflow.train import expert_samples

from . import peers
from .harness import python, soundchange, table

SMALL = {
    "walworthpolynesian": "Austronesian",
    "carvalhopurus": "Arawakan",
    "girardprototakanan": "Pano-Tacanan",
    "chacontukanoan": "Tucanoan",
    "davletshinaztecan": "Uto-Aztecan",
    "meloniromance": "Indo-European",
    "yanglalo": "Sino-Tibetan",
}
ABVD_NODES = ("aust1307", "ocea1241")
FOLDS = 10
MOST_SETS = 1000  # in cross-validation, as LingRex's SVM needs hours for more


def expert_families(data: Path) -> dict[str, str]:
    """The families of each dataset that has a proto-language; all of them, if none is listed."""
    catalog = read_delimited(data / "lexibank" / "catalog.tsv")
    columns = map(catalog.required, ("name", "families", "proto_languages"))
    return {
        name: family or " ".join(SMALL.values()) for name, family, protos in zip(*columns) if protos
    }


def blind_models(data: Path, folder: Path) -> dict[str, Path]:
    """Per family, the shipped network with a direction fitted on the other families' experts."""
    families = expert_families(data)
    sources = [open_source(data / "lexibank" / name, use_config=False) for name in families]
    samples = expert_samples(sources, data / "glottolog", ["Latin"], 1)
    paths = {}
    for family in SMALL.values():
        others = [each for each in samples if family not in families[each.name]]
        paths[family] = folder / f"{family}.npz"
        paths[family].write_bytes(model_bytes(directed(sc.load_model(), others)))
    return paths


def reflexes(folder: Path) -> list[peers.Row]:
    source = open_source(folder)
    wordlist, sets = source.wordlist, source.cognates
    return [
        (wordlist.languages[wordlist.language[form]].id, sets.ids[index], plain_sounds(tokens))
        for form, index in zip(sets.form, sets.set_index)
        if (tokens := wordlist.segments[form].split()) and not wordlist.loan[form]
    ]


def write_rows(path: Path, rows: Sequence[peers.Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID"])
        for number, (language, key, tokens) in enumerate(rows, 1):
            writer.writerow([number, language, key, " ".join(tokens), key])
    return path


def calibration(forms: dict, gold: dict) -> list[float]:
    """NED of the more and the less confident half; mean segment confidence and accuracy."""
    words, segments = [], []
    for key in filter(forms.__contains__, gold):
        distance, pairs = closest(plain_sounds(forms[key].segments), gold[key])
        words.append((-forms[key].confidence, key, distance))
        segments += zip(forms[key].segment_confidence, [a == b for a, b in pairs if a != "-"])
    halves = np.array_split([distance for _, _, distance in sorted(words)], 2)
    return [float(each) for each in (*map(np.mean, halves), *np.mean(segments, axis=0))]


def unsupervised(data: Path, models: dict[str, Path]) -> str:
    rows, confidence, ratios = [], [], []
    for name, family in SMALL.items():
        folder = data / "reconstruction" / name
        gold, source = read_gold(folder / "gold-Proto.tsv"), open_source(folder)
        options = {"tree": folder / "tree.nwk", "model": models[family]}
        results = [sc.reconstruct(source, method=method, **options) for method in METHODS]
        scores = [sc.evaluate_forms(each, folder / "gold-Proto.tsv")["ned"] for each in results]
        peer = peers.consensus([row for row in reflexes(folder) if row[1] in gold])
        scores.append(score_forms(peer, gold).ned)
        rows.append([name, *scores])
        ratios.append(np.array(scores) / scores[-1])
        confidence.append([name, *calibration(results[0].at(), gold)])
    rows.append(["Mean ratio to the consensus", *np.mean(ratios, axis=0).tolist()])
    header = ["Dataset", "NED, surer half", "NED, other half", "Segment confidence", "Accuracy"]
    return f"""{table(["NED at the root", *METHODS, "LingPy consensus"], rows)}

Confidence of the method `regular`:

{table(header, confidence)}"""


def supervised(data: Path, models: dict[str, Path], scratch: Path) -> str:
    rows = []
    for name, family in SMALL.items():
        folder = data / "reconstruction" / name
        gold, words = read_gold(folder / "gold-Proto.tsv"), reflexes(folder)
        keys = sorted(gold.keys() & {row[1] for row in words})
        if len(keys) > MOST_SETS:
            keys = sorted(np.random.default_rng(1).choice(keys, MOST_SETS, replace=False).tolist())
            words = [row for row in words if row[1] in set(keys)]
        ours, theirs = {}, {}
        for fold in range(FOLDS):
            hidden = set(keys[fold::FOLDS])
            given = [(peers.GOLD, key, gold[key][0]) for key in keys if key not in hidden]
            path = write_rows(scratch / "fold.tsv", [*words, *given])
            options = {"tree": folder / "tree.nwk", "model": models[family]}
            forms = sc.reconstruct(path, ancestors=peers.GOLD, **options).at()
            ours |= {key: plain_sounds(forms[key].segments) for key in hidden}
            known = {key for _, key, _ in given}
            training = [row for row in words if row[1] in known] + given
            theirs |= peers.lingrex_svm(training, [row for row in words if row[1] in hidden])
        scores = [
            score_forms(each, {key: gold[key] for key in keys}).ned for each in (ours, theirs)
        ]
        rows.append([name, len(keys), *scores, scores[0] / scores[1]])
    rows.append(["Mean", "", *np.mean([row[2:] for row in rows], axis=0).tolist()])
    return table(["Dataset", "Sets", "`--ancestor`", "LingRex SVM", "Ratio"], rows)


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


def simulated_laws() -> str:
    from lingpy_soundchange.evaluation.laws import law_scores
    from lingpy_soundchange.simulation.words import simulate_words

    counts = np.sum([law_scores(simulate_words(seed=seed)) for seed in range(100, 120)], axis=0)
    found, true, right, claimed = counts.tolist()
    return table(
        ["True laws", "Recall", "Claimed laws", "Precision"],
        [[true, found / true, claimed, right / claimed]],
    )


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        models = blind_models(data, scratch)
        return f"""## Proto-forms

NED is the mean edit distance to the expert's form, divided by the length of the longer form. Each
family is reconstructed with a model whose direction of change was fitted without that family's
proto-forms. The method's constants and its confidence scale were chosen on these same benchmarks,
so expect somewhat more error elsewhere.

{unsupervised(data, models)}

All of ABVD (288,205 forms) as a whole process, scored on the sets that Rubehn (2022) prints. There
weighted parsimony has 0.279 and 0.309, and Bouchard-Côté et al. (2013) have 0.112 and 0.237.

{austronesian(data, models["Austronesian"], scratch)}

NED with the expert's other forms given, in {FOLDS}-fold cross-validation on the same folds:

{supervised(data, models, scratch)}

Sound laws with ten or more examples, in twenty simulated families that served for no tuning. Sister
branches share no change there, and none undoes its parent's. A law is right if its branch, source and target are:

{simulated_laws()}"""
