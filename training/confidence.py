"""The curve that turns posteriors into confidence, fitted to experts' proto-forms."""

import re
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.linear_model import LogisticRegression

import lingpy_soundchange as sc
from lingpy_soundchange.evaluation.forms import closest
from lingpy_soundchange.reconstruction import methods
from lingpy_soundchange.reconstruction.regular import confidence
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold

from .families import TUNED

MODULE = Path(confidence.__file__)


def examples(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Per sound at the root: its evidence, and whether the expert has it too."""
    with mock.patch.object(methods, "calibrated", lambda history, doubts, kinds: doubts):
        result = sc.reconstruct(folder, tree=folder / "tree.nwk")
    history, kinds = result.outcome.history, result.source.wordlist.inventory.kinds
    inputs, _ = confidence.sound_evidence(history, result.outcome.doubts, kinds)
    before = np.append(0, np.cumsum(history.states.values > 0))[history.states.offsets]
    gold, rows, right = read_gold(folder / "gold-Proto.tsv"), [], []
    for key, form in result.at().items():
        if key in gold:
            pairs = closest(plain_sounds(form.segments), gold[key])[1]
            right += [ours == theirs for ours, theirs in pairs if ours != "-"]
            first = before[history.subtrees.offsets[form.set_index]]
            rows += range(first, first + len(form.segments))
    return inputs[rows], np.array(right)


def fit(families: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Each family weighs the same."""
    inputs, right = map(np.concatenate, zip(*families))
    weights = np.concatenate([np.full(len(each), 500 / len(each)) for _, each in families])
    return (
        LogisticRegression(fit_intercept=False, max_iter=1000).fit(inputs, right, weights).coef_[0]
    )


def rebuild(data: Path) -> bytes:
    """The module, with its WEIGHTS fitted anew."""
    weights = fit([examples(data / "reconstruction" / name) for name in TUNED]).round(2).tolist()
    line = f"WEIGHTS = np.array({weights})"
    return re.sub("(?m)^WEIGHTS = .*", line, MODULE.read_text(encoding="utf-8")).encode()
