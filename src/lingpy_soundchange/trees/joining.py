"""Neighbour joining (Saitou & Nei 1987), rooted by minimum variance (Mai et al. 2017)."""

from collections.abc import Sequence

import numpy as np

from ..data.tree import Clade

Edges = dict[int, dict[int, float]]
_NODES_PER_JOIN = 100  # in one round. A single join per round would take cubic time.


def infer_tree(leaves: Sequence[Clade], distance: np.ndarray) -> Clade:
    """A rooted tree over `leaves`, whose distances come in the same order."""
    if len(leaves) == 1:
        return leaves[0]
    edges = _join(distance)
    return _hung_from(
        edges, [*leaves, *(Clade() for _ in range(len(leaves) - 2))], *_best_root(edges)
    )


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
        return _hung_from(edges, nodes, *_best_root(edges))
    order, parent = _oriented(edges)
    below = {node: [nodes[node].language] * (not nodes[node].children) for node in order}
    for at in reversed(order[1:]):
        below[parent[at]] += below[at]
    totals = distance[:, below[0]].sum(axis=1)

    def depth(node: int) -> float:
        own = below[node]
        across = totals[own].sum() - distance[np.ix_(own, own)].sum()
        return round(across / (len(own) * (len(below[0]) - len(own))), 9)

    lower = max(order[1:], key=depth)
    return _hung_from(edges, nodes, parent[lower], lower, np.nan)


def _hung_from(
    edges: Edges, nodes: Sequence[Clade], upper: int, lower: int, offset: float
) -> Clade:
    root = Clade()
    stack = [(root, upper, lower, edges[upper][lower] - offset), (root, lower, upper, offset)]
    while stack:
        parent, node, origin, length = stack.pop()
        clade = nodes[node]
        clade.length, clade.children = round(length, 4), []
        parent.children.append(clade)
        stack += [(clade, other, node, d) for other, d in edges[node].items() if other != origin]
    return root


def _join(distance: np.ndarray) -> Edges:
    size = len(distance)
    matrix, nodes = distance.copy(), list(range(size))
    edges: Edges = {node: {} for node in range(2 * size - 2)}

    def connect(a: int, b: int, length: float) -> None:
        edges[a][b] = edges[b][a] = max(float(length), 0.0)

    count = size
    while count > 2:
        means = matrix[:count, :count].sum(axis=1) / (count - 2)
        criterion = matrix[:count, :count] - means
        np.fill_diagonal(criterion, np.inf)
        partners = criterion.argmin(axis=1)
        ranked = np.argsort(criterion[np.arange(count), partners] - means, kind="stable")
        pairs = [(nodes[at], nodes[partners[at]], means[at] - means[partners[at]]) for at in ranked]
        place, goal = dict(zip(nodes, range(count))), count - max(count // _NODES_PER_JOIN, 1)
        for one, other, excess in pairs:
            if one in place and other in place and count > goal:
                active, new = matrix[:count, :count], 2 * size - count
                i, j = sorted((place.pop(one), place.pop(other)))
                connect(new, one, (active[i, j] + excess) / 2)
                connect(new, other, (active[i, j] - excess) / 2)
                active[i] = active[:, i] = (active[i] + active[j] - active[i, j]) / 2
                active[j] = active[:, j] = active[-1].copy()
                active[i, i] = active[j, j] = 0
                count -= 1
                nodes[i], nodes[j] = new, nodes[count]
                place |= {nodes[j]: j} if nodes[j] in place else {}
    connect(nodes[0], nodes[1], matrix[0, 1])
    return edges


def _oriented(edges: Edges) -> tuple[list[int], dict[int, int]]:
    """The nodes from the first leaf on, each after its parent, and those parents."""
    order, parent = [0], {0: -1}
    for node in order:
        below = [other for other in edges[node] if other != parent[node]]
        parent |= dict.fromkeys(below, node)
        order += below
    return order, parent


def _best_root(edges: Edges) -> tuple[int, int, float]:
    """The edge, and the distance from its lower end, where leaf depths vary least."""
    order, parent = _oriented(edges)

    def moved(sums: np.ndarray, length: float) -> np.ndarray:
        count, total, squares = sums
        return np.array(
            [count, total + count * length, squares + (2 * total + count * length) * length]
        )

    # The number of leaves, and the sums of their depths and of the squares of these.
    under = {node: np.array([float(len(edges[node]) == 1), 0, 0]) for node in order}
    for node in reversed(order[1:]):
        under[parent[node]] += moved(under[node], edges[node][parent[node]])
    overall, size, candidates = {0: under[0]}, under[0][0], []
    for node in order[1:]:
        length, inside = edges[node][parent[node]], under[node]
        outside = moved(overall[parent[node]] - moved(inside, length), length)
        overall[node] = inside + outside
        offset = float(np.clip((outside[1] / outside[0] - inside[1] / inside[0]) / 2, 0, length))
        _, total, squares = moved(inside, offset) + moved(outside, -offset)
        candidates.append(
            (round(squares / size - (total / size) ** 2, 10), parent[node], node, offset)
        )
    return min(candidates)[1:]
