"""Trees from Newick and Nexus text, and back to Newick."""

import re
from itertools import accumulate

import newick

from ..data import Tree
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..limits import MAX_TREE_DEPTH, MAX_TREE_NODES

_QUOTED_OR_COMMENT = re.compile(r"'[^']*'|\[[^\[\]]*\]")


def parse_trees(text: str, name: str, wanted: str | None = None) -> list[Clade]:
    """The trees of a file; only the first where later ones repeat its leaves, as samples do.

    `wanted` picks one tree by its name in Nexus or by its number in Newick.
    """
    try:
        if text.lstrip().upper().startswith("#NEXUS"):
            texts, translation = _nexus_trees(text)
        else:
            statements = re.findall(r"(?:'[^']*'|\[[^\[\]]*\]|[^;])++", text)
            texts = {str(n): s for n, s in enumerate(filter(str.strip, statements), 1)}
            translation = {}
        roots: list[Clade] = []
        seen: set[str] = set()
        for each in [texts[wanted]] if wanted else texts.values():
            _check_shape(each, name)
            root = _clades(newick.loads(each.strip(), strip_comments=True)[0], translation)
            leaves = {node.label for node in root.walk() if not node.children} - {""}
            if leaves & seen:
                break
            seen |= leaves
            roots.append(root)
    except SoundChangeError:
        raise
    except Exception as error:  # the parsers raise assorted errors, assertions included
        raise _broken(name, str(error) or type(error).__name__) from None
    if not any(root.children for root in roots):
        raise _broken(name, "it holds no tree")
    return roots


def _broken(name: str, reason: str) -> SoundChangeError:
    return SoundChangeError(f"{name} is not a valid Newick or Nexus tree: {reason[:200]}.")


def _nexus_trees(text: str) -> tuple[dict[str, str], dict[str, str]]:
    from commonnexus import Nexus

    block = Nexus(text).TREES
    if block is None:
        return {}, {}
    texts = {tree.name: tree.newick_string for tree in block.trees}
    return texts, dict(block.translate_mapping)


def _check_shape(text: str, name: str) -> None:
    bare = _QUOTED_OR_COMMENT.sub("", text)
    if bare.count(",") + bare.count("(") > MAX_TREE_NODES:
        raise SoundChangeError(f"{name} has more than {MAX_TREE_NODES:,} nodes, the limit.")
    depths = [0, *accumulate(1 if sign == "(" else -1 for sign in re.findall(r"[()]", bare))]
    if max(depths) > MAX_TREE_DEPTH:
        raise SoundChangeError(f"{name} is nested more than {MAX_TREE_DEPTH} deep, the limit.")
    if depths[-1] or min(depths) < 0 or 0 in depths[1:-1]:
        raise _broken(name, "its parentheses do not match")


def _clades(top: newick.Node, translation: dict[str, str]) -> Clade:
    root = Clade()
    stack = [(top, root)]
    while stack:
        node, clade = stack.pop()
        label = (node.unquoted_name or "").strip()
        clade.label = label if node.descendants else translation.get(label, label)
        if node.length > 0:
            clade.length = node.length
        clade.children = [Clade() for _ in node.descendants]
        stack += zip(node.descendants, clade.children)
    return root


def is_plain_label(label: str) -> bool:
    return not re.search(r"[\s()\[\]':;,]", label)


def to_newick(tree: Tree, root: int, *, inner_labels: bool = True) -> str:
    texts: dict[int, str] = {}
    for node in reversed(range(root, tree.end[root])):
        below = ",".join(texts.pop(child) for child in tree.children[node])
        label = tree.ids[node] if inner_labels or not below else ""
        if not is_plain_label(label):
            label = "'" + label.replace("'", "''") + "'"
        length = f":{tree.length[node]:g}" if tree.length[node] >= 0 and node != root else ""
        texts[node] = (f"({below})" if below else "") + label + length
    return texts[root] + ";"
