from itertools import product

import numpy as np
import pytest
from helpers import TREE, forms_of, write, write_cldf
from known_answers.families import simulate_words

import lingpy_soundchange as sc
from lingpy_soundchange.data import Alignments, Ragged
from lingpy_soundchange.reconstruction.methods import METHODS
from lingpy_soundchange.reconstruction.parsimony import Costs, sankoff
from lingpy_soundchange.reconstruction.subtrees import subtrees
from lingpy_soundchange.reconstruction.transitions import count_transitions


def reconstructed(folder, words, tree, languages="ABCDE", **options):
    dataset = write_cldf(folder, forms_of(words, languages))
    return sc.reconstruct(dataset, tree=write(folder / "tree", tree), **options)


def test_the_worked_example_of_the_thesis(tmp_path):
    """Figure 3.1 and Table 3.2: Hawaiian, Maori, Rarotongan, Samoan and Tongan 'side'."""
    words = {"side": ["k a h a", "t a h a", "t a ʔ a", "t a f a", "t a f a"]}
    result = reconstructed(
        tmp_path, words, "(((A,B,C)Central,D)Nuclear,E)Root;", method="parsimony"
    )
    assert {form.node: str(form) for form in result.protoforms} == {
        "Root": "*tafa",
        "Nuclear": "*tafa",
        "Central": "*taha",
    }
    symbols = result.source.wordlist.inventory.symbols
    counts = count_transitions(
        result.outcome.history, len(symbols), weigh_branches=False, screen=False
    )
    found = {symbols[a] + symbols[b]: counts[a, b] for a, b in zip(*np.nonzero(counts)) if a}
    assert found == {"aa": 14, "ff": 3, "fh": 1, "hh": 2, "hʔ": 1, "tk": 1, "tt": 6}


@pytest.mark.parametrize("seed", range(20))
def test_sankoff_finds_the_cheapest_history(seed):
    random = np.random.default_rng(seed)
    tree = simulate_words(languages=6, concepts=2, seed=seed).tree
    leaves, sounds = np.flatnonzero(tree.is_leaf), random.integers(1, 5, 6)
    costs = Costs(random.random((5, 5)) * (1 - np.eye(5)), random.random(5), unattested=4)
    costs.change[:, 0] = costs.root[0] = 99
    offsets = np.array([0, 6])
    alignments = Alignments.compact(offsets, Ragged.from_rows(sounds[:, None]), np.zeros(6, int))
    trees = subtrees(tree, offsets, leaves)

    def total(inner):
        state = dict(zip(leaves, sounds)) | dict(zip(trees.node, inner))
        changes = (
            costs.change[state[tree.parent[node]], state[node]] for node in range(1, len(tree))
        )
        return costs.root[state[0]] + sum(changes)

    best = min(map(total, product(range(5), repeat=len(trees.node))))
    assert total(sankoff(trees, alignments, costs).states.values) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(10))
def test_subtrees_hold_the_paths_from_the_members_up(seed):
    random = np.random.default_rng(seed)
    tree = simulate_words(languages=10, concepts=2, seed=seed).tree
    leaf, offsets = random.choice(np.flatnonzero(tree.is_leaf), 9), np.array([0, 1, 3, 5, 9])
    trees = subtrees(tree, offsets, leaf, to_root=True)
    for index in range(4):
        members, rows = slice(*offsets[index : index + 2]), slice(*trees.offsets[index : index + 2])
        above = [
            n for n in range(len(tree)) if any(n < each < tree.end[n] for each in leaf[members])
        ]
        nodes = trees.node[rows]
        assert nodes.tolist() == above
        assert (nodes[trees.parent[rows][1:]] == tree.parent[nodes[1:]]).all()
        assert (nodes[trees.above[members]] == tree.parent[leaf[members]]).all()
        assert (trees.projected[rows] == (nodes < tree.common_ancestor(leaf[members]))).all()


def test_a_tie_goes_to_the_sound_and_ignores_the_order_of_the_tree(tmp_path):
    words = {"one": ["t a n", "k a"]}
    forms = {
        str(reconstructed(tmp_path, words, tree, method="parsimony").at()["one"])
        for tree in ("(A,B);", "(B,A);")
    }
    assert len(forms) == 1
    assert forms.pop().endswith("an")


def test_weighted_parsimony_can_find_a_sound_that_no_reflex_shows(tmp_path):
    reflexes = [f"{sound} a" for sound in "x ʔ tʃ g kʰ h ɣ c".split()]
    words = {"eye": reflexes, "two": ["k i s u t a p k o"] * 8}
    result = reconstructed(
        tmp_path, words, "(A,B,C,D,E,F,G,H);", "ABCDEFGH", method="weighted-parsimony"
    )
    assert str(result.at()["eye"]) == "*ka"


def test_bottom_up_looks_only_at_the_daughters(tmp_path):
    words = {"one": ["t e", "t i", "t e", "t e"], "two": ["t e", "t i", "t i", "t i"]}
    for method, different in (("bottom-up", 1), ("parsimony", 2)):
        forms = reconstructed(tmp_path, words, TREE, method=method).at("AB")
        assert len({form.segments for form in forms.values()}) == different


@pytest.mark.parametrize("method", METHODS)
def test_nodes_project_and_mark_forms_above_the_common_ancestor(tmp_path, method):
    words = {"all": ["m a n u"] * 4, "half": ["l i m a"] * 2, "single": ["t o l u"]}
    default = reconstructed(tmp_path, words, TREE, method=method).protoforms
    assert [(form.cognateset, form.node) for form in default] == [
        ("all", "Root"),
        ("all", "AB"),
        ("all", "CD"),
        ("half", "AB"),
    ]
    chosen = reconstructed(tmp_path, words, TREE, method=method, nodes=["Root"]).protoforms
    assert [(str(form), form.projected) for form in chosen] == [
        ("*manu", False),
        ("*lima", True),
        ("*tolu", True),
    ]


@pytest.mark.parametrize("method", METHODS)
def test_a_given_ancestor_keeps_its_forms(tmp_path, method):
    words = {"one": ["t a", "t a", "t a", "t a", "d o m"], "two": ["l u s u"] * 4}
    result = reconstructed(tmp_path, words, TREE, method=method, ancestors="E=CD")
    assert str(result.at("CD")["one"]) == "*dom"
    assert str(result.at("CD")["two"]) == "*lusu"


@pytest.mark.parametrize(
    ("ancestors", "message"),
    [(["A", "B"], "Two ancestors"), (["A=B"], "not an inner node"), (["Q"], "no language")],
)
def test_a_bad_ancestor_gets_a_message(tmp_path, ancestors, message):
    with pytest.raises(sc.SoundChangeError, match=message):
        reconstructed(tmp_path, {"one": ["t a"] * 4}, TREE, ancestors=ancestors)


def test_of_two_given_forms_in_a_set_the_first_counts(tmp_path):
    forms = forms_of({"one": ["t a", "t a", "t a", "t a", "d o"]}, "ABCDE")
    dataset = write_cldf(tmp_path, [*forms, forms[-1] | {"ID": "again", "Segments": "t i"}])
    result = sc.reconstruct(dataset, tree=write(tmp_path / "tree", TREE), ancestors="E")
    assert str(result.at()["one"]) == "*do"
    assert "Further forms of an ancestor" in result.summary()
