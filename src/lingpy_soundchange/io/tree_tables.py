"""A tree as nodes.csv and as rows of the TreeTable."""

import base64
from collections.abc import Sequence

from ..data import Tree, Wordlist
from .newick_text import is_plain_label, to_newick
from .tables import OUR_PREFIX, Column, Table

_NODES = (
    Column("ID", "The label in the tree; the language's ID for a leaf", "id"),
    Column("Name", term="name"),
    Column("Parent_ID", "Empty for the root of a family", references="nodes.csv"),
    Column("Language_ID", "The language that attests the node", "languageReference"),
    Column("Branch_Length", "Of the branch above the node, where known", datatype="decimal"),
    Column(
        "Support",
        "From 0 to 1, for the branch above the node; at a root, for that rooting",
        datatype="decimal",
    ),
    Column(
        "Rival_Root",
        "The chance that the root lies on the branch above the node instead",
        datatype="decimal",
    ),
)
_TREES = (
    Column("ID", term="id"),
    Column("Name", term="name"),
    Column("Description", term="description"),
    Column("Tree_Type", term="treeType"),
    Column("Media_ID", term="mediaReference"),
)
_MEDIA = (
    Column("ID", term="id"),
    Column("Media_Type", term="mediaType"),
    Column("Download_URL", term="downloadUrl", datatype="anyURI"),
)


def _decimal(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".") if 0 <= number < float("inf") else ""


def tree_tables(
    tree: Tree, wordlist: Wordlist, origin: str, basis: Sequence[str] = ()
) -> list[Table]:
    rows = [
        (
            tree.ids[node],
            tree.names[node],
            tree.ids[parent] if parent >= 0 else "",
            wordlist.languages[language].id if language >= 0 else "",
            *map(_decimal, numbers),
        )
        for node, (parent, language, *numbers) in enumerate(
            zip(tree.parent, tree.language, tree.length, tree.support, tree.rival_root)
        )
    ]
    nodes = Table(
        "nodes.csv", _NODES, rows, "Languages and their ancestors", source=origin, basis=basis
    )
    # CLDF allows only languages as labels, and only unquoted ones; inner nodes are in nodes.csv.
    roots = [
        root
        for root in tree.roots
        if tree.children[root]
        and all(
            is_plain_label(tree.ids[n]) for n in range(root, tree.end[root]) if not tree.children[n]
        )
    ]
    trees, media = [], []
    for number, root in enumerate(roots, 1):
        row_id = f"{OUR_PREFIX}tree-{number}"
        text = base64.b64encode(to_newick(tree, root, inner_labels=False).encode()).decode()
        trees.append((row_id, "1", f"{tree.names[root]}: {origin}", "summary", row_id))
        media.append((row_id, "text/x-nh", f"data:text/x-nh;base64,{text}"))
    return [
        nodes,
        Table("media.csv", _MEDIA, media, component="MediaTable", mode="append", basis=()),
        Table("trees.csv", _TREES, trees, component="TreeTable", mode="append", basis=()),
    ]
