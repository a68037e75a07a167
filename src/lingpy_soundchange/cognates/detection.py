"""Cognate sets from the forms alone."""

import numpy as np

from ..alignment.counting import identify
from ..data import CognateSets, Wordlist
from ..errors import SoundChangeError
from ..learning.weights import shipped
from .clustering import CLUSTERINGS, clusters
from .comparisons import Comparisons
from .scorer import probabilities
from .weighted_distance import weighted_distances

THRESHOLDS = {"learned": 0.5, "iwd": 0.45}
DEFAULT_METHOD = "learned"


def detect(
    wordlist: Wordlist,
    *,
    seed: int = 1,
    method: str = DEFAULT_METHOD,
    clustering: str = "upgma",
    threshold: float | None = None,
) -> CognateSets:
    """Put every form with sounds into one set of forms with the same meaning.

    `threshold` is the greatest distance at which forms are joined; each method has its own.
    """
    threshold = checked_threshold(method, clustering, threshold)
    comparisons = Comparisons.of(wordlist)
    distances = form_distances(wordlist, comparisons, method, seed)
    return cluster(wordlist, comparisons, distances, clustering, threshold, seed)


def checked_threshold(method: str, clustering: str, threshold: float | None) -> float:
    for name, value, known in (
        ("method", method, THRESHOLDS),
        ("clustering", clustering, CLUSTERINGS),
    ):
        if value not in known:
            raise SoundChangeError(f"There is no {name} {value!r}. Use {' or '.join(known)}.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise SoundChangeError(f"The threshold {threshold} is no distance. Give one from 0 to 1.")
    return THRESHOLDS[method] if threshold is None else float(threshold)


def form_distances(
    wordlist: Wordlist, comparisons: Comparisons, method: str, seed: int
) -> np.ndarray:
    """Per compared pair: its distance by the method."""
    if method == "iwd":
        return weighted_distances(wordlist, comparisons, seed)
    return 1 - probabilities(shipped("cognates"), wordlist, comparisons, seed)


def cluster(
    wordlist: Wordlist,
    comparisons: Comparisons,
    distances: np.ndarray,
    clustering: str,
    threshold: float,
    seed: int,
) -> CognateSets:
    """Sets are numbered from 1, concept by concept, as LingPy and EDICTOR expect."""
    labels, count = np.full(len(wordlist), -1), 0
    for concept in np.flatnonzero(comparisons.forms.lengths).tolist():
        matrix = comparisons.matrix(concept, distances)
        found = identify(clusters(matrix, clustering, threshold, seed))
        labels[comparisons.forms[concept]] = count + found
        count += found.max() + 1
    return CognateSets.from_labels(wordlist, labels, [str(n + 1) for n in range(count)])
