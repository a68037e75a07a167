"""Cognate sets and a tree for a dataset: its own where it has them, else made on the spot."""

from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from ..data import CognateSets, Tree
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..io import catalogs, trees
from ..io.source import Source
from ..io.tables import Table
from ..io.tree_tables import tree_tables
from ..phylogeny.assembly import Assembly, pruned

PathArgument = str | PathLike[str] | None
_INFERRED = "inferred from the cognates"
_TREE_TABLE = "the dataset's TreeTable"


@dataclass(frozen=True, eq=False)
class Judgements:
    source: Source
    sets: CognateSets
    detected: bool

    def tables(self) -> list[Table]:
        if not self.detected:
            return []
        from .cognates import cognate_tables

        return cognate_tables(self.source, self.sets)


def cognates_of(source: Source, seed: int = 1) -> Judgements:
    if source.cognates is not None:
        return Judgements(source, source.cognates, False)
    source.require_segments()
    from ..cognates import detect

    source.notes.say("The dataset has no cognate judgements, so cognates were detected")
    return Judgements(source, detect(source.wordlist, seed=seed), True)


@dataclass(frozen=True, eq=False)
class PlacedTree:
    source: Source
    tree: Tree
    origin: str

    def tables(self) -> list[Table]:
        return tree_tables(self.tree, self.source.wordlist, self.origin)


def tree_of(
    source: Source,
    sets: CognateSets,
    tree: PathArgument = None,
    glottolog: PathArgument = None,
    *,
    without: Collection[int] = (),
    keep: Collection[str] = (),
) -> PlacedTree:
    """A tree per family, with a leaf for each attested language that has forms.

    Languages in `without` get no leaf. Glottolog's nodes in `keep` stay even with one child.
    """
    wordlist, notes = source.wordlist, source.notes
    languages = []
    for index, size in enumerate(np.bincount(wordlist.language, minlength=len(wordlist.languages))):
        language = wordlist.languages[index]
        if index in without:
            continue
        if not size:
            notes.count("Languages left out, as they have no forms", language.id)
        elif language.is_proto:
            notes.count("Proto-languages left out, as they are no daughters", language.name)
        else:
            languages.append(index)
    if not languages:
        raise SoundChangeError(f"{source.name} has no attested language with forms.")
    assembly = Assembly(wordlist, sets, languages, notes)
    roots, origin = _labelled_tree(assembly, source, tree, use_earlier=glottolog is None)
    glottolog = glottolog or (catalogs.configured("glottolog") if source.use_config else None)
    if not roots and glottolog:
        roots = trees.from_glottolog(Path(glottolog), {i: wordlist.languages[i] for i in languages})
        roots, origin = assembly.without_strays(pruned(roots, keep)), "Glottolog"
        if not roots:
            notes.say("Glottolog classifies none of the languages")
    return PlacedTree(source, assembly.complete(roots), origin if roots else _INFERRED)


def _labelled_tree(
    assembly: Assembly, source: Source, path: PathArgument, use_earlier: bool
) -> tuple[list[Clade], str]:
    if path is not None:
        roots, origin = trees.from_file(Path(path)), f"the file {Path(path).name}"
    else:
        roots, origin = trees.from_earlier_run(source) if use_earlier else ([], "")
        if not roots or origin in (_INFERRED, _TREE_TABLE):  # these follow the data
            roots, origin = trees.from_tree_table(source), _TREE_TABLE
    example = next((node.label for root in roots for node in root.walk() if not node.children), "")
    trees.put_languages(roots, source.wordlist.languages, assembly.languages, source.notes)
    roots = assembly.split_families(pruned(roots, None))
    if path is not None and not roots:
        language = source.wordlist.languages[assembly.languages[0]].id
        raise SoundChangeError(
            f"No leaf of {Path(path).name} (such as {example!r}) is a language of the dataset "
            f"(such as {language!r}). Label the leaves with language IDs, names or Glottocodes."
        )
    return roots, origin
