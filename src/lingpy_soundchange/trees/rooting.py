"""Where an unrooted tree begins, by the pace of change and by changes that are not undone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..data.tree import Clade
from ..learning.network import Network
from .consensus import Unrooted
from .joining import hung_from, root_places

OLD, UNKNOWN, NEW = -1, 0, 1
# Chances per branch of an innovation and of its undoing, that the root has it, and of a wrong cell.
_CHANGE, _UNDOING, _AT_ROOT, _ERROR = 0.02, 0.0001, 0.001, 0.01
_USUAL_SPREAD = 0.1  # of leaf depths, as a share of the tree's height; less is no better a clock
_MOST_CELLS = 3_000_000  # nodes times characters


class Innovations(NamedTuple):
    """Characters that go from OLD to NEW, and hardly ever back."""

    states: np.ndarray  # (characters, leaves)
    weights: np.ndarray  # per character


def irreversible_fit(tree: Unrooted, found: Innovations) -> np.ndarray:
    """Per branch: the weighted log-likelihood of the characters, with the root on that branch."""
    (order, parent), nodes = tree.orientation, len(tree.edges)
    heaviest = np.argsort(-found.weights, kind="stable")[: _MOST_CELLS // nodes]
    weights = found.weights[heaviest]

    def crossing(message: np.ndarray) -> np.ndarray:
        """A message holds the log-odds for NEW, then the weighted log-likelihood under OLD."""
        odds = np.exp(message[:-1].clip(-50, 50))
        old, new = 1 + _CHANGE * (odds - 1), odds + _UNDOING * (1 - odds)
        return np.append(np.log(new / old), message[-1] + weights @ np.log(old))

    below = np.zeros((nodes, len(weights) + 1))
    below[: len(tree.languages), :-1] = found.states[heaviest].T * -np.log(_ERROR)
    upwards, fit = np.zeros_like(below), np.zeros(nodes)
    for node in reversed(order[1:]):
        upwards[node] = crossing(below[node])
        below[parent[node]] += upwards[node]
    for node in order[1:]:  # `below` comes to hold the messages from all sides
        downwards = crossing(below[parent[node]] - upwards[node])
        below[node] += downwards
        root = downwards + upwards[node]
        fit[node] = root[-1] + weights @ np.log1p(_AT_ROOT * np.expm1(root[:-1]))
    return fit


def root_features(tree: Unrooted, losses: Innovations | None) -> dict[str, np.ndarray]:
    """For the branches from 1 on. Each speaks for a root there, and is 0 at its best."""
    places = [place for _, place in sorted(root_places(tree.edges).items())]
    across = np.array([place.across for place in places]) + 1e-6
    spread = np.array([place.variance for place in places]).clip(0) / (across.max() / 2) ** 2
    features = {
        "even depths": -np.log(spread + _USUAL_SPREAD**2),
        "distance across": np.log(across),
        "losses": irreversible_fit(tree, losses)[1:] if losses else np.zeros(len(places)),
    }
    return {name: values - values.max() for name, values in features.items()}


def root_chances(features: Mapping[str, np.ndarray], scorer: Network) -> np.ndarray:
    """Per branch, from 0 on."""
    scores = scorer.taking(features)(np.column_stack(list(features.values())))[:, 0]
    odds = np.exp(scores.astype(np.float64) - scores.max())
    return np.append(0, odds / odds.sum())


def rooted(tree: Unrooted, leaves: Sequence[Clade], chances: np.ndarray) -> Clade:
    """On the likeliest branch, with the support of every node."""
    nodes = [*leaves, *(Clade() for _ in range(len(tree.edges) - len(leaves)))]
    best, parent = int(chances.argmax()), tree.orientation[1]
    root = hung_from(tree.edges, nodes, *root_places(tree.edges)[best][1:4])
    root.support, number = round(chances[best], 3), {node: at for at, node in enumerate(nodes)}
    for upper in root.walk():
        for node in upper.children:
            branch = best
            if upper is not root:
                branch = number[node] if parent[number[node]] == number[upper] else number[upper]
                node.rival_root = round(chances[branch], 3)
            node.support = round(tree.support[branch], 2) if node.children else np.nan
    return root
