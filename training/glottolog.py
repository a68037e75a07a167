"""Build the shipped table of Glottolog's classification from its CLDF edition.

python -m training.glottolog DATA/glottolog
"""

import json
import lzma
import sys
from pathlib import Path

from lingpy_soundchange.io.glottolog import TABLE, read_glottolog
from lingpy_soundchange.io.text import read_delimited


def table_of(edition: Path) -> bytes:
    codes = read_delimited(edition / "languages.csv", required=["ID"]).required("ID")
    found = read_glottolog(edition, codes)
    citation = json.loads((edition / "metadata.json").read_text("utf-8"))["citation"]
    rows = [
        f"{code}\t{line[-2] if len(line) > 1 else ''}\t{found.names[code]}"
        for code, line in sorted(found.lineages.items(), key=lambda each: each[1])
    ]
    return lzma.compress("\n".join([f"Derived from: {citation} CC BY 4.0.", *rows]).encode())


if __name__ == "__main__":
    TABLE.write_bytes(table_of(Path(sys.argv[1])))
