"""Trees from Newick and Nexus text, and back to Newick."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import newick
lazy from commonnexus import Nexus

from ..data import Tree
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..limits import MAX_TREE_DEPTH, MAX_TREE_NODES
from ..notes import Notes

_QUOTED_OR_COMMENT = re.compile(r"'[^']*'|\[[^\[\]]*\]")
_STATEMENT = re.compile(r"(?:'[^']*'|\[[^\[\]]*\]|[^;'\[]+|[^;])++")
_NUMBERS = re.compile(r"[\d.]+(?:[eE]-?\d+)?%?(?:/[\d.]+)*")
_GLOTTOLOG_LABEL = re.compile(r"(.*?)\s*\[([a-z0-9]{4}\d{4})\](?:\[\w+\])?(?:-l-)?")
_BURN_IN = 0.25
_MOST_SAMPLES = 200


def parse_trees(
    text: str, name: str, wanted: str | None = None, notes: Notes | None = None
) -> list[Clade]:
    """The trees of a file, one per family. Of a sample, the one that sums it up best.

    `wanted` picks one tree by its name in Nexus or by its number in Newick.
    """
    try:
        statements = list(filter(str.strip, _STATEMENT.findall(text)))
        if text.lstrip().upper().startswith("#NEXUS"):
            texts, translation = _nexus_trees(statements)
        else:
            texts, translation = {str(n): each for n, each in enumerate(statements, 1)}, {}
        listed = [texts[wanted]] if wanted else list(texts.values())
        roots = [_parse(each, name, translation) for each in listed[:2]]
        if len(roots) == 2 and _leaves(roots[0]) & _leaves(roots[1]):
            kept = listed[math.ceil(_BURN_IN * len(listed)) :] if len(listed) > 2 else listed[:1]
            kept = kept[:: math.ceil(len(kept) / _MOST_SAMPLES)]
            roots = [_most_credible([_parse(each, name, translation) for each in kept])]
            if notes and len(listed) == 2:
                notes.say(f"{name} has two trees of the same languages; the first is used")
            elif notes:
                notes.say(
                    f"{name} has a sample of {len(listed):,} trees; the one with the most credible "
                    "clades after a burn-in of a quarter is used"
                )
        else:
            roots += [_parse(each, name, translation) for each in listed[2:]]
    except SoundChangeError:
        raise
    except Exception as error:  # the parsers raise assorted errors, assertions included
        raise _broken(name, str(error) or type(error).__name__) from None
    if not any(root.children for root in roots):
        raise _broken(name, "it holds no tree")
    return roots


def _broken(name: str, reason: str) -> SoundChangeError:
    return SoundChangeError(f"{name} is not a valid Newick or Nexus tree: {reason[:200]}.")


def _nexus_trees(statements: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """commonnexus reads all but the trees themselves, which in a sample would take it minutes."""
    command = re.compile(
        r"(?:\s|\[[^\]]*\])*(u?)tree\s+\*?\s*('[^']*'|[^\s=\[]+)(?:\s|\[[^\]]*\])*=", re.IGNORECASE
    )
    texts, rest = dict[str, str](), []
    for statement in statements:
        if found := command.match(statement):
            key = found[2].strip("'")
            key = f"{key} {len(texts)}" if key in texts else key
            texts[key] = "[&U]" * bool(found[1]) + statement[found.end() :]
        else:
            rest.append(statement)
    block = Nexus(";".join([*rest, ""])).TREES if texts else None
    return texts, dict(block.translate_mapping) if block else {}


def _check_shape(text: str, name: str) -> None:
    bare = _QUOTED_OR_COMMENT.sub("", text)
    if bare.count(",") + bare.count("(") > MAX_TREE_NODES:
        raise SoundChangeError(f"{name} has more than {MAX_TREE_NODES:,} nodes, the limit.")
    depths = [0, *accumulate(1 if sign == "(" else -1 for sign in re.findall(r"[()]", bare))]
    if max(depths) > MAX_TREE_DEPTH:
        raise SoundChangeError(f"{name} is nested more than {MAX_TREE_DEPTH} deep, the limit.")
    if depths[-1] or min(depths) < 0 or 0 in depths[1:-1]:
        raise _broken(name, "its parentheses do not match")


def _parse(text: str, name: str, translation: dict[str, str]) -> Clade:
    _check_shape(text, name)
    plain = _QUOTED_OR_COMMENT.sub(lambda found: found[0] if found[0][0] == "'" else "", text)
    root = Clade()
    stack = [(newick.loads(plain.strip(), strip_comments=True)[0], root)]
    while stack:
        node, clade = stack.pop()
        label = (node.unquoted_name or "").strip()
        clade.label = label if node.descendants else translation.get(label, label)
        if found := _GLOTTOLOG_LABEL.fullmatch(clade.label):
            clade.name, clade.label = found.groups()
        if node.length > 0:
            clade.length = node.length
        clade.children = [Clade() for _ in node.descendants]
        stack += zip(node.descendants, clade.children)
    _drop_support_values(root)
    marker = re.search(r"\[&([RU])\]", text.partition("(")[0].upper())
    root.is_rooted = marker[1] == "R" if marker else not _looks_unrooted(root)
    return root


def _drop_support_values(root: Clade) -> None:
    """Whole numbers are names if the root has one too and no two are alike, as ape writes them."""
    inner = [node for node in root.walk() if node.children]
    labels = [node.label for node in inner if node.label]
    numbered = bool(root.label) and len(set(labels)) == len(labels)
    for node in inner:
        if _NUMBERS.fullmatch(node.label) and not (numbered and node.label.isdecimal()):
            node.label = ""


def _looks_unrooted(root: Clade) -> bool:
    """IQ-TREE and RAxML write no mark, but three branches at the top of a measured binary tree."""
    below = root.walk()[1:]
    if root.label or len(root.children) != 3 or len(below) < 5:
        return False
    lengths = {node.length for node in below if node.length > 0}
    return len(lengths) > len(below) / 2 and all(len(node.children) in (0, 2) for node in below)


def _leaves(root: Clade) -> set[str]:
    return {node.label for node in root.walk() if not node.children} - {""}


def _most_credible(sample: Sequence[Clade]) -> Clade:
    """The maximum clade credibility tree: its clades have the greatest product of frequencies."""
    bits = {label: 1 << at for at, label in enumerate(sorted(set().union(*map(_leaves, sample))))}

    def clades(root: Clade) -> set[int]:
        masks: dict[Clade, int] = {}
        for node in reversed(root.walk()):
            masks[node] = sum(masks[child] for child in node.children) or bits.get(node.label, 0)
        return {
            mask if root.is_rooted else min(mask, masks[root] ^ mask) for mask in masks.values()
        }

    of_tree = list(map(clades, sample))
    counts = Counter(mask for masks in of_tree for mask in masks)
    scores = [sum(math.log(counts[mask] / len(sample)) for mask in sorted(own)) for own in of_tree]
    return sample[scores.index(max(scores))]


def is_plain_label(label: str) -> bool:
    return not re.search(r"[\s()\[\]':;,]", label)


def to_newick(tree: Tree, root: int, *, inner_labels: bool = True) -> str:
    nodes: dict[int, newick.Node] = {}
    for node in reversed(range(root, tree.end[root])):
        below = list(map(nodes.pop, tree.children[node]))
        label = tree.ids[node] if inner_labels or not below else ""
        label = label if is_plain_label(label) else "'" + label.replace("'", "''") + "'"
        length = f"{tree.length[node]:g}" if tree.length[node] >= 0 and node != root else None
        nodes[node] = newick.Node(label or None, length, descendants=below)
    return str(newick.dumps(nodes[root]))
