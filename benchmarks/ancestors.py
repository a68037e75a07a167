"""Proto-forms where the expert's other forms are given, beside LingRex."""

import tempfile
from pathlib import Path

import numpy as np

import lingpy_soundchange as sc
from lingpy_soundchange.evaluation.forms import score_forms
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold

from . import peers
from .reconstruction import blind_models, by_tuning, families_of, reflexes, write_rows

FOLDS = 10
MOST_SETS = 1000  # as LingRex's SVM needs hours for more


def cross_validate(folder: Path, model: Path, scratch: Path) -> list[float]:
    """Our NED, LingRex's, and their ratio."""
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
        options = {"tree": folder / "tree.nwk", "model": model, "nodes": "Proto"}
        forms = sc.reconstruct(path, ancestors=f"{peers.GOLD}=Proto", **options).at("Proto")
        ours |= {key: plain_sounds(forms[key].segments) for key in hidden & forms.keys()}
        known = {key for _, key, _ in given}
        training = [row for row in words if row[1] in known] + given
        theirs |= peers.lingrex_svm(training, [row for row in words if row[1] in hidden])
    scores = [score_forms(each, {key: gold[key] for key in keys}).ned for each in (ours, theirs)]
    return [*scores, scores[0] / scores[1]]


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        models = blind_models(data, Path(scratch))
        rows = {
            name: cross_validate(data / "reconstruction" / name, models[family], Path(scratch))
            for name, family in families_of(data).items()
        }
    return section(rows)


def section(rows: dict[str, list[float]]) -> str:
    return f"""## Proto-forms with a given ancestor

NED, tones included, in {FOLDS}-fold cross-validation on at most {MOST_SETS:,} sets: nine tenths of the expert's
forms are given. Both methods get the same folds.

{by_tuning(["`--ancestor`", "LingRex SVM", "Ratio"], rows, "Mean", lambda rows: rows.mean(axis=0))}"""
