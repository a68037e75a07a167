"""Cognate sets as binary characters, with the tree, in the Nexus that all its readers accept."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..data import CognateSets, Tree, Wordlist
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..io.newick_text import to_newick
from ..trees.assembly import pruned

_NOT_IN_COMMENTS = re.compile("[][;'\"\x00-\x1f]")  # readers differ on these
_ZERO_BRANCHES = "[An inner branch of length 0 only resolves a polytomy, and claims no subgroup.]"
_LONGEST_LABEL = 80  # MrBayes takes 99


@dataclass(frozen=True, eq=False)
class CharacterMatrix:
    """A character is a cognate set in one meaning."""

    languages: list[int]
    concept: np.ndarray  # per character, in ascending order
    set_index: np.ndarray  # per character
    states: np.ndarray  # (languages, characters), as the bytes 0, 1 and ?


def character_matrix(
    wordlist: Wordlist,
    sets: CognateSets,
    loans: np.ndarray,
    languages: Collection[int] | None = None,
) -> CharacterMatrix:
    """Without `loans` and reconstructions. A meaning with no judged word is missing data."""
    keep = (wordlist.attested & ~loans)[sets.form]
    if languages is not None:
        keep &= np.isin(wordlist.language[sets.form], list(languages))
    forms = sets.form[keep]
    taxa, row = np.unique(wordlist.language[forms], return_inverse=True)
    if len(taxa) < 2:
        raise SoundChangeError("A matrix needs two languages with inherited words in cognate sets.")
    keys = wordlist.concept[forms] * np.int64(len(sets)) + sets.set_index[keep]
    characters, column = np.unique(keys, return_inverse=True)
    concept, set_index = np.divmod(characters, len(sets))
    judged = np.zeros((len(taxa), len(wordlist.concepts)), bool)
    judged[row, wordlist.concept[forms]] = True
    states = np.where(judged[:, concept], np.uint8(ord("0")), np.uint8(ord("?")))
    states[row, column] = ord("1")
    return CharacterMatrix(taxa.tolist(), concept, set_index, states)


def _plain(text: str) -> str:
    letters = (
        sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign)
    )
    return re.sub("[^A-Za-z0-9]+", "_", "".join(letters)).strip("_")[:_LONGEST_LABEL]


def labels(choices: Iterable[Sequence[str]], prefix: str) -> list[str]:
    """For each item, the first of its texts that makes a label. MrBayes reads no quoted ones, and
    a number would stand for a position."""
    found: dict[str, str] = {}
    for texts in choices:
        plain = list(map(_plain, texts))
        wanted = next(
            (each for each in plain if each[:1].isalpha()), f"{prefix}_{plain[0] or len(found) + 1}"
        )
        label, repeat = wanted, 1
        while label.casefold() in found or label.casefold() in ("end", "endblock", "all"):
            repeat += 1
            label = f"{wanted}_{repeat}"
        found[label.casefold()] = label
    return list(found.values())


def taxon_labels(wordlist: Wordlist, matrix: CharacterMatrix) -> list[str]:
    languages = (wordlist.languages[at] for at in matrix.languages)
    return labels(((each.id, each.name) for each in languages), "language")


def nexus_bytes(
    wordlist: Wordlist, sets: CognateSets, matrix: CharacterMatrix, tree: Tree | None
) -> bytes:
    taxa, count = taxon_labels(wordlist, matrix), len(matrix.concept)
    concepts, starts = np.unique(matrix.concept, return_index=True)
    named = (wordlist.concepts[at] for at in concepts)
    meanings = dict(zip(concepts.tolist(), labels(((c.name, c.id) for c in named), "concept")))
    characters = labels(
        ([f"{meanings[c]}_{sets.ids[at]}"] for c, at in zip(matrix.concept, matrix.set_index)),
        "set",
    )
    width = max(map(len, taxa))
    lines = [
        "#NEXUS",
        "",
        "BEGIN DATA;",
        f"DIMENSIONS NTAX={len(taxa)} NCHAR={count};",
        'FORMAT DATATYPE=STANDARD MISSING=? GAP=- SYMBOLS="01";',
        "MATRIX",
        *(f"{taxon:{width}} {row.tobytes().decode()}" for taxon, row in zip(taxa, matrix.states)),
        ";",
        "END;",
        "",
        "BEGIN ASSUMPTIONS;",
        *(
            f"CHARSET {meaning} = {start + 1}-{stop};"
            for meaning, start, stop in zip(meanings.values(), starts, [*starts[1:], count])
        ),
        "END;",
    ]
    if tree is not None:
        newick = _newick(tree, dict(zip(matrix.languages, taxa)))
        lines += ["", _ZERO_BRANCHES, "BEGIN TREES;", f"TREE soundchange = [&R] {newick}", "END;"]
    names = (_NOT_IN_COMMENTS.sub(" ", wordlist.languages[at].name) for at in matrix.languages)
    lines += ["", "[Each taxon, with its name:", *map(" = ".join, zip(taxa, names)), "]"]
    # In a comment, as MrBayes refuses a file with labels for its characters.
    numbered = (f"{number} {label}" for number, label in enumerate(characters, 1))
    lines += ["", "[Each character, with its meaning and its cognate set:", *numbered, "]"]
    return "".join(f"{line}\n" for line in lines).encode()


def _newick(tree: Tree, taxa: dict[int, str]) -> str:
    """One tree with every taxon as a tip: an attested ancestor beside its daughters, and separate
    families under one root. It is binary, as MrBayes refuses a file with any other."""
    clades = [Clade(length=float(length)) for length in tree.length]
    top, unplaced = Clade(), dict(taxa)
    for node, (parent, language) in enumerate(zip(tree.parent.tolist(), tree.language.tolist())):
        (clades[parent] if parent >= 0 else top).children.append(clades[node])
        if language in unplaced:
            if tree.children[node]:
                clades[node].children.append(Clade(length=0.0))
            tip = (clades[node].children or [clades[node]])[-1]
            tip.label, tip.language = unplaced.pop(language), language
    top.children += [Clade(label, language=language) for language, label in unplaced.items()]
    (root,) = pruned([top], ())
    below = root.walk()[1:]
    if any(np.isnan(clade.length) for clade in below):  # programs take all lengths or none
        for clade in below:
            clade.length = 1.0
    for clade in root.walk():
        while len(own := clade.children) > 2:
            pairs = (own[at : at + 2] for at in range(0, len(own), 2))
            clade.children = [
                Clade(children=two, length=0.0) if two[1:] else two[0] for two in pairs
            ]
    return to_newick(Tree.from_clades([root]), 0, inner_labels=False)
