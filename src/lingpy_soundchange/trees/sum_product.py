"""Posteriors on a tree whose branches keep a state or draw a new one (Felsenstein 1981)."""

from typing import NamedTuple

import numpy as np


class Marginals(NamedTuple):
    """All of shape (nodes, states)."""

    posterior: np.ndarray
    inherited: np.ndarray  # the node has the state, and its branch did not redraw
    offered: np.ndarray  # the branch hands the state down, judged without the data below it


def marginals(
    parent: np.ndarray, starts: np.ndarray, allowed: np.ndarray, prior: np.ndarray, kept: np.ndarray
) -> Marginals:
    """The states of many characters lie side by side, each character's from its `starts` on.

    The data leave a node its `allowed` states. A branch keeps a state with the chance `kept`, or
    else draws from `prior`. Each node comes after its parent.
    """
    sizes = np.diff(starts, append=len(prior))

    def total(values: np.ndarray) -> np.ndarray:
        return np.repeat(np.add.reduceat(values, starts), sizes)

    def normalised(values: np.ndarray) -> np.ndarray:
        return values / total(values)

    below = allowed.astype(float)
    upwards, posterior, inherited, offered = (np.zeros_like(below) for _ in range(4))
    for node in range(len(parent) - 1, 0, -1):
        upwards[node] = kept[node] * below[node] + (1 - kept[node]) * total(below[node] * prior)
        # The floor keeps a state alive however many siblings speak against it first.
        below[parent[node]] = normalised(below[parent[node]] * upwards[node]) + 1e-250
    posterior[0] = normalised(below[0] * prior)
    for node in range(1, len(parent)):
        offered[node] = kept[node] * normalised(posterior[parent[node]] / upwards[node])
        reaching = offered[node] + (1 - kept[node]) * prior
        posterior[node] = normalised(reaching * below[node])
        inherited[node] = posterior[node] * offered[node] / reaching
    return Marginals(posterior, inherited, offered)
