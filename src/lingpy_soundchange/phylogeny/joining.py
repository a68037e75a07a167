"""Neighbour joining (Saitou & Nei 1987), rooted by minimum variance (Mai et al. 2017)."""

from collections.abc import Sequence

import numpy as np

from ..data.tree import Clade

Edges = dict[int, dict[int, float]]


def infer_tree(leaves: Sequence[Clade], distance: np.ndarray) -> Clade:
    """A rooted tree over `leaves`, whose distances come in the same order."""
    if len(leaves) == 1:
        return leaves[0]
    edges = _join(distance)
    upper, lower, offset = _best_root(edges, len(leaves))
    root = Clade()
    stack = [(root, upper, lower, edges[upper][lower] - offset), (root, lower, upper, offset)]
    while stack:
        parent, node, origin, length = stack.pop()
        clade = leaves[node] if node < len(leaves) else Clade()
        clade.length = round(length, 4)
        parent.children.append(clade)
        stack += [(clade, other, node, d) for other, d in edges[node].items() if other != origin]
    return root


def _join(distance: np.ndarray) -> Edges:
    size = len(distance)
    matrix, nodes = distance.copy(), list(range(size))
    edges: Edges = {node: {} for node in range(2 * size - 2)}

    def connect(a: int, b: int, length: float) -> None:
        edges[a][b] = edges[b][a] = max(float(length), 0.0)

    for new, count in enumerate(range(size, 2, -1), size):
        active = matrix[:count, :count]
        means = active.sum(axis=1) / (count - 2)
        criterion = active - means
        np.fill_diagonal(criterion, np.inf)
        partners = criterion.argmin(axis=1)
        best = int((criterion[np.arange(count), partners] - means).argmin())
        i, j = sorted((best, int(partners[best])))
        connect(new, nodes[i], (active[i, j] + means[i] - means[j]) / 2)
        connect(new, nodes[j], (active[i, j] - means[i] + means[j]) / 2)
        active[i] = active[:, i] = (active[i] + active[j] - active[i, j]) / 2
        active[j] = active[:, j] = active[-1].copy()
        active[i, i] = active[j, j] = 0
        nodes[i], nodes[j] = new, nodes[count - 1]
    connect(nodes[0], nodes[1], matrix[0, 1])
    return edges


def _best_root(edges: Edges, size: int) -> tuple[int, int, float]:
    """The edge, and the distance from its lower end, where leaf depths vary least."""
    order, parent = [0], {0: -1}
    for node in order:
        below = [other for other in edges[node] if other != parent[node]]
        parent |= dict.fromkeys(below, node)
        order += below
    under = np.eye(len(edges), size, dtype=bool)
    for node in reversed(order[1:]):
        under[parent[node]] |= under[node]
    depths = np.zeros((len(edges), size))
    for node in order[1:]:
        depths[0] += edges[node][parent[node]] * under[node]
    candidates = []
    for node in order[1:]:
        length, away = edges[node][parent[node]], np.where(under[node], 1.0, -1.0)
        depths[node] = depths[parent[node]] - length * away
        best = -np.cov(depths[node], away, bias=True)[0, 1] / away.var()
        offset = float(np.clip(best, 0, length))
        candidates.append(
            (round((depths[node] + offset * away).var(), 12), parent[node], node, offset)
        )
    return min(candidates)[1:]
