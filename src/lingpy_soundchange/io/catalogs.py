"""CLTS and Glottolog, where the user has a copy. Neither is required."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import SoundChangeError
from ..sounds import Resolver
from .text import read_delimited, read_text

# Glottolog's pseudo-families, which say nothing about descent.
_NO_FAMILY = frozenset(
    ["arti1236", "book1242", "mixe1287", "pidg1258", "sign1238", "spee1234", "unat1236", "uncl1493"]
)


def configured(catalog: str) -> Path | None:
    """The clone that `cldfbench catconfig` has set up."""
    from cldfcatalog import Config

    try:
        path = Config.from_file().get_clone(catalog)
    except (KeyError, OSError):
        return None
    return path if path.is_dir() else None


def clts_resolver(path: Path) -> Resolver:
    """Loading CLTS takes a while, so it waits for the first symbol that linse lacks."""
    systems = path / "pkg" / "transcriptionsystems"
    if not (systems / "bipa").is_dir():
        raise SoundChangeError(f"{path} is not a copy of CLTS: it has no pkg/transcriptionsystems.")

    @cache
    def bipa() -> Any:
        from pyclts import TranscriptionSystem

        return TranscriptionSystem(systems / "bipa", systems / "transcription-system-metadata.json")

    def resolve(symbol: str) -> tuple[str, str] | None:
        try:
            sound = bipa()[symbol]
        except ValueError:
            return None
        kinds = ("consonant", "vowel", "tone", "diphthong", "cluster")
        name = sound.name or ""
        return (str(sound), name) if name.endswith(kinds) else None

    return resolve


@dataclass(frozen=True)
class Classification:
    lineages: dict[str, list[str]]  # Glottocode: the codes from its family down to itself
    names: dict[str, str]


def read_glottolog(path: Path, codes: Collection[str]) -> Classification:
    """The lineages of those of `codes` that Glottolog classifies."""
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
    lineages = {code: line for code, line in found.lineages.items() if line[0] not in _NO_FAMILY}
    return Classification(lineages, found.names)


def _from_cldf_edition(folder: Path, codes: Collection[str]) -> Classification:
    import newick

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
