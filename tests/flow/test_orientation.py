"""PC and the FCI rules under a d-separation oracle, against causal-learn."""

import contextlib
import io
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from lingpy_soundchange.flow.causal import rfci
from lingpy_soundchange.flow.causal.colliders import by_first_separator, by_most_separators
from lingpy_soundchange.flow.causal.orientation import Marks, orient_pc
from lingpy_soundchange.flow.causal.skeleton import Skeleton, find_skeleton


class Oracle:
    def __init__(self, dag, selected=()):
        self.dag, self.selected = dag, set(selected)

    def candidates(self, graph, a, b, size):
        pool = sorted((graph[a] | graph[b]) - {a, b})
        return pool if len(pool) >= size else None

    def separates(self, graph, a, b, given):
        return nx.is_d_separator(self.dag, {a}, {b}, set(given) | self.selected)

    def skeleton(self, observed):
        pairs = [p for p in combinations(range(observed), 2) if not self.separates([], *p, ())]
        return find_skeleton(observed, pairs, self, all_separators=True)


def random_dag(seed, observed, hidden=0):
    rng = np.random.default_rng(seed)
    dag = nx.empty_graph(observed, nx.DiGraph)
    order = rng.permutation(observed).tolist()
    dag.add_edges_from(pair for pair in combinations(order, 2) if rng.random() < 0.3)
    for cause in range(observed, observed + hidden):
        dag.add_edges_from((cause, each) for each in rng.permutation(observed)[:2].tolist())
    return dag


def matrix(marks, codes):
    """As causal-learn writes it: `[a, b]` is the mark at a."""
    nodes = range(len(marks.graph))
    return [[codes[marks[b, a]] for b in nodes] for a in nodes]


@pytest.mark.parametrize("test", [by_first_separator, by_most_separators])
def test_pc_agrees_with_causal_learn(test):
    from causallearn.search.ConstraintBased.PC import pc

    for seed in range(25):
        dag = random_dag(seed, 7)
        theirs = pc(np.zeros((9, 7)), indep_test="d_separation", true_dag=dag, show_progress=False)
        skeleton = Oracle(dag).skeleton(7)
        ours = orient_pc(skeleton, test(skeleton))
        assert matrix(ours, {"": 0, ">": 1, "-": -1, "o": -1}) == theirs.G.graph.tolist(), seed


def test_rfci_agrees_with_causal_learn():
    from causallearn.search.ConstraintBased.FCI import fci

    for seed in range(100):
        dag = random_dag(seed, 7, hidden=2)
        with contextlib.redirect_stdout(io.StringIO()):
            theirs, _ = fci(np.zeros((9, 7)), "d_separation", true_dag=dag, show_progress=False)
        skeleton = Oracle(dag).skeleton(7)
        ours = rfci.orient_rfci(skeleton, by_first_separator(skeleton))
        assert matrix(ours, {"": 0, ">": 1, "-": -1, "o": 2}) == theirs.graph.tolist(), seed


def test_no_tail_where_a_hidden_cause_gives_the_same_independences():
    """Here causal-learn 0.1.4 draws 3 -> 2, which the second graph contradicts."""
    common = [(1, 4), (4, 2), (6, 1), (6, 2)]
    direct = nx.DiGraph([*common, (0, 2), (3, 6), (3, 2), (7, 3), (7, 0)])
    hidden = nx.DiGraph([*common, (6, 3), (3, 0), (7, 0), (7, 2), (8, 3), (8, 2)])
    for dag in (direct, hidden):
        dag.add_node(5)
    skeleton = Oracle(direct).skeleton(7)
    assert Oracle(hidden).skeleton(7).separators == skeleton.separators
    assert rfci.orient_rfci(skeleton, by_first_separator(skeleton)).ends(3, 2) == "o>"


def test_every_mark_is_true_of_the_hidden_graph():
    for seed in range(80):
        dag = random_dag(seed, 8, hidden=3)
        selected = [n for n in (6, 7) if seed % 2]
        skeleton = Oracle(dag, selected).skeleton(8 - len(selected))
        marks = rfci.orient_rfci(skeleton, by_first_separator(skeleton))
        for a, b in marks.with_ends(*(x + y for x in "o>-" for y in ">-")):
            is_cause = any(nx.has_path(dag, b, each) for each in (a, *selected))
            assert is_cause == (marks[a, b] == "-"), seed


def drawn(text):
    """Marks from links such as `0o>1`."""
    links = [(int(each[0]), each[1], each[2], int(each[3])) for each in text.split()]
    graph = [set() for _ in range(7)]
    for a, *_, b in links:
        graph[a].add(b)
        graph[b].add(a)
    marks = Marks(Skeleton(graph, Oracle(nx.complete_graph(0, nx.DiGraph))))
    marks.skeleton.separation.separates = lambda *_: False
    ends = [end for a, here, there, b in links for end in ((a, b, there), (b, a, here))]
    marks.update(end for end in ends if end[2] != "o")
    return marks


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (1, "0o>1 1oo2", "1->2"),
        (2, "0->1 1o>2 0oo2", "0o>2"),
        (3, "0o>1 2o>1 0oo3 2oo3 3oo1", "3o>1"),
        (4, "0o>1 2o>1 1->3 2oo3", "2>>3"),
        (5, "0oo1 1oo2 2oo3 3oo0", "0--1"),
        (6, "0--1 1o>2", "1->2"),
        (7, "0-o1 1oo2", "1-o2"),
        (8, "0->1 1->2 0o>2", "0->2"),
        (9, "0o>3 0oo1 1oo2 2->3", "0->3"),
        (10, "0o>3 1->3 2->3 0oo1 0oo2", "0->3"),
    ],
)
def test_each_rule_on_its_own_pattern(rule, before, after):
    marks, link = drawn(before), (int(after[0]), int(after[3]))
    assert marks.ends(*link) != after[1:3]
    marks.update(rfci.RULES[rule - 1](marks))
    assert marks.ends(*link) == after[1:3]


def test_conflicting_arrows_go_to_the_end_more_like_a_collider():
    skeleton = drawn("0oo1 1oo2 2oo3").skeleton
    for evidence, ends in (((5, 9), ">-"), ((9, 5), "->"), ((5, 5), ">>")):
        marks = orient_pc(skeleton, lambda a, b, c, e=evidence: e[b - 1], [(0, 1), (3, 2)])
        assert marks.ends(1, 2) == ends
