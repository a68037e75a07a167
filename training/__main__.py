"""Fit the shipped weights and constants anew, and write them into the package."""

import argparse
import time
from pathlib import Path

import lingpy_soundchange
from lingpy_soundchange.learning.weights import shipped_path

from . import (
    aligner,
    analogies,
    change,
    cognates,
    comparative,
    confidence,
    contacts,
    loans,
    partial,
    rooting,
    vectors,
)

PACKAGE = Path(lingpy_soundchange.__file__).parent
# Each with the file that it gives. A part may need the ones before it.
PARTS = {
    "vectors": (vectors.rebuild, shipped_path("vectors")),
    "aligner": (aligner.rebuild, shipped_path("aligner")),
    "cognates": (cognates.rebuild, shipped_path("cognates")),
    "partial": (partial.rebuild, shipped_path("partial")),
    "change": (change.rebuild, shipped_path("change")),
    "comparative": (comparative.rebuild, shipped_path("comparative")),
    "analogy": (analogies.rebuild, shipped_path("analogy")),
    "confidence": (confidence.rebuild, shipped_path("confidence")),
    "contacts": (contacts.rebuild, shipped_path("contacts")),
    "rooting": (rooting.rebuild, shipped_path("rooting")),
    "loans": (loans.rebuild, shipped_path("loans")),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: {' '.join(PARTS)}")
    parser.add_argument("--output", type=Path, default=PACKAGE, help="to write elsewhere")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part {min(unknown)}")
    for name, (rebuild, shipped) in PARTS.items():
        if name in (args.parts or PARTS):
            started, path = time.process_time(), args.output / shipped.relative_to(PACKAGE)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(rebuild(args.data))
            print(f"Wrote {path} after {time.process_time() - started:.0f} CPU seconds", flush=True)


main()
