"""A forest of family trees over the languages of a wordlist."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np


@dataclass(eq=False)
class Clade:
    """A mutable node, for building a `Tree`."""

    label: str = ""
    children: list[Clade] = field(default_factory=list)
    language: int = -1
    length: float = float("nan")
    name: str = ""
    is_rooted: bool = True  # false for the top of a tree whose root is yet to be found
    support: float = float("nan")  # these two as in `Tree`
    rival_root: float = float("nan")

    @property
    def title(self) -> str:
        """An exported tree has the IDs that we gave its unlabelled nodes; these are no names."""
        return self.name or ("" if re.fullmatch("node-[0-9a-f]{6}", self.label) else self.label)

    def walk(self) -> list[Clade]:
        """This node and all below it, each parent before its children."""
        order, stack = [], [self]
        while stack:
            order.append(stack.pop())
            stack.extend(reversed(order[-1].children))
        return order


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in preorder: those below node `n` are `n + 1:end[n]`. Each family has its own root."""

    ids: tuple[str, ...]
    names: tuple[str, ...]
    parent: np.ndarray  # -1 for a root
    language: np.ndarray  # index into the wordlist's languages; -1 for an unattested node
    length: np.ndarray  # of the branch above the node; NaN where unknown
    # Only inferred trees have these, and not at every node; NaN stands for none.
    support: np.ndarray  # for the branch above the node; at a root, for that rooting
    rival_root: np.ndarray  # the chance that the root lies on the branch above the node instead

    @classmethod
    def from_clades(cls, roots: Sequence[Clade]) -> Tree:
        """Unlabelled nodes get IDs that depend only on the leaves below them, and are named
        after the first and the last of these."""
        nodes = [node for root in roots for node in root.walk()]
        index = {node: position for position, node in enumerate(nodes)}
        parent = np.full(len(nodes), -1, np.int32)
        digests: dict[Clade, int] = {}
        for node in reversed(nodes):
            for child in node.children:
                parent[index[child]] = index[node]
            own = int(hashlib.sha1(node.label.encode()).hexdigest(), 16)
            digests[node] = sum(digests[child] for child in node.children) or own
        ids: dict[Clade, str] = {}
        taken: set[str] = set()
        for node in sorted(nodes, key=lambda node: bool(node.children)):  # languages keep theirs
            wanted = node.label or f"node-{digests[node] % 16**6:06x}"
            ids[node], repeat = wanted, 1
            while ids[node] in taken:
                repeat += 1
                ids[node] = f"{wanted}-{repeat}"
            taken.add(ids[node])
        ends: dict[Clade, tuple[str, str]] = {}
        for node in reversed(nodes):
            own_name, below = node.name or ids[node], node.children
            ends[node] = (ends[below[0]][0], ends[below[-1]][1]) if below else (own_name, own_name)
        return cls(
            tuple(ids[node] for node in nodes),
            tuple(node.title or "–".join(ends[node]) for node in nodes),
            parent,
            np.array([node.language for node in nodes], np.int32),
            np.array([node.length for node in nodes], np.float64),
            np.array([node.support for node in nodes], np.float64),
            np.array([node.rival_root for node in nodes], np.float64),
        )

    def clades(self) -> list[Clade]:
        """Per node, and last of all an unlabelled one above the roots."""
        nodes = zip(self.ids, self.language.tolist(), self.length.tolist(), self.names)
        clades = [Clade(key, [], at, length, name) for key, at, length, name in nodes] + [Clade()]
        for clade, parent in zip(clades, self.parent.tolist()):
            clades[parent].children.append(clade)
        return clades

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        below: list[list[int]] = [[] for _ in range(len(self) + 1)]
        for node, parent in enumerate(self.parent.tolist()):
            below[parent].append(node)
        return tuple(map(tuple, below[:-1]))

    @cached_property
    def end(self) -> np.ndarray:
        end = np.arange(1, len(self) + 1, dtype=np.int32)
        for node in reversed(range(len(self))):
            if self.parent[node] >= 0:
                end[self.parent[node]] = max(end[self.parent[node]], end[node])
        return end

    @cached_property
    def depth(self) -> np.ndarray:
        """Per node: the number of branches up to its root."""
        closed = np.cumsum(np.bincount(self.end, minlength=len(self) + 1))[:-1]
        return np.arange(len(self)) - closed

    @property
    def is_leaf(self) -> np.ndarray:
        return self.end == np.arange(1, len(self) + 1)

    @property
    def roots(self) -> np.ndarray:
        return np.flatnonzero(self.parent < 0)

    @property
    def root_of(self) -> np.ndarray:
        """Per node: the root of its family."""
        return self.roots[np.cumsum(self.parent < 0) - 1]

    def node_of_language(self, language_count: int) -> np.ndarray:
        """Per language of the wordlist: its node, or -1 where it is not in the tree."""
        nodes = np.full(language_count, -1, np.int32)
        attested = np.flatnonzero(self.language >= 0)
        nodes[self.language[attested]] = attested
        return nodes

    def common_ancestor(self, nodes: Sequence[int] | np.ndarray) -> int:
        """The lowest node above or among `nodes`, or -1 if they span families."""
        ancestor, last = int(min(nodes)), max(nodes)
        while ancestor >= 0 and self.end[ancestor] <= last:
            ancestor = int(self.parent[ancestor])
        return ancestor
