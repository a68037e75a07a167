"""Reading and writing the largest dataset, beside pycldf."""

import json
from pathlib import Path

from .harness import python, table

_OURS = """
import gc, json, sys, tempfile, time
import lingpy_soundchange as sc
from lingpy_soundchange.io.source import open_source

gc.disable()
started = time.process_time()
source = open_source(sys.argv[1], use_config=False)
source.cognates
read = time.process_time() - started
result = sc.reconstruct(source, tree=sys.argv[1] + "/tree.nwk", method="parsimony")
with tempfile.TemporaryDirectory() as folder:
    started = time.process_time()
    result.write(folder)
    print(json.dumps([read, time.process_time() - started]))
"""
_PYCLDF = """
import sys, time, pycldf

dataset = next(pycldf.iter_datasets(sys.argv[1]))
started = time.process_time()
rows = [list(table) for table in dataset.tables]
print(time.process_time() - started)
"""


def run(data: Path) -> str:
    abvd = data / "reconstruction" / "abvd"
    read, written = json.loads(python(_OURS, abvd).output.splitlines()[-1])
    theirs = float(python(_PYCLDF, abvd).output.splitlines()[-1])
    rows = [
        ["pycldf, reading the tables", f"{theirs:.1f}", "1.00"],
        ["Reading words and sets", f"{read:.1f}", f"{read / theirs:.2f}"],
        ["Spelling out and writing a reconstruction", f"{written:.1f}", f"{written / theirs:.2f}"],
    ]
    return f"""
## Reading and writing

All of ABVD, within one process.

{table(["Job", "CPU s", "Ratio"], rows)}
"""
