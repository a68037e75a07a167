"""IQ-TREE on binary characters: `python -m benchmarks.iqtree MATRIX SECONDS`.

The matrix has a row per language. Nothing is printed if the CPU seconds run out.
"""

import os
import signal
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

# piqtree's `build_tree` names only the models for DNA and proteins; its binding takes any.
from _piqtree import iq_build_tree

MODEL = "GTR2+FO+G4"


def search(rows: list[str], seconds: int) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)  # ends the process
    found = iq_build_tree([f"L{at}" for at in range(len(rows))], rows, MODEL, 1, 0, 1, "")
    print(yaml.safe_load(found)["PhyloTree"]["newick"], flush=True)


if __name__ == "__main__":
    matrix = Path(sys.argv[1]).read_text(encoding="ascii").split()
    with TemporaryDirectory() as folder, chdir(folder):  # it leaves files behind
        if not (child := os.fork()):
            search(matrix, int(sys.argv[2]) if sys.argv[2:] else 0)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    sys.exit(status not in (0, -signal.SIGPROF))
