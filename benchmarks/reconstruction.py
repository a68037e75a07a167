"""Proto-forms, confidence and sound laws, beside LingPy's consensus."""

import csv
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import lingpy_soundchange as sc
from lingpy_soundchange.change.storage import model_bytes
from lingpy_soundchange.evaluation.forms import closest, score_forms
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.reconstruction.change_training import directed
from lingpy_soundchange.reconstruction.methods import METHODS
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold
from lingpy_soundchange.workflow.train import expert_samples
from tests.known_answers.families import simulate_words
from tests.known_answers.laws import law_scores
from training.change import WITHOUT
from training.families import TUNED

from . import peers
from .derive import read_rows
from .harness import table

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
    samples = expert_samples(sources, data / "glottolog", WITHOUT, 1)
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
    for title, tuned in (("New benchmarks", False), ("Tuned on", True)):
        part = {name: row for name, row in rows.items() if (name in TUNED) == tuned}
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
    errors, confidence = {}, {}
    for name, family in families_of(data).items():
        folder = data / "reconstruction" / name
        gold, source = read_gold(folder / "gold-Proto.tsv"), open_source(folder)
        options = {"tree": folder / "tree.nwk", "model": models[family], "nodes": "Proto"}
        found = [sc.reconstruct(source, method=method, **options).at("Proto") for method in METHODS]
        forms = [{key: form.segments for key, form in each.items()} for each in found]
        forms.append(peers.consensus([row for row in reflexes(folder) if row[1] in gold]))
        errors[name] = [toneless_error(each, gold) for each in forms]
        confidence[name] = calibration(found[0], gold)
    header = [*(f"`{method}`" for method in METHODS), "LingPy consensus"]
    measures = ["NED, surer half", "NED, other half", "Segment confidence", "Accuracy"]
    ratio = "Mean ratio to the consensus"
    return f"""{by_tuning(header, errors, ratio, lambda rows: (rows / rows[:, -1:]).mean(axis=0))}

Confidence of the method `regular`, tones included:

{by_tuning(measures, confidence, "Mean", lambda rows: rows.mean(axis=0))}"""


def simulated_laws() -> str:
    counts = np.sum([law_scores(simulate_words(seed=seed)) for seed in range(100, 120)], axis=0)
    found, true, right, claimed = counts.tolist()
    return table(
        ["True laws", "Recall", "Claimed laws", "Precision"],
        [[true, found / true, claimed, right / claimed]],
    )


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        scores = unsupervised(data, blind_models(data, Path(folder)))
    return f"""## Proto-forms

NED at the root, without tones. The constants of `regular` and its confidence scale were chosen on
{len(TUNED)} benchmarks, so only the new ones show what to expect of your own data. For each, the model's
direction of change is fitted without the proto-forms of its family. Where the gold is an attested
language, it stands close to the ancestor and need not be it.

{scores}

Sound laws with ten or more examples, in twenty simulated families that served for no tuning. Sister
branches share no change there, and none undoes its parent's. A law is right if its branch, source and target are:

{simulated_laws()}"""
