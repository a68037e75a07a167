"""Rebuilds the contact scorer from simulations alone: `python -m training.flow`."""

import argparse
from pathlib import Path

import numpy as np
import torch

from lingpy_soundchange.flow import scorer
from lingpy_soundchange.flow.lexicon import FEWEST_LANGUAGES
from lingpy_soundchange.progress import progress

from .flow_fitting import train_scorer
from .flow_lessons import HISTORIES, lesson_of, training_scenario

EPOCHS = 16
SEEDS = (1, 2, 3)
_CREDIT = "Trained on simulated histories only, which extend the model of Dellert (2019)."


def save(networks: list[dict[str, np.ndarray]], path: Path) -> None:
    small = {name: np.array([each[name] for each in networks], np.float16) for name in networks[0]}
    np.savez_compressed(path, format_version=scorer.FORMAT_VERSION, credit=_CREDIT, **small)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.flow", description=__doc__)
    parser.add_argument("--histories", type=int, default=HISTORIES)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--output", type=Path, default=Path(scorer.__file__).with_suffix(".npz"))
    args = parser.parse_args()
    torch.set_num_threads(1)
    scenarios = map(training_scenario, progress(range(args.histories), "Simulating"))
    lessons = [
        lesson_of(each) for each in scenarios if len(each.wordlist.languages) >= FEWEST_LANGUAGES
    ]
    save([train_scorer(lessons, args.epochs, seed) for seed in SEEDS], args.output)


if __name__ == "__main__":
    main()
