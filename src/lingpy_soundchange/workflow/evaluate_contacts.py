"""Scores of a dataset's contact network against known contacts."""

from os import PathLike
from pathlib import Path
from typing import Any

from ..data import Tree
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..evaluation.contacts import count_contacts, lineages_of, phylum_separation, score_contacts
from ..io import trees
from ..io.source import Source, open_source
from ..io.text import read_delimited
from .inputs import PathArgument


def evaluate_contacts(
    dataset: Any, gold: str | PathLike[str], tree: PathArgument = None
) -> dict[str, Any]:
    """Score flow.csv against a table with Source, Target and, optionally, Kind.

    Both name nodes of `tree`, by default the dataset's nodes.csv. An unlabelled root only holds
    the families together.
    """
    source = open_source(dataset)
    source.require_current("flow.csv")
    flow = source.table("flow.csv")
    if flow is None:
        raise SoundChangeError(f"{source.name} has no flow.csv. Run soundchange.flow first.")
    links = list(zip(*map(flow.required, ("Source_ID", "Target_ID", "Kind"))))
    contacts = read_contacts(gold)
    nodes = _families(source, tree)
    lineages = lineages_of(nodes)
    for rows, where in ((links, "flow.csv"), (contacts, Path(gold).name)):
        for node in (node for row in rows for node in row[:2] if node not in lineages):
            raise SoundChangeError(
                f"{node!r} in {where} is no node of the tree. Give the tree that the contacts "
                "refer to, here and to soundchange.flow."
            )
    families = {node: lineages[node][-1] for node, leaf in zip(nodes.ids, nodes.is_leaf) if leaf}
    scores = score_contacts(count_contacts(links, contacts, lineages))
    return scores | {"phylum_separation": phylum_separation(links, families)}


def read_contacts(path: str | PathLike[str]) -> dict[tuple[str, str], str]:
    """The kind of each contact; `across` where none is given."""
    table = read_delimited(path, required=(("Source",), ("Target",)))
    rows = zip(table.required("Source"), table.required("Target"), table.optional("Kind"))
    return {(source, target): kind or "across" for source, target, kind in rows}


def _families(source: Source, tree: PathArgument) -> Tree:
    roots = trees.from_earlier_run(source.files)[0] if tree is None else trees.from_file(Path(tree))

    def labelled(clade: Clade) -> list[Clade]:
        return [clade] if clade.label else clade.children

    return Tree.from_clades([family for root in roots for family in labelled(root)])
