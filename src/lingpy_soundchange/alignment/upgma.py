"""Average linkage (UPGMA), for guide trees and for flat clusters."""

import numpy as np

from ..jit import kernel


@kernel
def average_linkage(distances: np.ndarray, threshold: float) -> np.ndarray:
    """The merges (kept, absorbed) in order, while the mean distance is at most `threshold`.

    A cluster is named by its first member. Distances that are NaN are left out of the mean.
    """
    size = len(distances)
    total, count = np.zeros((size, size), np.float32), np.zeros((size, size), np.float32)
    for i in range(size):
        for j in range(size):
            if i != j and not np.isnan(distances[i, j]):
                total[i, j], count[i, j] = distances[i, j], 1
    nearest, least = np.full(size, -1, np.int64), np.zeros(size)  # -1: to be found; -2: absorbed
    merges, done = np.zeros((size, 2), np.int64), 0
    while done < size - 1:
        best = 0
        for i in range(size):
            if nearest[i] == -1:
                nearest[i], least[i] = i, np.inf
                for j in range(size):
                    if count[i, j] and total[i, j] / count[i, j] < least[i]:
                        nearest[i], least[i] = j, total[i, j] / count[i, j]
            if least[i] < least[best]:
                best = i
        if least[best] > threshold or nearest[best] == best:
            break
        kept, absorbed = min(best, nearest[best]), max(best, nearest[best])
        merges[done, 0], merges[done, 1] = kept, absorbed
        done += 1
        for j in range(size):
            total[j, kept] = total[kept, j] = total[kept, j] + total[absorbed, j]
            count[j, kept] = count[kept, j] = count[kept, j] + count[absorbed, j]
            count[j, absorbed] = 0
            if nearest[j] == kept or nearest[j] == absorbed:
                nearest[j] = -1
        count[kept, kept] = 0
        nearest[kept], nearest[absorbed], least[absorbed] = -1, -2, np.inf
    return merges[:done]
