"""The book's worked numbers, and the measures against plain set arithmetic."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays

from lingpy_soundchange.flow.causal import colliders
from lingpy_soundchange.flow.causal.overlap import Overlaps
from lingpy_soundchange.flow.causal.separation import (
    FlowSeparation,
    NeighbourSeparation,
    PathSeparation,
)
from lingpy_soundchange.flow.causal.skeleton import MAX_TRIES, Skeleton, find_skeleton


def venn(count, regions):
    """Languages 0 to count - 1, from the number of sets that exactly the given ones have."""
    columns = [[n in owners for n in range(count)] for owners in regions]
    present = np.repeat(np.array(columns).T, list(regions.values()), axis=1)
    return Overlaps(present, np.ones_like(present))


def graph_of(count, links):
    return [{b for link in links for b in link if a in link} - {a} for a in range(count)]


def skeleton_of(overlaps, kind):
    separation = kind(overlaps)
    return find_skeleton(len(overlaps), separation.dependent_pairs(), separation)


NOR, SMA, SWE = range(3)
SCANDINAVIA = {
    (NOR, SMA, SWE): 96,
    (NOR, SMA): 114 - 96,
    (SMA, SWE): 111 - 96,
    (NOR, SWE): 600,
    (SMA,): 1008 - 18,
    (NOR,): 350,
    (SWE,): 350,
}


def test_swedish_screens_norwegian_off_from_southern_saami():
    overlaps = venn(3, SCANDINAVIA)
    assert (overlaps.pairs[NOR, SMA], overlaps.pairs[SMA, SWE]) == (114, 111)
    assert (overlaps.uncovered(NOR, SMA, [SWE]), overlaps.remaining(NOR, SMA, [SWE])) == (18, 1008)
    separation = NeighbourSeparation(overlaps)
    assert not separation.separates([], NOR, SMA, [])
    assert separation.separates([], NOR, SMA, [SWE])
    assert separation.separates([], SWE, SMA, [NOR])


def test_only_flow_separation_keeps_the_contact_with_saami():
    overlaps = venn(3, SCANDINAVIA)
    assert skeleton_of(overlaps, NeighbourSeparation).links() == [(NOR, SWE)]
    assert skeleton_of(overlaps, FlowSeparation).links() == [(NOR, SMA), (NOR, SWE)]


def test_pc_star_conditions_only_on_connecting_paths():
    separation = PathSeparation(venn(5, {(0, 1, 2, 3, 4): 50}))
    graph = graph_of(5, [(0, 1), (0, 2), (2, 3), (3, 1), (0, 4)])
    assert sorted(separation.candidates(graph, 0, 1, 1)) == [2, 3]


def test_a_set_cannot_pass_through_a_language_that_lacks_it():
    overlaps = venn(4, {(0, 1, 2, 3): 5, (0, 1, 3): 7, (0, 3): 11})
    chain = graph_of(4, [(0, 1), (1, 2), (2, 3), (0, 3)])
    assert overlaps.unexplained(chain, 0, 3, {1, 2}).bit_count() == 18
    assert overlaps.unexplained(chain, 0, 3, {1}).bit_count() == 23


@pytest.mark.parametrize(("concepts", "least"), [(1000, 26), (200, 6), (100, 3), (20, 3)])
def test_the_threshold_scales_with_the_list(concepts, least):
    for shared in (least - 1, least):
        overlaps = venn(2, {(0, 1): shared, (0,): concepts - shared, (1,): concepts - shared})
        assert bool(FlowSeparation(overlaps).dependent_pairs()) == (shared == least)


def test_concepts_that_one_language_lacks_do_not_dilute_the_overlap():
    present = np.zeros((2, 1100), bool)
    present[0, :1000] = present[1, :10] = present[1, 1000:1090] = True
    known = np.ones_like(present)
    known[1, 100:1000] = False
    assert FlowSeparation(Overlaps(present, known)).dependent_pairs() == [(0, 1)]


def test_hypergeometric_examples():
    itelmen_russian_selkup = {(0, 1, 2): 27, (0, 1): 41, (1, 2): 73, (1,): 1037 - 141}
    russian_evenki_manchu = {(0, 1, 2): 2, (0, 1): 64, (1, 2): 132, (1,): 1224 - 198}
    high, low = (
        colliders.by_significance(venn(3, each))(0, 1, 2) * colliders.SIGNIFICANCE
        for each in (itelmen_russian_selkup, russian_evenki_manchu)
    )
    assert high == pytest.approx(0.999999999984805, abs=2e-11)
    assert low == pytest.approx(0.01745, abs=5e-6)


def test_triangle_scores_of_russian_and_kildin_saami():
    scores = colliders.triangle_score(np.array([47, 47, 0]), np.array([34.55, 50.42, 0]))
    assert scores.round(3).tolist() == [0.265, 0.068, 0]


def test_triangle_sum_and_unique_flow_tell_a_chain_from_a_collider():
    # 1 has lent a fifth of its words to 0, and shares 60% of them with its sister 2.
    chain = venn(3, {(0, 1, 2): 120, (0, 1): 80, (1, 2): 480, (0,): 800, (1,): 320, (2,): 400})
    collider = venn(3, {(0, 1): 200, (1, 2): 480, (0,): 800, (1,): 320, (2,): 520})
    assert colliders.triangle_score_sum(chain, 1, 0) < 0.1
    assert colliders.triangle_score_sum(chain, 0, 1) == pytest.approx(1 - 0.096 / 1.12 / 0.12)
    skeleton = Skeleton(graph_of(3, [(0, 1), (1, 2)]), None)
    ratio = colliders.by_unique_flow(skeleton, chain)(0, 1, 2) * colliders.UFR_THRESHOLD
    assert ratio == pytest.approx(1)
    assert colliders.by_unique_flow(skeleton, collider)(0, 1, 2) == 0


@given(arrays(bool, (5, 40)))
def test_bit_sets_give_the_information_of_plain_sets(present):
    overlaps = Overlaps(present, np.ones_like(present))

    def joint(*languages):
        return present[list(languages)].any(axis=0).sum()

    for size in range(4):
        for z in combinations((2, 3, 4), size):
            information = joint(0, *z) + joint(1, *z) - joint(0, 1, *z) - joint(*z)
            assert overlaps.uncovered(0, 1, z) == information
            assert overlaps.remaining(0, 1, z) == max(joint(0, *z), joint(1, *z)) - joint(*z)


def test_the_search_on_a_dense_graph_is_bounded():
    class NeverSeparated:
        tests = 0

        def candidates(self, graph, a, b, size):
            return sorted(graph[a] - {b}) if (a, b) == (0, 1) else None

        def separates(self, graph, a, b, given):
            self.tests += 1
            return False

    separation = NeverSeparated()
    skeleton = find_skeleton(40, combinations(range(40), 2), separation)
    assert separation.tests <= 38 * MAX_TRIES
    assert skeleton.bounded == {(0, 1)}
