"""Glottolog's classification: the table that we ship, or a copy of the user's."""

import lzma
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

lazy import newick

from ..errors import SoundChangeError
from .text import read_delimited, read_text

TABLE = Path(__file__).with_name("glottolog.tsv.xz")
"""Its first line credits the source. Each other has a Glottocode, its parent's, and a name."""
PSEUDO_FAMILIES = {
    "arti1236": "Artificial Language",
    "book1242": "Bookkeeping",
    "mixe1287": "Mixed Language",
    "pidg1258": "Pidgin",
    "sign1238": "Sign Language",
    "spee1234": "Speech Register",
    "unat1236": "Unattested",
    "uncl1493": "Unclassifiable",
}
"""These say nothing about descent."""


@dataclass(frozen=True)
class Classification:
    lineages: dict[str, list[str]]  # Glottocode: the codes from its family down to itself
    names: dict[str, str]


@cache
def _shipped_table() -> tuple[dict[str, str], dict[str, str]]:
    cells = re.split("[\t\n]", lzma.decompress(TABLE.read_bytes()).decode().partition("\n")[2])
    return dict(zip(cells[::3], cells[1::3])), dict(zip(cells[::3], cells[2::3]))


def shipped(codes: Collection[str]) -> Classification:
    """The lineages of those of `codes` that Glottolog classifies."""
    parents, names = _shipped_table() if any(codes) else ({}, {})
    lineages = {code: [code] for code in codes if code in parents}
    for line in lineages.values():
        while parents[line[0]]:
            line.insert(0, parents[line[0]])
    return Classification(lineages, names)


@cache
def top_families() -> frozenset[str]:
    """Their names, in lower case."""
    parents, names = _shipped_table()
    return frozenset(
        names[code].casefold() for code, parent in parents.items() if code and not parent
    )


def read_glottolog(path: Path, codes: Collection[str]) -> Classification:
    """As `shipped`, from a clone or the CLDF edition."""
    editions = [
        folder for folder in (path, path / "cldf") if (folder / "classification.nex").exists()
    ]
    if editions:
        found = _from_cldf_edition(editions[0], codes)
    elif (path / "languoids" / "tree").is_dir():
        found = _from_clone(path / "languoids" / "tree", codes)
    else:
        raise SoundChangeError(
            f"{path} is neither a clone of Glottolog (languoids/tree) nor its CLDF edition "
            "(classification.nex)."
        )
    lineages = {
        code: line for code, line in found.lineages.items() if line[0] not in PSEUDO_FAMILIES
    }
    return Classification(lineages, found.names)


def _from_cldf_edition(folder: Path, codes: Collection[str]) -> Classification:
    table = read_delimited(folder / "languages.csv", required=("ID", "Name"))
    ids = table.required("ID")
    family, language = (dict(zip(ids, table.optional(c))) for c in ("Family_ID", "Language_ID"))
    known = [code for code in codes if code in family]
    families = {family[code] or code for code in known}
    above: dict[str, list[str]] = {}
    trees = re.findall(r"tree (\w+) = \[&R\] (.+;)", read_text(folder / "classification.nex"))
    for name, text in trees:
        for node in newick.loads(text)[0].walk() if name in families else ():
            above[node.name] = [*(above[node.ancestor.name] if node.ancestor else []), node.name]
    lineages = {}
    for code in known:  # the trees end at languages, and isolates have none
        parent = language[code] or code
        line = above.get(code) or above.get(parent) or [family[code] or parent, parent]
        lineages[code] = list(dict.fromkeys([*line, code]))
    return Classification(lineages, dict(zip(ids, table.required("Name"))))


def _from_clone(tree: Path, codes: Collection[str]) -> Classification:
    lineages, names = {}, {}
    for folder, _, _ in os.walk(tree):
        if Path(folder).name in codes:
            lineages[Path(folder).name] = line = list(Path(folder).relative_to(tree).parts)
            for depth, code in enumerate(line, 1):
                if code not in names:
                    settings = read_text(tree.joinpath(*line[:depth], "md.ini"))
                    name = re.search(r"^name = (.+?)\s*$", settings, re.MULTILINE)
                    names[code] = name[1] if name else code
    return Classification(lineages, names)
