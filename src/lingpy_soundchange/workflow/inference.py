"""Shapes and roots for the families that have no tree."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..data import Tree
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..io.source import Source
from ..learning.weights import shipped
from ..notes import Notes
from ..reconstruction.losses import find_losses
from ..reconstruction.methods import Evidence
from ..trees.assembly import Assembly, languages_below
from ..trees.consensus import Unrooted, consensus
from ..trees.inference import inferred
from ..trees.rooting import Innovations
from .evidence import gather


@dataclass(frozen=True, eq=False)
class Gathered:
    """The aligned reflexes, which depend on the families but not on their shapes."""

    evidence: Evidence
    notes: Notes  # they concern only those who reconstruct from the evidence

    def on(self, tree: Tree, source: Source) -> Evidence:
        for note in self.notes:
            source.notes.count(note.text, note.example, note.count)
        wordlist = source.wordlist
        language = wordlist.language[self.evidence.sets.form]
        return replace(self.evidence, leaf=tree.node_of_language(len(wordlist.languages))[language])


def resolved(
    source: Source, assembly: Assembly, given: Sequence[Clade], seed: int
) -> tuple[list[Clade], Gathered | None]:
    """A tree for every family, and the alignments if any were made to root one."""
    wordlist, roots = source.wordlist, assembly.complete(given)
    stars = [at for at in range(len(given), len(roots)) if roots[at].children]
    gathered = None
    if any(len(roots[at].children) > 2 for at in stars):
        gathered = _gathered(source, assembly, roots)

    def findings(languages: Sequence[int]) -> tuple[Unrooted, Innovations | None]:
        losses = find_losses(wordlist, gathered.evidence, languages) if gathered else None
        return consensus(wordlist, assembly.sets, languages, assembly.kinship, seed), losses

    for at in stars:
        leaves = [leaf for leaf in roots[at].children if leaf.language not in assembly.unjudged]
        unjudged = [each for each in languages_below(roots[at]) if each in assembly.unjudged]
        if len(leaves) > 2:
            root = inferred(leaves, findings, shipped("rooting")["scorer"])
        elif len(leaves) == 2:
            distance = assembly.kinship.distance[leaves[0].language, leaves[1].language]
            leaves[0].length = leaves[1].length = round(distance / 2, 4)
            root = Clade(children=leaves, support=1)
        else:
            root = leaves[0] if leaves else assembly.leaf(unjudged.pop(0))
        roots[at] = assembly.at_root(root, unjudged)
    return roots, gathered


def _gathered(source: Source, assembly: Assembly, roots: list[Clade]) -> Gathered | None:
    quiet = copy.copy(source)
    quiet.notes = Notes()
    try:
        evidence = gather(quiet, assembly.sets, Tree.from_clades(roots), source.wordlist.loan)
    except SoundChangeError as error:
        source.notes.say(f"The tree was rooted without sound changes. {error}")
        return None
    return Gathered(evidence, quiet.notes)
