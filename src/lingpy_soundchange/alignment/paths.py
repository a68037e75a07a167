"""The cheapest alignment of two sequences (Needleman & Wunsch 1970), under any costs.

Places count from 1: `costs[i, j]` is for a match, and `costs[i, 0]` and `costs[0, j]` for gaps.
"""

import numpy as np

from ..jit import lean_kernel


@lean_kernel
def least_cost(costs: np.ndarray, n: int, m: int, best: np.ndarray) -> float:
    """Of sequences of the lengths `n` and `m`. Fills `best` with that of all their beginnings."""
    best[0, 0] = 0
    for j in range(m):
        best[0, j + 1] = best[0, j] + costs[0, j + 1]
    for i in range(n):
        deletion = costs[i + 1, 0]
        cost = best[i + 1, 0] = best[i, 0] + deletion
        for j in range(m):
            above = min(best[i, j] + costs[i + 1, j + 1], best[i, j + 1] + deletion)
            cost = best[i + 1, j + 1] = min(above, cost + costs[0, j + 1])
    return best[n, m]


@lean_kernel
def best_path(costs: np.ndarray, n: int, m: int, best: np.ndarray, partner: np.ndarray) -> float:
    """As `least_cost`, and sets the partner of each item of the first sequence, from 0, or -1."""
    cost = least_cost(costs, n, m, best)
    while n:  # on a tie the gap comes last, so that words line up from their start
        if m and best[n, m] == best[n, m - 1] + costs[0, m]:
            m -= 1
        elif m == 0 or best[n, m] == best[n - 1, m] + costs[n, 0]:
            partner[n - 1], n = -1, n - 1
        else:
            partner[n - 1], n, m = m - 1, n - 1, m - 1
    return cost


@lean_kernel
def set_columns(partner: np.ndarray, m: int, left: np.ndarray, right: np.ndarray) -> int:
    """Give each item of both sequences its column, and return the width."""
    width = j = 0
    for i in range(len(partner)):
        left[i], width = width + max(partner[i] - j, 0), width + (partner[i] < 0)
        while j <= partner[i]:
            right[j], width, j = width, width + 1, j + 1
    for rest in range(j, m):
        right[rest] = width + rest - j
    return width + m - j
