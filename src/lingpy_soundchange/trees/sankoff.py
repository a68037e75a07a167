"""The cheapest history of one character on a tree (Sankoff 1975).

Each node comes after its `parent`. `below[node, state]` is the cost of all that lies under a node,
and `step[target, source]` that of a change. Nothing changes on the branch above a `fixed` node.
"""

import numpy as np

from ..jit import kernel, lean_kernel

_TIE = 1e-9


@kernel
def pass_up(parent: np.ndarray, below: np.ndarray, step: np.ndarray, fixed: np.ndarray) -> None:
    """Add the cheapest subtrees to `below`, which at first holds what a node's own data cost."""
    best, dearest = np.empty(len(step)), step.max()
    for node in range(len(parent) - 1, 0, -1):
        best[:], hopeless = np.inf, below[node].min() + dearest
        for target in range(len(step)):
            if fixed[node]:
                best[target] = below[node, target]
            elif below[node, target] <= hopeless:
                for source in range(len(step)):
                    best[source] = min(best[source], below[node, target] + step[target, source])
        for source in range(len(step)):
            below[parent[node], source] += best[source]


@kernel
def pass_down(
    parent: np.ndarray, below: np.ndarray, step: np.ndarray, fixed: np.ndarray, root: np.ndarray
) -> np.ndarray:
    """Each node's state, where `root` prices the top's. Ties go to the parent's, or the first."""
    chosen = np.full(len(parent), cheapest(below[0], root, 0))
    for node in range(1, len(parent)):
        above = chosen[parent[node]]
        chosen[node] = above if fixed[node] else cheapest(below[node], step[:, above], above)
    return chosen


@lean_kernel
def cheapest(below: np.ndarray, above: np.ndarray, best: int) -> int:
    """The state with the least sum, unless `best` is as good."""
    for state in range(len(below)):
        if below[state] + above[state] < below[best] + above[best] - _TIE:
            best = state
    return best
