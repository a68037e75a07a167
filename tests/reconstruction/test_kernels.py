"""The regular model's kernels against naive twins."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from known_answers.families import simulate_words

from lingpy_soundchange.alignment import align_sets
from lingpy_soundchange.change import load_model
from lingpy_soundchange.data import Alignments, Ragged
from lingpy_soundchange.reconstruction.regular import contexts, morphology, shapes
from lingpy_soundchange.reconstruction.regular.changes import Changes, find_conditions
from lingpy_soundchange.reconstruction.regular.expectation import expect
from lingpy_soundchange.reconstruction.regular.learning import learn
from lingpy_soundchange.reconstruction.regular.maximisation import fit_rates
from lingpy_soundchange.reconstruction.regular.parameters import GAIN, GAIN_MORE, LOSE, LOSE_MORE
from lingpy_soundchange.reconstruction.regular.propagation import chances_of_change
from lingpy_soundchange.reconstruction.subtrees import subtrees
from lingpy_soundchange.sounds import Inventory

INVENTORY = Inventory.of("t n i e u o a".split())


@pytest.fixture(scope="module")
def learned():
    truth = simulate_words(languages=4, concepts=80, laws_per_branch=4, seed=2)
    words, sets, tree = truth.wordlist, truth.sets, truth.tree
    trees = subtrees(tree, sets.offsets, tree.node_of_language(4)[words.language[sets.form]], True)
    inputs = align_sets(words, sets), morphology.affix_cues(words, sets), sets.sizes < 0
    return tree, learn(tree, trees, *inputs, words.inventory, load_model(), 1).parameters


def chances(parameters, branch, context, source):
    targets = np.arange(len(parameters.kinds), dtype=np.int32)
    found = np.zeros(len(targets))
    chances_of_change(
        parameters, np.int32(branch), np.int32(context), targets[source], targets, found
    )
    return found


@given(st.lists(st.integers(0, 7), min_size=1, max_size=8))
def test_contexts_are_the_nearest_sounds(word):
    classes = contexts.sound_classes(INVENTORY)
    assert classes.tolist() == list(range(8))
    for at, context in enumerate(contexts.contexts_of(Ragged.from_rows([word]), classes)):
        before, after = [0, *filter(None, word[:at])], [*filter(None, word[at + 1 :]), 0]
        assert context == (before[-1] * 9 + after[0]) * 4 + (max(before) < 3) + 2 * (max(after) < 3)


def test_the_outcomes_of_a_sound_sum_to_one(learned):
    tree, parameters = learned
    for branch, source in product(range(len(tree)), range(1, len(parameters.kinds))):
        assert chances(parameters, branch, 7 * source, source).sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_beliefs_in_one_column_equal_those_from_all_histories(learned, seed):
    tree, parameters = learned
    parameters = parameters._replace(
        indels=parameters.indels._replace(block=parameters.indels.block * 0 + 1e-30)
    )
    vowels, leaves = np.flatnonzero(parameters.kinds == 2), np.flatnonzero(tree.is_leaf)
    shown, offsets = np.random.default_rng(seed).choice(vowels[:3], 4), np.array([0, 4])
    alignments = Alignments.compact(offsets, Ragged.from_rows(shown[:, None]), np.zeros(4, int))
    trees, cues = subtrees(tree, offsets, leaves, True), np.zeros((4, morphology.CUES))
    found = expect(trees, alignments, cues, parameters, np.zeros(4, bool), 0.5, final=True)

    at_root, root = np.zeros(len(parameters.kinds)), parameters.shapes
    for inner in product(vowels, repeat=len(trees.node)):
        state = dict(zip(leaves, shown)) | dict(zip(trees.node, inner))
        steps = (
            chances(parameters, n, 3, state[tree.parent[n]])[state[n]] for n in range(1, len(tree))
        )
        at_root[state[0]] += root.sound[0, shapes.SLOT[0], state[0]] * math.prod(steps)
    assert found.history.states[0].tolist() == [at_root.argmax()]
    assert found.doubts.chance[0] == pytest.approx(at_root.max() / at_root.sum(), abs=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_the_chain_of_a_branch_equals_the_sum_over_all_events(seed):
    random = np.random.default_rng(seed)
    events, block = random.random((2, 5, 4)), random.random((1, 4))
    after = np.zeros((2, 5, morphology.PHASES))
    morphology.look_back(
        block, np.zeros(2, np.int32), np.ones((2, 5, morphology.CUES)), events, after
    )

    def weight(phase, later):
        total = math.prod(events[1, at, event] for at, event in enumerate(later, 1))
        for event in (each for each in later if each != morphology.NOTHING):
            back = 3 * (phase >= morphology.INSIDE)
            if event == morphology.STEM and phase > morphology.INSIDE:
                return 0
            new = morphology.INSIDE if event == morphology.STEM else back + event
            opening, more = (GAIN, GAIN_MORE) if event == morphology.GAINED else (LOSE, LOSE_MORE)
            total *= 1 if event == morphology.STEM else block[0, more if new == phase else opening]
            phase = new
        return total * (1 if phase >= morphology.INSIDE else 1e-3)

    naive = np.array(
        [sum(weight(phase, each) for each in product(range(4), repeat=4)) for phase in range(6)]
    )
    assert after[1, 0] == pytest.approx(naive / naive.sum())


def test_the_condition_that_explains_a_split_is_found():
    context = np.arange(0, contexts.CONTEXTS, 4)
    wanted = contexts.CONDITION_NAMES.index("nasal _")
    keys = (3 + 1 + contexts.CONDITIONS[wanted, context]) * contexts.CONTEXTS + context
    changes = Changes.from_keys(keys, np.ones(len(keys)), 3)
    conditions, places = find_conditions(changes, np.full(len(keys), 0.5), 2.0, 4.0)
    assert conditions.tolist() == [[wanted, 0, 0, 0]]
    assert (places == (changes.target == 1)).all()


def test_rates_follow_the_data_where_there_are_any():
    rows = np.arange(3)
    rates = fit_rates(
        np.zeros(3), (rows[:2],), np.array([900, 1.0]), np.array([1000, 1.0]), [(rows, 1.0)]
    )
    assert rates[[0, 2]] == pytest.approx([0.9, 0.5], abs=0.01)
    assert 0.5 < rates[1] < 0.7
