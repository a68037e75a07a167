"""Reconstruct proto-forms and sound laws."""

import dataclasses
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ..change import load_model
from ..change.storage import model_bytes
from ..errors import SoundChangeError
from ..io import reconstruction_tables as tables
from ..io.alignment_text import lay_out
from ..io.reading import ReadingOptions
from ..io.source import open_source
from ..io.tables import Table
from ..reconstruction.methods import METHODS, Evidence, Outcome, apply_method
from ..reconstruction.protoforms import ProtoForm, SoundLaw, spell_laws, spell_protoforms
from .ancestors import find_inner_node, find_language, with_ancestors
from .evidence import gather
from .inputs import Judgements, PathArgument, cognates_of
from .placement import PlacedTree, tree_of
from .result import Result

_SHOWN_SETS, _SHOWN_REFLEXES, _SHOWN_LAWS = 5, 4, 5


@dataclass(frozen=True, eq=False)
class Reconstruction(Result):
    command = "reconstruct"

    judgements: Judgements
    placed: PlacedTree
    evidence: Evidence
    outcome: Outcome
    rows: np.ndarray  # the inner nodes of the history that were asked for

    @cached_property
    def protoforms(self) -> tuple[ProtoForm, ...]:
        return tuple(self._spell(self.rows))

    @cached_property
    def laws(self) -> tuple[SoundLaw, ...]:
        return tuple(
            spell_laws(self.outcome, self.source.wordlist, self.evidence, self.placed.tree)
        )

    def at(self, node: str | None = None) -> dict[str, ProtoForm]:
        """By cognate set, the form of every set with a reflex below a node, by default the root."""
        tree = self.placed.tree
        largest = max(tree.roots, key=lambda root: tree.end[root] - root)
        index = largest if node is None else find_inner_node(tree, node)
        rows = np.flatnonzero(self.outcome.history.subtrees.node == index)
        return {form.cognateset: form for form in self._spell(rows)}

    def _spell(self, rows: np.ndarray) -> Iterator[ProtoForm]:
        wordlist, tree = self.source.wordlist, self.placed.tree
        return spell_protoforms(self.outcome, wordlist, self.evidence, tree, rows)

    def tables(self) -> list[Table]:
        wordlist, evidence, outcome = self.source.wordlist, self.evidence, self.outcome
        layout = lay_out(wordlist, evidence.sets, outcome.history.alignments)
        made = [
            *self.judgements.tables(),
            *self.placed.tables(),
            tables.protoform_table(self._spell(self.rows), layout),
            tables.alignment_table(wordlist, evidence.sets, layout),
        ]
        if outcome.laws is not None:
            made += tables.law_tables(self.laws)
            if self.options["ancestors"]:
                tree = self.placed.tree
                made.append(
                    tables.disagreement_table(outcome.disagreements, wordlist, evidence, tree)
                )
        return made

    def describe(self) -> list[str]:
        tree, history = self.placed.tree, self.outcome.history
        sets = np.unique(history.set_index[self.rows])
        families = f" in {len(tree.roots)} families" if len(tree.roots) > 1 else ""
        lines = [
            f"{self.source.name}: {len(self.rows):,} proto-forms for {len(sets):,} cognate sets, "
            f"by the method {self.options['method']}.",
            f"Tree: {self.placed.origin}, with {tree.is_leaf.sum():,} languages{families}.",
            "",
            *self._examples(),
        ]
        if self.laws:
            names = dict(zip(tree.ids, tree.names))
            lines += ["", f"{len(self.laws):,} sound laws, among them:"]
            for law in sorted(self.laws, key=lambda law: -len(law.examples))[:_SHOWN_LAWS]:
                counts = f"{len(law.examples)} sets for, {len(law.exceptions)} against"
                lines.append(f"  {names[law.node]}: {law} ({counts})")
        if self.outcome.disagreements:
            count = len(self.outcome.disagreements)
            lines += ["", f"{count:,} given forms differ from the model's; see disagreements.csv."]
        return lines

    def _examples(self) -> Iterator[str]:
        """The highest form of the largest sets, beside reflexes from across the tree."""
        wordlist, sets, tree = self.source.wordlist, self.evidence.sets, self.placed.tree
        indices, first = np.unique(self.outcome.history.set_index[self.rows], return_index=True)
        largest = np.argsort(-sets.sizes[indices], kind="stable")[:_SHOWN_SETS]
        for form in self._spell(self.rows[first[largest]]):
            node, leaf = tree.ids.index(form.node), self.evidence.leaf
            members = [m for m in sets.members(form.set_index) if node < leaf[m] < tree.end[node]]
            reflexes = {
                "".join(wordlist.inventory.spell(self.evidence.alignments.words[m])): leaf[m]
                for m in sorted(members, key=leaf.__getitem__)
            }
            shown = list(reflexes.items())[:: max(len(reflexes) // _SHOWN_REFLEXES, 1)]
            beside = ", ".join(f"{tree.names[at]} {word}" for word, at in shown[:_SHOWN_REFLEXES])
            meanings = wordlist.concept[sets.form[sets.members(form.set_index)]]
            concept = wordlist.concepts[np.bincount(meanings).argmax()]
            yield f"  {tree.names[node]} {form} '{concept.name}': {beside}"


def reconstruct(
    dataset: Any,
    *,
    method: str = METHODS[0],
    tree: PathArgument = None,
    glottolog: PathArgument = None,
    nodes: str | Iterable[str] = (),
    ancestors: str | Iterable[str] | Mapping[str, str] = (),
    model: PathArgument = None,
    without_detected_loans: bool = False,
    seed: int = 1,
    **reading: Unpack[ReadingOptions],
) -> Reconstruction:
    """Proto-forms for the cognate sets of a dataset, a `pycldf.Dataset` or a `lingpy.Wordlist`.

    `nodes` limits the result to those nodes. `ancestors` are languages of the dataset that stand
    for inner nodes: "Latin" for the root, "Latin=romance" or {"Latin": "romance"} for another.
    """
    if method not in METHODS:
        raise SoundChangeError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    change_model = load_model(model)
    if not isinstance(ancestors, Mapping):
        listed = [ancestors] if isinstance(ancestors, str) else ancestors
        ancestors = dict(each.partition("=")[::2] for each in listed)
    source = open_source(dataset, tree=tree, ancestors=ancestors, **reading)
    source.inputs += map(Path, filter(None, [model]))
    source.require_segments()
    wordlist, nodes = source.wordlist, [nodes] if isinstance(nodes, str) else list(nodes)
    known = {find_language(wordlist, language): node for language, node in ancestors.items()}

    judgements = cognates_of(source, seed, "reconstruct")
    sets, keep = judgements.sets, {*nodes, *known.values()}
    placed = tree_of(source, sets, tree, glottolog, without=known, keep=keep, command="reconstruct")
    if placed.tree.is_leaf.all():
        raise SoundChangeError(
            f"{source.name} has no two related languages, so there is nothing to reconstruct. "
            "If its languages are related, give their tree with --tree."
        )
    loans = wordlist.loan
    if without_detected_loans:
        from ..flow import detect_loans

        loans = loans | detect_loans(wordlist, sets, placed.tree, seed=seed)
    placed = dataclasses.replace(placed, tree=with_ancestors(placed.tree, wordlist, sets, known))
    wanted = [find_inner_node(placed.tree, node) for node in nodes]
    evidence = gather(source, sets, placed.tree, loans, seed)
    outcome = apply_method(method, wordlist, evidence, placed.tree, change_model, seed)

    trees = outcome.history.subtrees
    by_default = ~trees.projected | (placed.tree.language[trees.node] >= 0)
    rows = np.flatnonzero(np.isin(trees.node, wanted) if wanted else by_default)
    if not len(rows):
        raise SoundChangeError(
            "No cognate set has reflexes "
            + ("below the chosen nodes." if wanted else "in two related languages.")
            + " Check the cognate judgements and the tree."
        )
    options = {
        "method": method,
        "tree": placed.origin,
        "nodes": nodes,
        "ancestors": dict(ancestors),
        "model": hashlib.sha256(model_bytes(change_model)).hexdigest()[:16],
        "without_detected_loans": without_detected_loans,
        "seed": seed,
    }
    return Reconstruction(source, options, judgements, placed, evidence, outcome, rows)
