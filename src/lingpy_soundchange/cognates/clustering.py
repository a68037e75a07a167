"""From the distances between the forms of one concept to its cognate sets."""

import random

import numpy as np
lazy import igraph

from ..alignment.counting import identify
from ..alignment.upgma import average_linkage
from .comparisons import Comparisons

CLUSTERINGS = ("upgma", "infomap")


def concept_by_concept(
    comparisons: Comparisons, distances: np.ndarray, clustering: str, threshold: float, seed: int
) -> np.ndarray:
    """Per form of `comparisons.forms`: its set, numbered from 0 through all concepts."""
    labels, count = [np.empty(0, np.int64)], 0
    for concept in np.flatnonzero(comparisons.forms.lengths).tolist():
        found = clusters(comparisons.matrix(concept, distances), clustering, threshold, seed)
        labels.append(count + found)
        count += found.max() + 1
    return np.concatenate(labels)


def clusters(distances: np.ndarray, clustering: str, threshold: float, seed: int) -> np.ndarray:
    """Per form: its set, numbered from 0. Distances are NaN where two were not compared."""
    if clustering == "infomap":
        return identify(_infomap(distances, threshold, seed))
    labels = list(range(len(distances)))
    for kept, absorbed in average_linkage(distances, threshold)[::-1].tolist():
        labels[absorbed] = labels[kept]
    return identify(np.array(labels))


def _infomap(distances: np.ndarray, threshold: float, seed: int) -> np.ndarray:
    """A label per form: its community among the links no longer than `threshold`."""
    links = np.argwhere(np.triu(distances <= threshold, 1))
    graph = igraph.Graph(len(distances), links.tolist())
    weights = np.maximum(1 - distances[tuple(links.T)], 1e-3).tolist()
    igraph.set_random_number_generator(random.Random(seed))  # igraph has one for the process
    try:
        return np.array(graph.community_infomap(weights or None).membership, np.int64)
    finally:
        igraph.set_random_number_generator(random)
