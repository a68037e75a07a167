"""Names for the ancestors in a tree, as linguists write them."""

import dataclasses
from collections.abc import Mapping, Sequence

from ..data import Tree


def proto_name(name: str) -> str:
    return name if name.casefold().startswith("proto") else f"Proto-{name}"


def with_names(
    tree: Tree,
    unnamed: Sequence[bool],
    lineages: Mapping[int, Sequence[str]],
    names: Mapping[str, str],
    root_names: Mapping[int, str],
) -> Tree:
    """Name each `unnamed` node after the clade of Glottolog that has just its languages.

    Failing that, a root takes the one of the `root_names` that its languages have, or is marked as
    a root. These and the `lineages` are by language, and `names` by Glottocode.
    """
    leaves = [int(language) for language in tree.language[tree.is_leaf]]
    members: dict[str, int] = {}
    for code in (code for language in leaves for code in lineages.get(language, ())):
        members[code] = members.get(code, 0) + 1
    shared: dict[int, list[str] | None] = {}
    placed, declared = [0] * len(tree), [set[str]() for _ in range(len(tree))]
    given = list(tree.names)
    for node in reversed(range(len(tree))):
        language, below = int(tree.language[node]), tree.children[node]
        if not below:
            line = lineages.get(language)
            shared[node], placed[node] = list(line) if line else None, bool(line)
            declared[node] = {root_names.get(language, "")}
            continue
        lines = [line for child in below if (line := shared[child]) is not None]
        common = [codes[0] for codes in zip(*lines) if len(set(codes)) == 1]
        shared[node], placed[node] = common if lines else None, sum(placed[c] for c in below)
        declared[node] = set().union(*(declared[child] for child in below))
        if not unnamed[node]:
            continue
        is_new = all(placed[child] < placed[node] for child in below) or tree.parent[node] < 0
        if common and is_new and placed[node] > 1 and members[common[-1]] == placed[node]:
            given[node] = proto_name(names[common[-1]])
        elif tree.parent[node] < 0:
            family = declared[node] - {""}
            given[node] = family.pop() if len(family) == 1 else f"Root ({given[node]})"
    for node in tree.roots.tolist():  # a root that only adds unclassified languages takes the name
        for lower in range(node + 1, tree.end[node]):
            if given[lower] == given[node] and unnamed[lower]:
                given[lower] = tree.names[lower]
    return dataclasses.replace(tree, names=tuple(given))
