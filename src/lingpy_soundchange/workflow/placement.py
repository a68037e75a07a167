"""The tree for a dataset: the user's, the authors' or Glottolog's, else one inferred."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..data import CognateSets, Tree
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..io import catalogs, trees
from ..io.basis import SETS, TREE, WORDS
from ..io.cldf import made_by
from ..io.glottolog import Classification, read_glottolog, shipped, top_families
from ..io.source import Source
from ..io.tables import Table
from ..io.tree_tables import tree_tables
from ..notes import Notes
from ..trees.assembly import Assembly, pruned
from ..trees.naming import proto_name, with_names
from .inference import Gathered, resolved
from .inputs import PathArgument, others_rest_on

_INFERRED = "inferred from the cognates"
_INFERRED_ON_REQUEST = f"{_INFERRED}, as asked"
_TREE_TABLE = "the dataset's own"
_SHIPPED, _OWN_GLOTTOLOG = "Glottolog 5.1", "Glottolog"
_FROM_FILE = "the file "


@dataclass(frozen=True, eq=False)
class PlacedTree:
    source: Source
    tree: Tree
    origin: str
    gathered: Gathered | None = None  # where words were aligned to root the tree

    def tables(self) -> list[Table]:
        basis = () if _is_the_users(self.origin) else (WORDS, SETS)
        return tree_tables(self.tree, self.source.wordlist, self.origin, basis)


def _is_the_users(origin: str) -> bool:
    """Any other tree follows from the data, and is made anew when these change."""
    follows = origin in (_SHIPPED, _TREE_TABLE, "the dataset's TreeTable")
    return not (follows or origin.startswith(_INFERRED))


def holder_of_tree(source: Source, command: str) -> Source | None:
    """The result whose nodes.csv holds for this run, unless the user names a tree."""
    if source.earlier and others_rest_on(source.earlier, TREE, command):
        return source.earlier
    origin = trees.from_earlier_run(source.files)[1]
    if source.current("nodes.csv") and (
        _is_the_users(origin) or others_rest_on(source, TREE, command)
    ):
        return source
    return None


def tree_of(
    source: Source,
    sets: CognateSets,
    tree: PathArgument = None,
    glottolog: PathArgument = None,
    *,
    without: Collection[int] = (),
    including: Collection[int] = (),
    keep: Collection[str] = (),
    command: str = "",
    seed: int = 1,
) -> PlacedTree:
    """A tree per family, with a leaf for each attested language that has forms.

    Languages in `without` get no leaf, and proto-languages only if they are in `including`.
    Glottolog's nodes in `keep` stay even with one child.
    """
    assembly = Assembly(source.wordlist, sets, _daughters(source, without, including), source.notes)
    languages = {index: source.wordlist.languages[index] for index in assembly.languages}
    holder = None if glottolog or tree else holder_of_tree(source, command)
    if not (holder or glottolog or tree):
        tree = (
            trees.INFER if trees.from_earlier_run(source.files)[1] == _INFERRED_ON_REQUEST else None
        )
    own = glottolog or (catalogs.configured("glottolog") if source.use_config else None)
    codes = {language.glottocode for language in languages.values()}
    known = read_glottolog(Path(own), codes) if own else shipped(codes)

    roots, origin = list[Clade](), _INFERRED_ON_REQUEST
    if tree != trees.INFER:
        roots, origin = _labelled_tree(assembly, source, tree, holder)
        if not roots:
            roots = _classified(assembly, known, keep)
            origin = (_OWN_GLOTTOLOG if own else _SHIPPED) if roots else _INFERRED
            if not roots and (own or any(codes)):
                source.notes.say("Glottolog classifies none of the languages")
    inferred = source.earlier and source.earlier.files.dataset.get("nodes.csv")
    if inferred and made_by(inferred) == "tree" and not (tree or origin.startswith(_INFERRED)):
        source.notes.say(
            "The inferred tree in the output folder is replaced; --tree infer keeps it"
        )
    roots, gathered = resolved(source, assembly, roots, seed)
    return PlacedTree(source, _named(assembly, roots, known), origin, gathered)


def _daughters(source: Source, without: Collection[int], including: Collection[int]) -> list[int]:
    wordlist, notes, languages = source.wordlist, source.notes, []
    for index, size in enumerate(np.bincount(wordlist.language, minlength=len(wordlist.languages))):
        language = wordlist.languages[index]
        if index in without:
            continue
        if not size:
            notes.count("Languages left out, as they have no forms", language.id)
        elif language.is_proto and index not in including:
            notes.count("Proto-languages left out, as they are no daughters", language.name)
        else:
            languages.append(index)
    if not languages:
        raise SoundChangeError(f"{source.name} has no attested language with forms.")
    return languages


def _labelled_tree(
    assembly: Assembly, source: Source, path: PathArgument, holder: Source | None
) -> tuple[list[Clade], str]:
    if path is not None:
        roots, origin = trees.from_file(Path(path), source.notes), _FROM_FILE + Path(path).name
    elif holder:
        roots, origin = trees.from_earlier_run(holder.files)
    else:
        roots, origin = trees.from_tree_table(source.files, source.notes), _TREE_TABLE
    example = next((node.label for root in roots for node in root.walk() if not node.children), "")
    notes = Notes() if source.reading.only else source.notes
    trees.put_languages(roots, source.wordlist.languages, assembly.languages, notes)
    roots = assembly.split_families(assembly.rooted(roots, None))
    if path is not None and not roots:
        language = source.wordlist.languages[assembly.languages[0]].id
        raise SoundChangeError(
            f"No leaf of {Path(path).name} (such as {example!r}) is a language of the dataset "
            f"(such as {language!r}). Label the leaves with language IDs, names or Glottocodes."
        )
    return roots, origin


def _classified(assembly: Assembly, known: Classification, keep: Collection[str]) -> list[Clade]:
    languages = {index: assembly.wordlist.languages[index] for index in assembly.languages}
    codes = {code for line in known.lineages.values() for code in line}
    names = set(map(proto_name, keep))
    keep = {*keep, *(code for code in codes if proto_name(known.names.get(code, code)) in names)}
    for index in _miscoded(assembly, known):
        del languages[index]
    return assembly.without_strays(pruned(trees.from_glottolog(known, languages), keep))


def _miscoded(assembly: Assembly, known: Classification) -> list[int]:
    """Languages whose code puts them among another family of the dataset, away from their own.

    One such language would draw all its close relatives into the wrong tree.
    """
    languages = assembly.wordlist.languages
    cells = {
        index: (family, line[0])
        for index, family in assembly.declared.items()
        if family and (line := known.lineages.get(languages[index].glottocode))
    }
    counts = Counter(cells.values())
    outvoted = {
        cell
        for cell, count in counts.items()
        if all(any(n > count and each[k] == cell[k] for each, n in counts.items()) for k in (0, 1))
    }
    return [index for index, cell in cells.items() if cell in outvoted]


def _named(assembly: Assembly, roots: list[Clade], known: Classification) -> Tree:
    nodes = [node for root in roots for node in root.walk()]
    inner = [node for node in nodes if node.children]
    coded = [node.label for node in inner if re.fullmatch(r"[a-z0-9]{4}\d{4}", node.label)]
    names = known.names or shipped(coded).names
    for node in inner:
        if node.label in coded and (name := node.name or names.get(node.label)):
            node.name = proto_name(name)
    unnamed = [not node.title for node in nodes]
    languages = {index: assembly.wordlist.languages[index] for index in assembly.languages}
    lineages = {at: known.lineages.get(each.glottocode, []) for at, each in languages.items()}
    families = {at: each.family for at, each in languages.items() if assembly.declared[at]}
    # Datasets give the whole family here, even if their languages are one branch of it.
    titles = {
        family: f"Root ({family})" if family.casefold() in top_families() else proto_name(family)
        for family in set(families.values())
    }
    roots_of = {at: titles[family] for at, family in families.items()}
    return with_names(Tree.from_clades(roots), unnamed, lineages, names, roots_of)
