"""Fit the shipped weights to all the data, and write them into the package."""

import argparse
from pathlib import Path

import numpy as np

import lingpy_soundchange
from lingpy_soundchange.alignment.network import FORMAT

from . import aligner, cognates

PACKAGE = Path(lingpy_soundchange.__file__).parent


def save(path: Path, arrays: dict[str, np.ndarray], sources: list[str]) -> None:
    credit = f"Trained on these datasets (CC BY 4.0): {', '.join(sources)}"
    np.savez_compressed(path, format=FORMAT, credit=credit, **arrays)
    print(f"Wrote {path}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    parser.add_argument("model", choices=("aligner", "cognates"))
    args = parser.parse_args()
    if args.model == "aligner":
        model = aligner.fit_aligner(aligner.read_corpora(args.data))
        sources = [f"lexibank/{name}" for name in ("bdpa", *aligner.LEXIBANK)]
        save(PACKAGE / "alignment" / "aligner.npz", model.arrays("pairs"), sources)
    else:
        scorer = cognates.fit_scorer(cognates.read_corpora(args.data))
        sources = [f"lexibank/{name}" for name in cognates.LEXIBANK]
        save(PACKAGE / "cognates" / "scorer.npz", scorer.arrays(), sources)


main()
