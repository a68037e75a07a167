from functools import cache
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lingpy import edit_dist

from lingpy_soundchange.alignment.pairwise import align_pairs, edit_distances
from lingpy_soundchange.alignment.paths import best_path
from lingpy_soundchange.data import Ragged

WORD = st.lists(st.integers(1, 4), max_size=7)
FIRST, SECOND = np.array([0]), np.array([1])


@given(WORD, WORD, st.integers(0, 1000))
def test_the_kernel_finds_the_cheapest_alignment_and_reports_it(a, b, seed):
    random = np.random.default_rng(seed)
    costs, weights = random.random((5, 5)), random.uniform(0.1, 1, len(a) + len(b))
    of_a, of_b = weights[: len(a)], weights[len(a) :]

    def match(i, j):
        return costs[a[i], b[j]] * sqrt((of_a[i] ** 2 + of_b[j] ** 2) / 2)

    @cache
    def naive(i, j):
        options = [naive(i + 1, j) + of_a[i] * costs[a[i], 0]] if i < len(a) else []
        options += [naive(i, j + 1) + of_b[j] * costs[0, b[j]]] if j < len(b) else []
        options += [naive(i + 1, j + 1) + match(i, j)] if len(options) == 2 else []
        return min(options, default=0)

    found = align_pairs(Ragged.from_rows([a, b]), weights, FIRST, SECOND, costs)
    length = max(of_a.sum(), of_b.sum())
    assert found.distance[0] * length == pytest.approx(naive(0, 0), abs=1e-4)
    partner = found.partner[0].tolist()
    paid = sum(match(i, j) if j >= 0 else of_a[i] * costs[a[i], 0] for i, j in enumerate(partner))
    paid += sum(of_b[j] * costs[0, b[j]] for j in range(len(b)) if j not in partner)
    assert paid == pytest.approx(naive(0, 0), abs=1e-4)


@given(WORD.filter(bool), WORD.filter(bool))
def test_unit_weights_give_the_normalised_edit_distance(a, b):
    words = Ragged.from_rows([a, b])
    found = align_pairs(words, np.ones(len(words.values)), FIRST, SECOND, edit_distances(5))
    assert found.distance[0] == pytest.approx(edit_dist(a, b, normalized=True))


@given(st.lists(st.tuples(WORD, WORD), min_size=1, max_size=40))
def test_pairs_side_by_side_take_the_paths_of_single_ones_even_on_ties(pairs):
    words, first = Ragged.from_rows(w for pair in pairs for w in pair), 2 * np.arange(len(pairs))
    found = align_pairs(words, np.ones(len(words.values)), first, first + 1, edit_distances(5))
    for at, (a, b) in enumerate(pairs):
        costs, partner = edit_distances(5)[np.ix_([0, *a], [0, *b])], np.empty(len(a), np.int64)
        best_path(costs.astype(float), len(a), len(b), np.empty(costs.shape), partner)
        assert found.partner[at].tolist() == partner.tolist()


def test_a_batch_of_many_chunks_equals_its_pairs():
    random = np.random.default_rng(1)
    words = Ragged.from_rows(random.integers(1, 5, random.integers(1, 6)) for _ in range(50))
    first, second = random.integers(50, size=(2, 250_000))
    weights = random.random(len(words.values))
    whole = align_pairs(words, weights, first, second, edit_distances(5))
    tail = align_pairs(words, weights, first[-9:], second[-9:], edit_distances(5))
    assert whole.distance[-9:].tolist() == tail.distance.tolist()
    assert whole.partner.take(np.arange(249_991, 250_000)).values.tolist() == list(
        tail.partner.values
    )
