from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingpy_soundchange.alignment import trellis as L


def random_trellis(n, m, random):
    vectors = random.normal(0, 0.3, (n + m, L.INFORMATION + 1)).astype(np.float32)
    sounds = random.integers(3, size=n + m).astype(np.int32)
    scores = random.normal(size=(3, 3, 2)).astype(np.float32)
    return L.Trellis(sounds, np.array([0, n, n + m]), vectors, random.random((n + m, 3)), scores)


def naive_weight(trellis, path):
    sounds, _, vectors, factors, scores = trellis
    weight = factors[list(path[0]), L.FIRST].prod() * factors[list(path[-1]), L.LAST].prod()
    for a, b in path:
        both = np.sqrt((vectors[[a, b], L.INFORMATION] ** 2).mean())
        score = vectors[a, : L.BIAS] @ vectors[b, : L.BIAS] + vectors[[a, b], L.BIAS].sum()
        weight *= np.exp(score + scores[sounds[a], sounds[b]] @ [1, both])
    for (a, b), following in pairwise(path):
        if following != (a + 1, b + 1):
            weight *= factors[[a, b], L.BEFORE_GAP].prod()
    return weight


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 1000))
def test_sums_and_posteriors_equal_those_of_all_alignments_listed(n, m, seed):
    trellis, expected, total = (
        random_trellis(n, m, np.random.default_rng(seed)),
        np.zeros((n, m)),
        0,
    )
    for size in range(1, min(n, m) + 1):
        for left in combinations(range(n), size):
            for right in combinations(range(n, n + m), size):
                weight = naive_weight(trellis, list(zip(left, right)))
                expected[list(left), np.array(right) - n] += weight
                total += weight
    found = np.zeros((n, m))
    assert L.posteriors(trellis, 0, 1, L.workspace(4), found) == pytest.approx(total, rel=1e-4)
    assert found == pytest.approx(expected / total, abs=1e-4)


def test_the_longest_words_with_the_highest_scores_do_not_overflow():
    trellis = random_trellis(250, 250, np.random.default_rng(1))
    trellis.vectors[:, L.BIAS], trellis.factors[:] = 50, 1
    found = np.zeros((250, 250))
    assert np.isfinite(L.posteriors(trellis, 0, 1, L.workspace(250), found))
    assert found.sum(1).max() == pytest.approx(1, abs=0.5)
