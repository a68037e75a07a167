import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from lingpy_soundchange.alignment.counting import identify
from lingpy_soundchange.cognates.clustering import CLUSTERINGS, clusters


@given(st.integers(2, 25), st.floats(0.1, 0.7), st.integers(0, 1000))
def test_flat_upgma_equals_scipys(size, threshold, seed):
    distances = np.random.default_rng(seed).random(size * (size - 1) // 2).astype(np.float32)
    expected = fcluster(linkage(distances, "average"), threshold, "distance")
    found = clusters(squareform(distances), "upgma", threshold, 1)
    assert identify(found).tolist() == identify(expected).tolist()


def test_pairs_that_were_not_compared_neither_join_nor_part():
    distances = squareform([0.1, np.nan, np.nan, 0.2, np.nan, np.nan]).astype(np.float32)
    assert clusters(distances, "upgma", 0.3, 1).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("clustering", CLUSTERINGS)
def test_one_link_does_not_join_two_groups(clustering):
    group = np.array([0] * 5 + [1] * 5 + [2])
    distances = np.where(group[:, None] == group, 0.1, 0.9).astype(np.float32)
    distances[0, 5] = distances[5, 0] = 0.3
    state = random.getstate()
    assert identify(clusters(distances, clustering, 0.5, 1)).tolist() == group.tolist()
    assert random.getstate() == state
