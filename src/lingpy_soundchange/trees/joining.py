"""Neighbour joining (Saitou & Nei 1987), rooted by minimum variance (Mai et al. 2017)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..data.tree import Clade

Edges = dict[int, dict[int, float]]
_NODES_PER_JOIN = 100  # in one round. A single join per round would take cubic time.


class RootPlace(NamedTuple):
    variance: float  # of the leaves' depths
    upper: int
    lower: int
    offset: float  # from the lower end
    across: float  # the mean distance between leaves on either side


def rerooted(top: Clade, distance: np.ndarray) -> Clade:
    """Root a tree by its branch lengths or, if it has none, at its deepest split by the
    `distance` between its languages."""
    nodes = sorted(top.walk(), key=lambda node: bool(node.children))
    if sum(not node.children for node in nodes) < 3:
        return top
    index = {node: at for at, node in enumerate(nodes)}
    measured = sum(node.length > 0 for node in nodes) > len(nodes) / 2
    edges: Edges = {at: {} for at in index.values()}
    for node in nodes:
        for child in node.children:
            length = float(np.nan_to_num(child.length)) if measured else np.nan
            edges[index[node]][index[child]] = edges[index[child]][index[node]] = length
    if len(top.children) == 2:  # its place on the branch between the two is arbitrary
        (one, first), (other, second) = edges.pop(index[top]).items()
        del edges[one][index[top]], edges[other][index[top]]
        edges[one][other] = edges[other][one] = first + second
    if measured:
        return hung_from(edges, nodes, *min(root_places(edges).values())[1:4])
    order, parent = oriented(edges)
    below = {node: [nodes[node].language] * (not nodes[node].children) for node in order}
    for at in reversed(order[1:]):
        below[parent[at]] += below[at]
    totals = distance[:, below[0]].sum(axis=1)

    def depth(node: int) -> float:
        own = below[node]
        across = totals[own].sum() - distance[np.ix_(own, own)].sum()
        return round(across / (len(own) * (len(below[0]) - len(own))), 9)

    lower = max(order[1:], key=depth)
    return hung_from(edges, nodes, parent[lower], lower, np.nan)


def hung_from(edges: Edges, nodes: Sequence[Clade], upper: int, lower: int, offset: float) -> Clade:
    root = Clade()
    stack = [(root, upper, lower, edges[upper][lower] - offset), (root, lower, upper, offset)]
    while stack:
        parent, node, origin, length = stack.pop()
        clade = nodes[node]
        clade.length, clade.children = round(length, 4), []
        parent.children.append(clade)
        stack += [(clade, other, node, d) for other, d in edges[node].items() if other != origin]
    return root


def join(distance: np.ndarray, guide: np.ndarray | None = None) -> Edges:
    """The leaves are the first nodes. A `guide` picks the pairs, and `distance` measures them."""
    size = len(distance)
    matrix = np.array([distance] if guide is None else [guide, distance], np.float64)
    nodes = list(range(size))
    edges: Edges = {node: {} for node in range(2 * size - 2)}

    def connect(a: int, b: int, length: float) -> None:
        edges[a][b] = edges[b][a] = max(float(length), 0.0)

    count = size
    while count > 2:
        means = matrix[:, :count, :count].sum(axis=2) / (count - 2)
        criterion = matrix[0, :count, :count] - means[0]
        np.fill_diagonal(criterion, np.inf)
        partners = criterion.argmin(axis=1)
        ranked = np.argsort(criterion[np.arange(count), partners] - means[0], kind="stable")
        joins, own = max(count // _NODES_PER_JOIN, 1), means[-1]
        pairs = [
            (nodes[at], nodes[partners[at]], own[at] - own[partners[at]])
            for at in (ranked if joins > 1 else ranked[:1])
        ]
        place, goal = dict(zip(nodes, range(count))), count - joins
        for one, other, excess in pairs:
            if one in place and other in place and count > goal:
                new = 2 * size - count
                i, j = sorted((place.pop(one), place.pop(other)))
                connect(new, one, (matrix[-1, i, j] + excess) / 2)
                connect(new, other, (matrix[-1, i, j] - excess) / 2)
                for active in matrix[:, :count, :count]:
                    active[i] = active[:, i] = (active[i] + active[j] - active[i, j]) / 2
                    active[j] = active[:, j] = active[-1].copy()
                    active[i, i] = active[j, j] = 0
                count -= 1
                nodes[i], nodes[j] = new, nodes[count]
                place |= {nodes[j]: j} if nodes[j] in place else {}
    connect(nodes[0], nodes[1], matrix[-1, 0, 1])
    return edges


def oriented(edges: Edges) -> tuple[list[int], dict[int, int]]:
    """The nodes from the first leaf on, each after its parent, and those parents."""
    order, parent = [0], {0: -1}
    for node in order:
        below = [other for other in edges[node] if other != parent[node]]
        parent |= dict.fromkeys(below, node)
        order += below
    return order, parent


def root_places(edges: Edges) -> dict[int, RootPlace]:
    """By the lower end of each branch: the place on it where leaf depths vary least."""
    order, parent = oriented(edges)

    def moved(sums: np.ndarray, length: float) -> np.ndarray:
        count, total, squares = sums
        return np.array(
            [count, total + count * length, squares + (2 * total + count * length) * length]
        )

    # The number of leaves, and the sums of their depths and of the squares of these.
    under = {node: np.array([float(len(edges[node]) == 1), 0, 0]) for node in order}
    for node in reversed(order[1:]):
        under[parent[node]] += moved(under[node], edges[node][parent[node]])
    overall, size, places = {0: under[0]}, under[0][0], {}
    for node in order[1:]:
        length, inside = edges[node][parent[node]], under[node]
        outside = moved(overall[parent[node]] - moved(inside, length), length)
        overall[node] = inside + outside
        near, far = inside[1] / inside[0], outside[1] / outside[0]
        offset = float(np.clip((far - near) / 2, 0, length))
        _, total, squares = moved(inside, offset) + moved(outside, -offset)
        variance = round(squares / size - (total / size) ** 2, 10)
        places[node] = RootPlace(variance, parent[node], node, offset, near + far)
    return places
