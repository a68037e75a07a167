"""The default method on histories whose answers are known."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known_answers.scenarios import count_links

from lingpy_soundchange.data import CognateSets, Tree, Wordlist
from lingpy_soundchange.data.tree import Clade
from lingpy_soundchange.evaluation.contacts import score_contacts
from lingpy_soundchange.flow import spoken as spoken_words
from lingpy_soundchange.flow.contacts import donor_mixture, set_merging
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.links import NONE
from lingpy_soundchange.flow.network import detect_loans, infer_network
from lingpy_soundchange.flow.options import DIRECTIONS, SKELETONS, Variant
from lingpy_soundchange.simulation.scenario import simulate_scenario
from lingpy_soundchange.simulation.settings import Settings

VARIANTS = [Variant()] + [
    Variant.of(method, None, skeleton, direction)
    for method, directions in DIRECTIONS.items()
    for skeleton in SKELETONS
    for direction in directions
]


def network_of(scenario, variant=None, **options):
    return infer_network(scenario.wordlist, scenario.sets, scenario.tree, variant, **options)


@pytest.fixture(scope="module")
def spoken():
    """A small region with forms and with the flaws of real data."""
    flaws = {"cognate_errors": 0.2, "lookalikes": 0.1, "synonyms": 0.1, "missing": 0.05}
    history = {"grid": 6, "families": 5, "empires": 2, "unresolved": 0.3}
    return simulate_scenario(Settings(concepts=250, forms=True, **flaws, **history), 11)


def test_arrows_are_mostly_right_and_high_support_can_be_trusted():
    counts, sure = Counter(), Counter()
    for seed in range(8):
        scenario = simulate_scenario(Settings(concepts=400), seed)
        network = network_of(scenario)
        counts += count_links(scenario, network.tree, network.links)
        sure += count_links(scenario, network.tree, [x for x in network.links if x.support > 0.9])
    assert score_contacts(counts)["directed"]["f"] > 0.55
    assert sure["links"] > 40 and sure["wrong"] < 0.1 * sure["links"]


def test_no_contact_gives_hardly_a_link():
    quiet = [simulate_scenario(Settings(concepts=200, contact_rate=0), seed) for seed in range(8)]
    assert sum(len(network_of(each).links) for each in quiet) < len(quiet)


def test_one_donor_with_many_recipients(coded):
    """Two sisters borrow the same words, which a tree alone would give to their ancestor."""
    rng = np.random.default_rng(1)

    def changed(words, share, new):
        return np.where(rng.random(300) < share, new, words)

    rows = {name: changed("a", 0.3, name) for name in "rst"}
    prone = rng.random(300) < 0.25
    for family, members in (("b", "uv"), ("c", "wx"), ("d", "y"), ("e", "z")):
        for name in members:
            rows[name] = changed(changed(family, 0.45, name), 0.5 * prone, rows["r"])
    cells = {name: " ".join(words) for name, words in rows.items()}
    network = infer_network(*coded("((r,s,t)A,(u,v)B,(w,x)C,y,z);", **cells))
    ids = network.tree.ids
    assert {(ids[x.source], ids[x.target], x.kind) for x in network.links} == {
        ("r", name, "directed") for name in "uvwxyz"
    }


def test_loans_are_borrowed_words_with_sources_on_the_donors_side(spoken):
    network, wordlist = network_of(spoken), spoken.wordlist
    node, end = network.tree.node_of_language(len(wordlist.languages)), network.tree.end
    for loan in (each for each in network.loans if each.link != NONE):
        link = network.links[loan.link]
        assert link.target <= node[wordlist.language[loan.target_form]] < end[link.target]
        assert link.source <= node[wordlist.language[loan.source_form]] < end[link.source]
        assert 0 < loan.score <= 1
    flagged = spoken.stage[detect_loans(wordlist, spoken.sets, spoken.tree)]
    assert len(flagged) > 50
    assert np.mean([bool(spoken.etymologies.loans(stage)) for stage in flagged]) > 0.75


def test_loans_coded_apart_from_their_sources_are_found_by_their_forms(spoken):
    wordlist, sets = spoken.wordlist, spoken.sets
    family = np.unique([each.family for each in wordlist.languages], return_inverse=True)[1]
    labels = np.empty(len(wordlist), int)
    labels[sets.form] = sets.set_index * 10 + family[wordlist.language[sets.form]]
    apart = CognateSets.from_labels(wordlist, labels, list(map(str, range(labels.max() + 1))))
    network = network_of(replace(spoken, sets=apart))
    root = network.tree.root_of
    across = [link for link in network.links if root[link.source] != root[link.target]]
    counts = count_links(spoken, network.tree, across)
    assert counts["right_arrows"] >= 2 and counts["wrong"] <= 1


def shuffled(scenario, rng):
    """The same data, with languages, concepts, forms, sets and siblings in another order."""
    old, tree = scenario.wordlist, scenario.tree
    languages, concepts, forms = (
        rng.permutation(len(x)) for x in (old.languages, old.concepts, old)
    )
    wordlist = Wordlist.build(
        [old.languages[n] for n in languages],
        [old.concepts[n] for n in concepts],
        [old.form_ids[n] for n in forms],
        np.argsort(languages)[old.language[forms]],
        np.argsort(concepts)[old.concept[forms]],
        [old.segments[n] for n in forms],
    )
    labels = np.empty(len(old), int)
    labels[scenario.sets.form] = rng.permutation(len(scenario.sets))[scenario.sets.set_index]
    language = np.append(np.argsort(languages), -1)[tree.language]
    clades = [*(Clade(x, [], *rest) for x, *rest in zip(tree.ids, language, tree.length)), Clade()]
    for node in rng.permutation(len(tree)):
        clades[tree.parent[node]].children.append(clades[node])
    sets = CognateSets.from_labels(wordlist, labels[forms], scenario.sets.ids)
    return wordlist, sets, Tree.from_clades(clades[-1].children)


def plain(network, wordlist):
    links = [(x.source, x.target, x.kind, round(x.weight, 4)) for x in network.links]
    ids = wordlist.form_ids
    return (
        network.tree.ids,
        links,
        {(x.link, ids[x.target_form], [*ids, ""][x.source_form]) for x in network.loans},
    )


@pytest.mark.parametrize("variant", [*VARIANTS, Variant.of("plfi", "mp-single")], ids=str)
def test_the_order_of_the_input_does_not_matter(spoken, variant):
    expected = plain(network_of(spoken, variant), spoken.wordlist)
    other = shuffled(spoken, np.random.default_rng(1))
    assert expected[1]
    assert plain(infer_network(*other, variant), other[0]) == expected


def test_working_in_blocks_does_not_change_the_result(spoken, monkeypatch):
    expected = plain(network_of(spoken), spoken.wordlist)
    monkeypatch.setattr(donor_mixture, "_BLOCK_CASES", 2000)
    monkeypatch.setattr(spoken_words, "_BLOCK_PAIRS", 2000)
    monkeypatch.setattr(set_merging, "_BLOCK_PAIRS", 20_000)
    assert plain(network_of(spoken), spoken.wordlist) == expected


def test_a_word_of_a_huge_set_is_compared_with_a_bounded_sample(monkeypatch):
    monkeypatch.setattr(spoken_words, "_MOST_COGNATES", 10)
    words = SimpleNamespace(cognateset=np.repeat([0, 1], [4, 37]), node=np.arange(41))
    ((word, other),) = spoken_words.SpokenWords.cognate_pairs(words)
    assert (words.cognateset[word] == words.cognateset[other]).all()
    assert len(set(zip(word, other))) == len(word) == 4 * 3 + 37 * 9
    assert {19, 21} <= set(other[word == 20])


@pytest.mark.parametrize("method", ["learned", "plfi", "clfi"])
def test_the_bootstrap_gives_support_and_leaves_the_links(spoken, method):
    variant = Variant.of(method)
    once, twice = (network_of(spoken, variant, bootstrap=4) for _ in range(2))
    assert once.links == twice.links
    assert plain(once, spoken.wordlist)[1] == plain(network_of(spoken, variant), spoken.wordlist)[1]
    support = np.array([(x.support, x.direction_support) for x in once.links])
    assert 0 <= support.min() < 1 and support.max() <= 1 and support[0, 0] > 0.7


def test_a_resample_keeps_each_concept_whole(coded):
    lexicon = CodedLexicon.of(*coded("(a,b,c)R;", a="p pq p", b="p q ?", c="q r p"))

    def concepts(each):
        words = [each.concept == n for n in range(3)]
        return [(tuple(each.form[w]), tuple(np.diff(each.cognateset[w]))) for w in words]

    for seed in range(5):
        assert set(concepts(lexicon.resampled(np.random.default_rng(seed)))) <= set(
            concepts(lexicon)
        )


@settings(max_examples=40)
@given(
    st.builds(
        Settings,
        concepts=st.integers(1, 12),
        grid=st.integers(3, 5),
        families=st.integers(3, 4),
        years=st.sampled_from([1, 3000]),
        missing=st.sampled_from([0, 0.9]),
        synonyms=st.sampled_from([0, 1]),
        lookalikes=st.sampled_from([0, 1]),
        unresolved=st.sampled_from([0, 1]),
        contact_rate=st.sampled_from([0, 0.003]),
        forms=st.booleans(),
    ),
    st.sampled_from([Variant()] * len(VARIANTS) + VARIANTS),
)
@pytest.mark.filterwarnings("error")
def test_tiny_and_odd_wordlists_give_sound_networks(chosen, variant):
    network = network_of(simulate_scenario(chosen), variant, bootstrap=1)
    for link in network.links + network.inheritance:
        assert link.source != link.target and np.isfinite(link.weight)
        assert link.support is None or 0 <= link.support <= 1
