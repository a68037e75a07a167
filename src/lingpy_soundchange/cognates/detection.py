"""Cognate sets from the forms alone."""

import numpy as np

from ..alignment.lexicon import Lexicon
from ..data import CognateSets, Wordlist
from ..errors import SoundChangeError
from ..jit import parallel_map
from ..learning.weights import shipped
from .clustering import CLUSTERINGS, concept_by_concept
from .comparisons import Comparisons, batches
from .scorer import probabilities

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
    choices = ("method", method, THRESHOLDS), ("clustering", clustering, CLUSTERINGS)
    for name, value, known in choices:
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


def weighted_distances(wordlist: Wordlist, comparisons: Comparisons, seed: int) -> np.ndarray:
    """Per compared pair: its IWD (Dellert 2019: 4.4.5)."""
    lexicon = Lexicon.of(wordlist, seed=seed)
    blocks = comparisons.by_block
    distances = np.empty(len(comparisons), np.float32)

    def measure(span: tuple[int, int]) -> None:
        for block in range(*span):
            pairs = blocks[block]
            forms = comparisons.first[pairs], comparisons.second[pairs]
            one, other = comparisons.languages[block].tolist()
            distances[pairs] = lexicon.align(*forms, lexicon.between(one, other, forms)).distance

    parallel_map(measure, batches(blocks.offsets, 50_000), "Comparing languages")
    return distances


def cluster(
    wordlist: Wordlist,
    comparisons: Comparisons,
    distances: np.ndarray,
    clustering: str,
    threshold: float,
    seed: int,
) -> CognateSets:
    """Sets are numbered from 1, concept by concept, as LingPy and EDICTOR expect."""
    found = concept_by_concept(comparisons, distances, clustering, threshold, seed)
    labels = np.full(len(wordlist), -1)
    labels[comparisons.forms.values] = found
    return CognateSets.from_labels(wordlist, labels, [str(n + 1) for n in range(labels.max() + 1)])
