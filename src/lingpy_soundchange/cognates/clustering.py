"""From the distances between the forms of one concept to its cognate sets."""

import random

import numpy as np

from ..alignment.upgma import average_linkage

CLUSTERINGS = ("upgma", "infomap")


def clusters(distances: np.ndarray, clustering: str, threshold: float, seed: int) -> np.ndarray:
    """A label per form. Distances are NaN where two forms were not compared."""
    if clustering == "infomap":
        return infomap(distances, threshold, seed)
    return flat_upgma(distances, threshold)


def flat_upgma(distances: np.ndarray, threshold: float) -> np.ndarray:
    """A label per form. Clusters join while their mean distance is at most `threshold`."""
    labels = list(range(len(distances)))
    for kept, absorbed in average_linkage(distances, threshold)[::-1].tolist():
        labels[absorbed] = labels[kept]
    return np.array(labels, np.int64)


def infomap(distances: np.ndarray, threshold: float, seed: int) -> np.ndarray:
    """A label per form: its community among the links no longer than `threshold`."""
    import igraph

    links = np.argwhere(np.triu(distances <= threshold, 1))
    graph = igraph.Graph(len(distances), links.tolist())
    weights = np.maximum(1 - distances[tuple(links.T)], 1e-3).tolist()
    igraph.set_random_number_generator(random.Random(seed))  # igraph has one for the process
    try:
        return np.array(graph.community_infomap(weights or None).membership, np.int64)
    finally:
        igraph.set_random_number_generator(random)
