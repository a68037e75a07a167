"""The curve that turns the scorers' chances into confidence, fitted to experts' proto-forms."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.derive import FAMILIES, read_rows
from lingpy_soundchange.data import Ragged
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.weights import weight_bytes
from lingpy_soundchange.reconstruction.comparative.confidence import confidence_features
from lingpy_soundchange.reconstruction.comparative.constraints import Constraints, GivenForm
from lingpy_soundchange.reconstruction.comparative.family import Settlement
from lingpy_soundchange.reconstruction.comparative.known import Known
from lingpy_soundchange.reconstruction.comparative.placing import place
from lingpy_soundchange.reconstruction.methods import compare
from lingpy_soundchange.sounds import Inventory
from lingpy_soundchange.workflow.evaluate import read_gold
from lingpy_soundchange.workflow.reconstruct import open_case

from .families import credit

Cases = tuple[dict[str, np.ndarray], np.ndarray]  # per column: features, and whether it is right


def examples(folder: Path) -> Iterator[Cases]:
    """With no form given, with a few, and with half of them."""
    gold = {key: forms[0] for key, forms in read_gold(folder / "gold-Proto.tsv").items()}
    case = open_case(
        folder, "reconstruct", {}, tree=folder / "tree.nwk", glottolog=None, decisions=None, seed=1
    )
    extend = partial(
        Inventory.extended, symbols=[sound for form in gold.values() for sound in form]
    )
    comparison = compare(case.source.wordlist, case.evidence, case.placed.tree, case.model, extend)
    [family], ids = comparison.families, case.evidence.sets.ids
    columns = family.survey.columns
    sets = np.flatnonzero([ids[index] in gold for index in columns.sets])
    words = Ragged.from_rows(
        [comparison.inventory.index(s) for s in gold[ids[index]]] for index in columns.sets[sets]
    )
    truth = Known.of(columns, sets, words, place(family.survey, sets, words))
    for count in (0, 15, len(sets) // 2):
        chosen = np.random.default_rng(count).permutation(len(sets))[:count]
        forms = [GivenForm(columns.sets[sets[at]], family.root, tuple(words[at])) for at in chosen]
        root = Settlement(family, Constraints(forms)).ancestors[family.root]
        asked = truth.only(~root.fixed[truth.rows])
        features = confidence_features(family.survey, root.guess, root.labels, root.known)
        yield (
            {name: each[asked.rows] for name, each in features.items()},
            root.labels[asked.rows] == asked.labels,
        )


def fit(runs: Sequence[Cases]) -> Network:
    """Each run weighs the same."""
    inputs = np.vstack([np.column_stack(list(features.values())) for features, _ in runs])
    weights = np.concatenate([np.full(len(right), 100 / len(right)) for _, right in runs])
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit(inputs, np.concatenate([right for _, right in runs]), weights)
    return Network(tuple(runs[0][0]), {"0": model.coef_.T.astype(np.float32)})


def rebuild(data: Path) -> bytes:
    recipes = read_rows(FAMILIES)
    runs = [run for row in recipes for run in examples(data / "reconstruction" / row["name"])]
    sources = sorted({Path(row["source"]).stem for row in recipes})
    return weight_bytes({"curve": fit(runs)}, credit(*sources))
