from itertools import product

import numpy as np
import pytest
from known_answers.scenarios import count_ancestral_sets

from lingpy_soundchange.flow import characters as blocks
from lingpy_soundchange.flow.causal.ancestral_sets import ancestral_states
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.options import STATES
from lingpy_soundchange.flow.retention import fit_retention
from lingpy_soundchange.simulation.scenario import simulate_scenario
from lingpy_soundchange.simulation.settings import Settings

TREE = "((a,b)X,(c,d,e)Y)R;"
ROWS = {"a": "p p p ?", "b": "p q qr ?", "c": "p q r p", "d": "q q s p", "e": "q r ? q"}


def labellings(block, character):
    """Every assignment of a character's states to the nodes that the data allow."""
    states = range(block.starts[character], [*block.starts, len(block.prior)][character + 1])
    return product(*([s for s in states if row[s]] for row in block.allowed))


@pytest.mark.parametrize("binary", [False, True])
def test_marginals_equal_the_sum_over_all_histories(coded, binary):
    lexicon = CodedLexicon.of(*coded(TREE, **ROWS))
    kept = np.linspace(0.3, 0.9, len(lexicon.tree))
    (block,) = blocks.characters(lexicon, binary=binary)
    expected = np.zeros(block.allowed.shape)
    for character in range(len(block.starts)):
        for states in labellings(block, character):
            chance = block.prior[states[0]]
            for node, state in list(enumerate(states))[1:]:
                same = state == states[block.parent[node]]
                chance *= kept[node] * same + (1 - kept[node]) * block.prior[state]
            expected[range(len(states)), states] += chance
    expected = np.hstack([e / e[0].sum() for e in np.split(expected, block.starts[1:], axis=1)])
    assert block.marginals(kept).posterior == pytest.approx(expected)


def test_parsimony_needs_the_fewest_changes(coded):
    rng = np.random.default_rng(1)
    rows = {name: " ".join(rng.choice(list("pqr"), 12)) for name in "abcde"}
    lexicon = CodedLexicon.of(*coded(TREE, **rows))
    present, parent = ancestral_states(lexicon, "mp-single"), lexicon.tree.parent
    (block,) = blocks.characters(lexicon)

    def changes(states):
        return sum(states[node] != states[parent[node]] for node in range(1, len(parent)))

    for concept in range(12):
        ours = present[:, lexicon.concept_of_set == concept].argmax(axis=1)
        assert changes(ours) == min(map(changes, labellings(block, concept)))


@pytest.mark.parametrize("method", STATES)
def test_a_missing_word_is_not_a_lost_one(coded, method):
    lexicon = CodedLexicon.of(
        *coded("((a,b,c)X,(d,e)Y)R;", a="p p", b="? p", c="? p", d="p ?", e="p ?")
    )
    present = dict(zip(lexicon.tree.ids, ancestral_states(lexicon, method).tolist()))
    assert (present["X"], present["Y"], present["b"]) == ([1, 1], [1, 0], [0, 1])


@pytest.mark.parametrize("method", STATES)
def test_only_single_valued_methods_decide_between_two_daughters(coded, method):
    lexicon = CodedLexicon.of(
        *coded("((a,b)X,c);", a="p " * 9 + "p", b="p " * 9 + "q", c="z " * 10)
    )
    present = ancestral_states(lexicon, method)[lexicon.tree.ids.index("X")]
    assert present.sum() == 9 + method.endswith("single")


def test_blocks_of_concepts_do_not_change_the_result(monkeypatch):
    scenario = simulate_scenario(Settings(concepts=30, synonyms=0.2, missing=0.2), 3)
    lexicon = CodedLexicon.of(scenario.wordlist, scenario.sets, scenario.tree)
    whole = [ancestral_states(lexicon, method) for method in STATES]
    monkeypatch.setattr(blocks, "_BLOCK_CELLS", 500)
    assert all((ancestral_states(lexicon, m) == each).all() for m, each in zip(STATES, whole))


def test_estimated_branch_lengths_follow_the_true_ones():
    scenario = simulate_scenario(Settings(concepts=300, contact_rate=0, families=2), 2)
    lexicon = CodedLexicon.of(scenario.wordlist, scenario.sets, scenario.tree)
    branches = lexicon.tree.parent >= 0
    true = np.exp(-0.00036 * lexicon.tree.length[branches])
    assert np.median(np.abs(fit_retention(lexicon, use_lengths=False)[branches] - true)) < 0.04
    assert np.abs(fit_retention(lexicon, use_lengths=True)[branches] - true).mean() < 0.01


def test_ancestral_states_reach_the_books_scores():
    book = dict(zip(STATES, (0.4656, 0.5796, 0.5882, 0.6291, 0.5813)))
    scenarios = [simulate_scenario(Settings(concepts=100), seed) for seed in range(12)]
    for method, published in book.items():
        right, wrong, missed = sum(count_ancestral_sets(each, method) for each in scenarios)
        assert 2 * right / (2 * right + wrong + missed) > published - 0.05, method
