"""Proto-forms, confidence and sound laws, beside LingPy's consensus."""

import csv
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import newick
import numpy as np
from scipy.special import expit

import lingpy_soundchange as sc
from lingpy_soundchange.change.storage import model_bytes
from lingpy_soundchange.evaluation.forms import score_forms
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.reconstruction.change_training import directed
from lingpy_soundchange.reconstruction.methods import METHODS
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold
from lingpy_soundchange.workflow.train import expert_samples
from tests.known_answers.families import simulate_words
from tests.known_answers.laws import law_scores
from training import confidence
from training.change import WITHOUT

from . import peers
from .derive import read_rows
from .harness import table

SET_ASIDE = ("keresan", "japanese", "davletshinaztecan", "carvalhopurus")
_TONE_SIGNS = set("⁰¹²³⁴⁵⁶⁷⁸⁹0123456789˥˦˧˨˩")


def families_of(data: Path) -> dict[str, str]:
    """The family of each benchmark."""
    rows = read_rows(data / "reconstruction" / "benchmarks.tsv")
    return {row["name"]: row["family"] for row in rows}


def expert_families(data: Path) -> dict[str, str]:
    """The families of each dataset that has a proto-language; all of them, if none is listed."""
    catalog = read_delimited(data / "lexibank" / "catalog.tsv")
    columns = map(catalog.required, ("name", "families", "proto_languages"))
    every = " ".join(families_of(data).values())
    return {name: family or every for name, family, protos in zip(*columns) if protos}


def blind_models(data: Path, folder: Path) -> dict[str, Path]:
    """Per family, the shipped network with a direction fitted on the other families' experts."""
    families = expert_families(data)
    sources = [open_source(data / "lexibank" / name, use_config=False) for name in families]
    samples = expert_samples(sources, data / "glottolog", WITHOUT)
    paths = {}
    for family in set(families_of(data).values()):
        others = [each for each in samples if family not in families[each.name]]
        paths[family] = folder / f"{family}.npz"
        paths[family].write_bytes(model_bytes(directed(sc.load_model(), others)))
    return paths


