"""Reconstruct proto-forms and sound laws."""

import dataclasses
import hashlib
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ..change import ChangeModel, load_model
from ..change.storage import model_bytes
from ..errors import SoundChangeError
from ..io.basis import digest
from ..io.decisions import LOAN, Decision, corrections_in, exported_nodes, read_decisions
from ..io.reading import ReadingOptions
from ..io.source import Source, open_source
from ..reconstruction.methods import METHODS, Evidence, by_comparison, by_parsimony, compare
from .ancestors import find_inner_node, find_language, remembered_ancestors, with_ancestors
from .decisions import Ruling, in_segments, with_symbols
from .evidence import gather
from .inputs import Judgements, PathArgument, cognates_of
from .placement import PlacedTree, tree_of
from .reconstruction import Reconstruction
from .warm_up import compiling_ahead
lazy from ..flow.network import detect_loans

Ancestors = str | Iterable[str] | Mapping[str, str]


@dataclasses.dataclass(frozen=True, eq=False)
class Case:
    """All that a method starts from."""

    source: Source
    judgements: Judgements
    placed: PlacedTree
    evidence: Evidence
    model: ChangeModel
    decisions: list[Decision]
    ruling: Ruling
    options: dict[str, object]


def open_case(
    dataset: Any,
    command: str,
    reading: ReadingOptions,
    *,
    tree: PathArgument,
    glottolog: PathArgument,
    decisions: PathArgument,
    seed: int,
    nodes: Iterable[str] = (),
    ancestors: Ancestors = (),
    daughters: Iterable[str] = (),
    model: PathArgument = None,
    without_detected_loans: bool = False,
    compares: bool = True,
) -> Case:
    change_model, decided = load_model(model), read_decisions(decisions) if decisions else []
    if not isinstance(ancestors, Mapping):
        listed = [ancestors] if isinstance(ancestors, str) else ancestors
        ancestors = dict(each.partition("=")[::2] for each in listed)
    source = open_source(dataset, tree=tree, ancestors=ancestors, **reading)
    source.inputs += map(Path, filter(None, [model, decisions]))
    source.require_segments()
    wordlist, exported = source.wordlist, exported_nodes(source)
    known = {find_language(wordlist, language): node for language, node in ancestors.items()}
    wanted = {find_language(wordlist, name) for name in daughters}
    if not (tree or glottolog or (command == "reconstruct" and ancestors)):
        stored = remembered_ancestors(source, command)
        known = {at: node for at, node in stored.items() if at not in wanted} | known
    if both := wanted & known.keys():
        raise SoundChangeError(
            f"{wordlist.languages[min(both)].id} is declared an ancestor, whose missing forms "
            "soundchange.reconstruct fills in. To predict its words, leave out --ancestor."
        )
    for language in known.keys() & exported.keys():
        source.notes.say(
            f"{wordlist.languages[language].id} is from an export: its corrected forms count, "
            "at its own node"
        )
        del known[language]
    decided = in_segments([*corrections_in(source), *decided], wordlist)

    judgements = cognates_of(source, seed, command)
    # Glottolog often has a node of a language's name, which a law for that language must not add.
    leaves = {
        label
        for index, each in enumerate(wordlist.languages)
        if not (each.is_proto or index in known)
        for label in (each.id, each.name)
    }
    named = {each.node for each in decided if each.node} - leaves
    sets, keep = judgements.sets, {*nodes, *known.values(), *named}
    with compiling_ahead() if compares else nullcontext():
        placed = tree_of(
            source,
            sets,
            tree,
            glottolog,
            without=known,
            including=wanted,
            keep=keep,
            command=command,
            seed=seed,
        )
        if placed.tree.is_leaf.all():
            raise SoundChangeError(
                f"{source.name} has no two related languages, so there is nothing to {command}. "
                "If its languages are related, give their tree with --tree."
            )
        ruling = Ruling()
        loans = wordlist.loan | ruling.mark_loans(decided, wordlist)
        if without_detected_loans:
            loans = loans | detect_loans(wordlist, sets, placed.tree, seed=seed)
        placed = dataclasses.replace(
            placed, tree=with_ancestors(placed.tree, wordlist, sets, known)
        )
        if placed.gathered and not known and np.array_equal(loans, wordlist.loan):
            evidence = placed.gathered.on(placed.tree, source)
        else:
            evidence = gather(source, sets, placed.tree, loans)
    options = {
        "tree": placed.origin,
        "ancestors": dict(ancestors),
        "decisions": digest(repr([each[1:] for each in decided]).encode()) if decided else "",
        "model": hashlib.sha256(model_bytes(change_model)).hexdigest()[:16],
        "without_detected_loans": without_detected_loans,
        "seed": seed,
    }
    return Case(source, judgements, placed, evidence, change_model, decided, ruling, options)


def reconstruct(
    dataset: Any,
    *,
    method: str = METHODS[0],
    tree: PathArgument = None,
    glottolog: PathArgument = None,
    nodes: str | Iterable[str] = (),
    ancestors: Ancestors = (),
    decisions: PathArgument = None,
    model: PathArgument = None,
    without_detected_loans: bool = False,
    seed: int = 1,
    **reading: Unpack[ReadingOptions],
) -> Reconstruction:
    """Proto-forms for the cognate sets of a dataset, a `pycldf.Dataset` or a `lingpy.Wordlist`.

    `nodes` limits the result to those nodes. `ancestors` are languages of the dataset that stand
    for inner nodes: "Latin" for the root, "Latin=romance" or {"Latin": "romance"} for another.
    `decisions` is the linguist's table of forms, phonemes, laws and loans.
    """
    if method not in METHODS:
        raise SoundChangeError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    nodes = [nodes] if isinstance(nodes, str) else list(nodes)
    case = open_case(
        dataset,
        "reconstruct",
        reading,
        tree=tree,
        glottolog=glottolog,
        decisions=decisions,
        seed=seed,
        nodes=nodes,
        ancestors=ancestors,
        model=model,
        without_detected_loans=without_detected_loans,
        compares=method == "regular",
    )
    wordlist, evidence, family_tree = case.source.wordlist, case.evidence, case.placed.tree
    wanted = [find_inner_node(family_tree, node) for node in nodes]
    if not ((family_tree.parent[evidence.leaf] >= 0) & family_tree.is_leaf[evidence.leaf]).any():
        raise SoundChangeError(
            "No cognate set has reflexes in two related languages. Check the cognate "
            "judgements and the tree."
        )
    if method == "regular":
        comparison = compare(
            wordlist, evidence, family_tree, case.model, partial(with_symbols, case.decisions)
        )
        outcome = by_comparison(
            comparison, case.ruling.resolve(case.decisions, evidence, comparison)
        )
    elif unfit := [each for each in case.decisions if each.kind != LOAN]:
        raise SoundChangeError(f"{unfit[0]} needs the method regular.")
    else:
        outcome = by_parsimony(method, wordlist.inventory, evidence, family_tree, case.model)

    trees = outcome.history.subtrees
    by_default = ~trees.projected | (family_tree.language[trees.node] >= 0)
    rows = np.flatnonzero(np.isin(trees.node, wanted) if wanted else by_default)
    if not len(rows):
        raise SoundChangeError(
            "No cognate set has reflexes "
            + ("below the chosen nodes." if wanted else "in two related languages.")
            + " Check the cognate judgements and the tree."
        )
    options = {"method": method, "nodes": nodes, **case.options}
    return Reconstruction(
        case.source,
        options,
        case.judgements,
        case.placed,
        evidence,
        outcome,
        rows,
        case.ruling,
        wanted,
    )
