"""Means and maxima of values by group."""

import numpy as np

from ..alignment.counting import identify


def greatest(group: np.ndarray, values: np.ndarray, count: int, floor: float = 0) -> np.ndarray:
    result = np.full(count, floor, np.float32)
    np.maximum.at(result, group, values.astype(np.float32))
    return result


def mean_by(
    group: np.ndarray, values: np.ndarray, count: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """0 for an empty group."""
    weights = np.ones(len(group)) if weights is None else weights
    return np.bincount(group, values * weights, count) / np.bincount(group, weights, count).clip(
        1e-9
    )


def mean_of_others(values: np.ndarray, *keys: np.ndarray, damping: float = 1) -> np.ndarray:
    """Per item: the mean of the others with its keys, as if `damping` more of them had a 0.

    >>> mean_of_others(np.array([3.0, 6.0, 9.0]), np.array([5, 5, 7])).tolist()
    [3.0, 1.5, 0.0]
    """
    group = identify(*keys)
    return (np.bincount(group, values)[group] - values) / (np.bincount(group)[group] - 1 + damping)


def centred(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    return values - mean_by(group, values, 0)[group]