def write_rows(path: Path, rows: Sequence[peers.Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID"])
        for number, (language, key, tokens) in enumerate(rows, 1):
            writer.writerow([number, language, key, " ".join(tokens), key])
    return path


def toneless_error(predicted: dict, gold: dict) -> float:
    """The labels of tones are arbitrary, so they are left out."""

    def plain(form: Sequence[str]) -> list[str]:
        return [sound for sound in plain_sounds(form) if _TONE_SIGNS.isdisjoint(sound)]

    gold = {key: list(map(plain, variants)) for key, variants in gold.items()}
    return score_forms({key: plain(form) for key, form in predicted.items()}, gold).ned


def by_tuning(header: Sequence[str], rows: dict[str, list], last: str, summary) -> str:
    """A table of the benchmarks that no choice rested on, and one of the others."""
    parts = []
    for title, aside in (("Set aside", True), ("Seen in development", False)):
        part = {name: row for name, row in rows.items() if (name in SET_ASIDE) == aside}
        lines = [[f"`{name}`", *row] for name, row in part.items()]
        total = summary(np.array(list(part.values()))).tolist()
        parts.append(table([title, *header], [*lines, [last, *total]]))
    return "\n\n".join(parts)


def reflexes(folder: Path) -> list[peers.Row]:
    source = open_source(folder)
    wordlist, sets = source.wordlist, source.cognates
    rows = []
    for form, index, start, stop in zip(sets.form, sets.set_index, sets.start, sets.stop):
        sounds = plain_sounds(wordlist.segments[form].split())[start:stop]
        if sounds and not wordlist.loan[form]:
            rows.append((wordlist.languages[wordlist.language[form]].id, sets.ids[index], sounds))
    return rows


def calibration(data: Path) -> str:
    """Each family by a curve that was fitted to the others."""
    families = families_of(data)
    runs = {name: list(confidence.examples(data / "reconstruction" / name)) for name in families}
    cases = []
    for name, family in families.items():
        curve = confidence.fit(
            [run for other in runs if families[other] != family for run in runs[other]]
        )
        features, right = runs[name][0]
        sounded = ~features["gap"]
        chances = expit(curve(np.column_stack(list(features.values())))[:, 0])
        cases.append(
            np.array([chances[sounded], right[sounded], np.full(sounded.sum(), 1 / sounded.sum())])
        )
    chance, right, weight = np.hstack(cases)
    bins = (chance * 5).astype(int).clip(max=4)
    rows = [
        [
            f"{at / 5:.1f}–{(at + 1) / 5:.1f}",
            *(np.average(each[bins == at], weights=weight[bins == at]) for each in (chance, right)),
        ]
        for at in np.unique(bins)
    ]
    gaps = np.abs([each[0].mean() - each[1].mean() for each in cases])
    return f"""{table(["Confidence", "Its mean", "Share of sounds right"], rows)}

A benchmark's mean confidence is {gaps.mean():.2f} from its accuracy on average, and {gaps.max():.2f} at most."""


def shuffled(tree: Path, path: Path) -> Path | None:
    """None for a tree without subgroups."""
    root = newick.read(tree)[0]
    leaves = root.get_leaves()
    for leaf, name in zip(leaves, np.random.default_rng(1).permutation(root.get_leaf_names())):
        leaf.name = str(name)
    newick.write(root, path)
    return path if len(leaves) > max(len(root.descendants), 3) else None


def unsupervised(data: Path, models: dict[str, Path], scratch: Path) -> str:
    errors, prefers, moved = {}, [], []
    for name, family in families_of(data).items():
        folder = data / "reconstruction" / name
        gold, source = read_gold(folder / "gold-Proto.tsv"), open_source(folder)
        run = partial(sc.reconstruct, source, tree=folder / "tree.nwk", model=models[family])
        results = [run(method=method) for method in METHODS]
        forms = [{key: form.segments for key, form in each.at().items()} for each in results]
        forms.append(peers.consensus([row for row in reflexes(folder) if row[1] in gold]))
        ours, theirs = (
            1 - score_forms({k: plain_sounds(f) for k, f in forms[at].items()}, gold).b_cubed_f
            for at in (0, -1)
        )
        errors[name] = [*(toneless_error(each, gold) for each in forms), ours / theirs]
        if tree := shuffled(folder / "tree.nwk", scratch / "shuffled.nwk"):
            prefers.append(results[0].fit < run(tree=tree).fit)
        loan = source.wordlist.form_ids[
            np.random.default_rng(1).choice(results[0].evidence.sets.form)
        ]
        (scratch / "loan.tsv").write_text(
            f"Kind\tNode_ID\tSubject\tValue\nloan\t\t{loan}\t\n", encoding="utf-8"
        )
        moved.append(
            [
                np.mean([form.segments != forms[0][key] for key, form in other.at().items()])
                for other in (run(seed=2), run(decisions=scratch / "loan.tsv"))
            ]
        )
    header = [*(f"`{method}`" for method in METHODS), "LingPy consensus", "B-Cubed error, ratio"]

    def ratios(rows: np.ndarray) -> np.ndarray:
        return np.append((rows[:, :-1] / rows[:, -2:-1]).mean(axis=0), rows[:, -1].mean())

    return f"""{by_tuning(header, errors, "Mean ratio to the consensus", ratios)}

Over all {len(errors)}, the ratio of `regular` is {ratios(np.array(list(errors.values())))[0]:.3f}. `fit` prefers Glottolog's tree to
shuffled leaves in {sum(prefers)} of the {len(prefers)} benchmarks that have subgroups. Another seed changes {np.mean(moved, axis=0)[0]:.1%}
of the root forms, and leaving out one word at random {np.mean(moved, axis=0)[1]:.1%}."""


def simulated_laws() -> str:
    counts = np.sum([law_scores(simulate_words(seed=seed)) for seed in range(100, 120)], axis=0)
    found, true, right, claimed = counts.tolist()
    return table(
        ["True laws", "Recall", "Claimed laws", "Precision"],
        [[true, found / true, claimed, right / claimed]],
    )


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        scores = unsupervised(data, blind_models(data, Path(folder)), Path(folder))
    return f"""## Proto-forms

NED at the root, without tones; the last column has the B-Cubed error of `regular`, tones included,
over that of the consensus. No weight of `regular` that chooses a form has seen an expert's
proto-form, and its simulations start from other families. The aligner and the sound-change network
have seen attested words of most of them. Four families were set aside before the method was designed;
the scores on the others guided its design. The errors on `keresan` have been read, and no change rests
on them. For parsimony, the direction of change is fitted without the scored family. An attested gold language stands close to the ancestor and need not be it.

{scores}

Confidence of the sounds at the root, each family by a curve fitted to the others:

{calibration(data)}

Sound laws with ten or more examples, in twenty simulated families that served for no tuning. Sister
branches share no change there, and none undoes its parent's. A law is right if its branch, source and target are:

{simulated_laws()}"""
