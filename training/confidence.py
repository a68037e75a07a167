"""Fit the curve that turns posteriors into confidence, and score it on families left out.

Run `python -m training.confidence DATA`, and copy the weights it prints to
reconstruction/regular/confidence.py.
"""

import sys
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.linear_model import LogisticRegression

import lingpy_soundchange as sc
from lingpy_soundchange.evaluation.forms import closest
from lingpy_soundchange.reconstruction import methods
from lingpy_soundchange.reconstruction.regular.confidence import sound_evidence
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold


def examples(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Per sound at the root: its evidence, and whether the expert has it too."""
    with mock.patch.object(methods, "calibrated", lambda history, doubts, kinds: doubts):
        result = sc.reconstruct(folder, tree=folder / "tree.nwk")
    history, kinds = result.outcome.history, result.source.wordlist.inventory.kinds
    inputs, _ = sound_evidence(history, result.outcome.doubts, kinds)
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


if __name__ == "__main__":
    folders = sorted(
        path.parent for path in Path(sys.argv[1]).glob("reconstruction/*/gold-Proto.tsv")
    )
    found = {folder.name: examples(folder) for folder in folders}
    for name, (inputs, right) in found.items():
        weights = fit([each for other, each in found.items() if other != name])
        confidence = np.mean(1 / (1 + np.exp(-inputs @ weights)))
        print(f"{name}, left out: confidence {confidence:.3f}, accuracy {right.mean():.3f}")
    print("WEIGHTS =", fit(list(found.values())).round(2).tolist())
