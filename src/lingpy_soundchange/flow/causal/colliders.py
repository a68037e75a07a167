"""Tests for whether a language is a mixture of two others (Dellert 2019: 6.5 and 7.4)."""

from collections.abc import Callable
from functools import cache

import numpy as np
lazy from scipy.stats import hypergeom  # slow to import

from .overlap import Overlaps
from .skeleton import Skeleton

ColliderTest = Callable[[int, int, int], float]
"""Evidence against a collider at the middle node; below 1, it is taken to be one."""

UFR_THRESHOLD = 0.004
TSS_THRESHOLD = 0.72
SIGNIFICANCE = 0.05


def by_first_separator(skeleton: Skeleton) -> ColliderTest:
    """Vanilla PC and FCI."""
    return lambda a, middle, c: middle in skeleton.separators_of(a, c)[0]


def by_most_separators(skeleton: Skeleton) -> ColliderTest:
    """Stable PC."""

    def test(a: int, middle: int, c: int) -> float:
        separators = skeleton.separators_of(a, c)
        return 2 * sum(middle in each for each in separators) / len(separators)

    return test


def by_unique_flow(skeleton: Skeleton, overlaps: Overlaps) -> ColliderTest:
    """UFR: hardly anything that the outer languages share must have passed through the middle."""
    everyone, sizes, pairs = set(range(len(overlaps))), overlaps.sizes, overlaps.pairs

    @cache
    def bypassing(a: int, middle: int) -> dict[int, int]:
        return overlaps.carried(skeleton.graph, a, overlaps.shared(a, middle), everyone - {middle})

    def test(a: int, middle: int, c: int) -> float:
        common = overlaps.shared(a, middle) & overlaps.bits[c]
        unique = (common & ~bypassing(a, middle).get(c, 0)).bit_count()
        if not unique:
            return 0.0
        first, second = (pairs[end, middle] / sizes[[end, middle]].min() for end in (a, c))
        of_expected = unique / sizes[[a, middle, c]].min() / (first * second)
        return float(of_expected * unique / common.bit_count() / UFR_THRESHOLD)

    return test


def by_significance(overlaps: Overlaps) -> ColliderTest:
    """VCI: the three share less than two independent samples of the middle one would."""

    def test(a: int, middle: int, c: int) -> float:
        common = (overlaps.shared(a, middle) & overlaps.bits[c]).bit_count()
        with_a, size, with_c = overlaps.pairs[middle, [a, middle, c]].tolist()
        return hypergeom.cdf(common, size, with_a, with_c) / SIGNIFICANCE

    return test


def triangle_score(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Evidence against a collider, from 0 to 1."""
    larger = np.maximum(observed, expected)
    return np.abs(observed - expected) / np.where(larger > 0, larger, 1)


def triangle_score_sum(overlaps: Overlaps, a: int, b: int) -> float:
    """Evidence against `a -> b`, from all third languages."""
    sizes = np.maximum(overlaps.sizes, 1)
    with_a, with_b = (overlaps.pairs[end] / np.minimum(sizes, sizes[end]) for end in (a, b))
    observed = overlaps.triples(a, b) / np.minimum(sizes, sizes[[a, b]].min())
    expected = with_a * (with_b + with_a[b]) / (1 + with_a)
    weights = np.maximum(overlaps.pairs[a] / sizes[a], overlaps.pairs[b] / sizes[b]) ** 2
    weights[[a, b]] = 0
    return float(weights @ triangle_score(observed, expected) / (weights.sum() or 1))
