from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingpy_soundchange.alignment import likeness
from lingpy_soundchange.alignment.correspondences import feature_correspondences
from lingpy_soundchange.alignment.pairwise import align_pairs
from lingpy_soundchange.alignment.paths import best_path, set_columns
from lingpy_soundchange.data import Ragged
from lingpy_soundchange.sounds import Inventory
from lingpy_soundchange.sounds.distance import feature_distances


@given(st.integers(0, 4), st.integers(0, 4), st.integers(0, 1000))
def test_the_best_path_is_the_cheapest_of_all_alignments_listed(n, m, seed):
    costs = np.random.default_rng(seed).normal(size=(n + 1, m + 1))

    def total(matches):
        saved = sum(costs[i + 1, j + 1] - costs[i + 1, 0] - costs[0, j + 1] for i, j in matches)
        return costs[1:, 0].sum() + costs[0, 1:].sum() + saved

    least = min(
        total(zip(left, right))
        for size in range(min(n, m) + 1)
        for left in combinations(range(n), size)
        for right in combinations(range(m), size)
    )
    partner, left, right = (np.zeros(size, np.int64) for size in (n, n, m))
    assert best_path(costs, n, m, np.empty_like(costs), partner) == pytest.approx(least)
    matches = [[i, j] for i, j in enumerate(partner) if j >= 0]
    assert total(matches) == pytest.approx(least)
    width = set_columns(partner, m, left, right)
    assert np.argwhere(left[:, None] == right).tolist() == matches
    assert {*left, *right} == set(range(width))
    assert (np.diff(left) > 0).all() and (np.diff(right) > 0).all()


def test_each_likeness_is_what_its_name_says():
    inventory = Inventory.of("p h j k tʃ m a i".split())
    found, distances = feature_correspondences(inventory), feature_distances(inventory)
    classes = likeness._classes(inventory)
    both = {name: np.outer(a, b) | np.outer(b, a) for name, (a, b) in classes.items()}
    mixed = np.outer(classes["consonants"][0], classes["vowels"][0])
    expected = both | {"identity": np.eye(9), "features": 0.5 - distances}
    expected["IWSA"] = 0.5 - found.distances
    for name, cells in {
        "CC": both["consonants"],
        "VV": both["vowels"],
        "CV": mixed | mixed.T,
    }.items():
        expected[f"distance of {name}"] = cells * distances
        expected[f"PMI of {name}"] = cells * found.pmi.clip(-2, 4) / 3
    for name, unit in zip(
        likeness.LIKENESSES, np.eye(len(expected), dtype=np.float32), strict=True
    ):
        scores = likeness.mixed_scores(inventory, found, unit).sum(axis=2)
        assert scores == pytest.approx(1.0 * expected[name], abs=1e-6), name


def test_distances_are_the_same_without_partners():
    random = np.random.default_rng(1)
    words = Ragged.from_rows(random.integers(1, 5, size) for size in random.integers(6, size=30))
    given = words, random.random(len(words.values)), *random.integers(30, size=(2, 99))
    whole, bare = (align_pairs(*given, 1 - np.eye(5), partners) for partners in (True, False))
    assert whole.distance.tolist() == bare.distance.tolist()
