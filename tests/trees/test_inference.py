import dataclasses
import itertools
import random

import numpy as np
import pytest
from helpers import TREE, WORDS, forms_of, is_valid, rows, write, write_cldf
from known_answers.families import simulate_words

import lingpy_soundchange as sc
from lingpy_soundchange.data import Tree
from lingpy_soundchange.data.tree import Clade
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.reconstruction.losses import find_losses
from lingpy_soundchange.trees import consensus, rooting
from lingpy_soundchange.trees.distances import kinship
from lingpy_soundchange.trees.joining import join
from lingpy_soundchange.workflow import evidence
from lingpy_soundchange.workflow.placement import tree_of


def clades(tree):
    below = (range(node, tree.end[node]) for node in range(len(tree)))
    return [frozenset(tree.ids[n] for n in nodes if tree.is_leaf[n]) for nodes in below]


def first_branches(tree):
    return {"".join(sorted(clades(tree)[node])) for node in tree.children[0]}


def chain(folder, keeper, order=None):
    """Six languages in a row, equally far apart. Only the `keeper` languages have kept h."""
    forms, cognates = [], []
    for number, (c, v, k) in enumerate(itertools.product("ptkmnslr", "aiu", "ptmns")):
        for at, language in enumerate("ABCDEF"):
            word = f"{c} {v} {'h' if k != 'p' and language in keeper else ''} o {k} e"
            replaced = number % 2 and (at > number % 5) == (number % 4 == 1)
            form = {"ID": f"{language}{number}", "Language_ID": language}
            word = "w e r i" if replaced else " ".join(word.split())
            forms.append(form | {"Parameter_ID": f"c{number}", "Segments": word})
            cognates.append({"Form_ID": form["ID"], "Cognateset_ID": f"{number}-{int(replaced)}"})
    if order:
        order.shuffle(forms)
        order.shuffle(cognates)
    return write_cldf(folder, forms, cognates)


@pytest.mark.parametrize("seed", range(3))
def test_the_splits_of_a_simulated_family_are_found_and_supported(seed):
    family = simulate_words(languages=9, concepts=200, replacement=0.1, seed=seed)
    wordlist, sets, everyone = family.wordlist, family.sets, list(range(9))
    tree = consensus.consensus(wordlist, sets, everyone, kinship(wordlist, sets), 1)
    sides = consensus.leaves_below(tree.edges, np.arange(9))
    found = {frozenset(f"L{n}" for n in np.flatnonzero(s)): p for s, p in zip(sides, tree.support)}
    known = clades(family.tree)
    for clade in (each for each in known if 1 < len(each) < 8):
        assert found[known[0] - clade if "L0" in clade else clade] > 0.9


def test_a_very_large_family_gets_a_root_but_no_resampling(tmp_path, monkeypatch):
    monkeypatch.setattr(consensus, "_MOST_RESAMPLED", 5)
    tree = sc.infer_tree(chain(tmp_path, "AB")).tree
    assert len(tree) == 11 and 0 < tree.support[0] <= 1 and np.isnan(tree.support[1:]).all()


def test_languages_that_do_not_differ_have_no_supported_subgroup(tmp_path):
    same = {concept: words[:1] * 4 for concept, words in WORDS.items()}
    tree = sc.infer_tree(write_cldf(tmp_path, forms_of(same))).tree
    assert np.nansum(tree.support[1:]) == 0 and 0 < tree.support[0] <= 1 / 4


def test_the_fit_of_each_root_is_the_sum_over_all_histories():
    generator = np.random.default_rng(1)
    points = generator.random((5, 3))
    edges = join(np.abs(points[:, None] - points).sum(axis=2))
    tree = consensus.Unrooted(range(5), edges, np.zeros(8))
    found = rooting.Innovations(generator.integers(-1, 2, (3, 5)), generator.random(3))
    step = [[1 - rooting._CHANGE, rooting._CHANGE], [rooting._UNDOING, 1 - rooting._UNDOING]]
    expected = []
    for branch in range(1, 8):
        leaves = [Clade(str(n), language=n) for n in range(5)]
        hung = Tree.from_clades([rooting.rooted(tree, leaves, np.eye(8)[branch])])
        states = np.array(list(itertools.product((0, 1), repeat=9)))
        chance = np.array(step)[states[:, hung.parent[1:]], states[:, 1:]].prod(axis=1)
        chance *= np.where(states[:, 0], rooting._AT_ROOT, 1 - rooting._AT_ROOT)
        wrong = (1 - 2 * states[:, None, hung.node_of_language(5)] == found.states).sum(axis=2)
        expected.append(found.weights @ np.log(chance @ rooting._ERROR**wrong))
    assert np.ptp(rooting.irreversible_fit(tree, found)[1:] - expected) < 1e-9


@pytest.mark.parametrize("keeper", ["AB", "EF"])
def test_the_root_moves_to_the_languages_that_have_not_lost_a_sound(tmp_path, keeper):
    tree = sc.infer_tree(chain(tmp_path, keeper)).tree
    assert any(set(side) <= set(keeper) for side in first_branches(tree))


def test_a_remote_outgroup_that_borrowed_from_one_language_does_not_root_the_others(tmp_path):
    forms, cognates = [], []
    for n in range(100):
        # A and B, C and D, and E and F are sisters. X has a few words of the last.
        sets = {each: "old" if n < 70 else f"{at // 2}" for at, each in enumerate("ABCDEF")}
        sets |= dict.fromkeys("AB", "first") if n < 20 else {}
        sets |= {each: each for each in "ABCDEF"} if n >= 90 else {}
        sets["X"] = sets["F"] if n >= 85 else "old" if 20 <= n < 35 else "X"
        for language, key in sets.items():
            form = {"ID": f"{language}{n}", "Language_ID": language}
            forms.append(form | {"Parameter_ID": f"c{n}", "Segments": "t a"})
            cognates.append({"Form_ID": form["ID"], "Cognateset_ID": f"{n}-{key}"})
    tree = sc.infer_tree(write_cldf(tmp_path, forms, cognates)).tree
    assert first_branches(tree) == {"X", "ABCDEF"} and frozenset("CDEF") in clades(tree)
    assert tree.support[0] + np.nansum(tree.rival_root) == pytest.approx(1, abs=0.01)


def test_a_missing_morpheme_is_no_loss_of_sounds(tmp_path):
    words = {
        f"{c}{v}": [f"{c} {v} h o + k a n", f"{c} {v} h o + k a n"] * 2 + [f"{c} {v} o n a"]
        for c in "ptm"
        for v in "ai"
    }
    words = {key: [word.replace("o +", "o n a +") for word in row] for key, row in words.items()}
    source = open_source(write_cldf(tmp_path, forms_of(words, "ABCDE")))
    gathered = tree_of(source, source.cognates).gathered
    losses = find_losses(source.wordlist, gathered.evidence, range(5))
    assert losses.states.tolist() == [[rooting.OLD] * 4 + [rooting.NEW]] * 6


def test_the_command_writes_support_and_any_row_order_gives_the_same(cli, tmp_path):
    tables = []
    for name, order in (("one", None), ("other", random.Random(1))):
        output = tmp_path / f"{name}-out"
        done = cli("tree", chain(tmp_path / name, "AB", order), "--output", output)
        assert "rooted with support" in done.out and is_valid(output)
        tables.append(rows(output / "nodes.csv"))
    assert tables[0] == tables[1] and len(rows(output / "trees.csv")) == 1
    root, *others = tables[0]
    rivals = sum(float(row["Rival_Root"] or 0) for row in others)
    assert float(root["Support"]) + rivals == pytest.approx(1, abs=0.01)
    assert {row["Support"] for row in others if row["Language_ID"]} == {""}
    assert max(float(row["Support"] or 0) for row in others) == 1


def test_two_languages_make_a_tree_and_one_does_not(tmp_path):
    result = sc.infer_tree(write_cldf(tmp_path / "two", forms_of(languages="AB")))
    assert first_branches(result.tree) == {"A", "B"} and result.tree.support[0] == 1
    assert result.newick.startswith("(A:")
    with pytest.raises(sc.SoundChangeError, match="no two related"):
        sc.infer_tree(write_cldf(tmp_path / "one", forms_of(languages="A")))


def test_reconstruction_and_prediction_use_that_tree_and_align_once(tmp_path, monkeypatch):
    dataset, calls, align = chain(tmp_path, "AB"), [], evidence.align_sets
    monkeypatch.setattr(evidence, "align_sets", lambda *a, **k: calls.append(1) or align(*a, **k))
    trees = sc.reconstruct(dataset).placed.tree, sc.predict(dataset).case.placed.tree
    assert len(calls) == 2
    assert trees[0].ids == trees[1].ids == sc.infer_tree(dataset).tree.ids


def test_a_doubtful_root_lowers_the_confidence_of_just_the_sounds_that_depend_on_it(
    tmp_path, monkeypatch
):
    def confidences(doubt):
        def placed(*arguments, **options):
            found = tree_of(*arguments, **options)
            rivals = doubt * (np.array(found.tree.ids) == "F")
            return dataclasses.replace(
                found, tree=dataclasses.replace(found.tree, rival_root=rivals)
            )

        monkeypatch.setattr("lingpy_soundchange.workflow.reconstruct.tree_of", placed)
        result = sc.reconstruct(dataset)
        root = result.placed.tree.ids[0]
        form = next(f for f in result.protoforms if (f.cognateset, f.node) == ("2-0", root))
        return dict(zip(form.segments, form.segment_confidence))

    dataset = chain(tmp_path, "ABC")
    sure, doubtful = confidences(0), confidences(0.5)
    assert doubtful.pop("h") == pytest.approx(sure.pop("h") / 2, abs=0.01)
    assert doubtful == sure


def test_support_survives_when_a_later_run_reads_the_tree_back(cli, tmp_path):
    dataset = chain(tmp_path, "AB")
    assert cli("reconstruct", dataset, "--in-place").code == 0
    before = rows(dataset / "nodes.csv")
    assert cli("predict", dataset, "--in-place").code == 0
    assert rows(dataset / "nodes.csv") == before and before[0]["Support"]


def test_a_run_says_that_it_replaces_the_inferred_tree(cli, tmp_path):
    codes = {"A": "tong1325", "B": "maor1246", "C": "hawa1245", "D": "samo1305"}
    languages = [{"ID": key, "Glottocode": code} for key, code in codes.items()]
    dataset, out = write_cldf(tmp_path / "in", languages=languages), tmp_path / "out"
    for options in ([], ["--tree", "infer"]):
        cli("tree", dataset, "--output", out)
        said = cli("reconstruct", dataset, "--output", out, *options).out
        assert ("--tree infer keeps it" in said) == (not options)


@pytest.mark.parametrize("judged", ["ABCD", "AB", "A"])
def test_languages_without_judgements_stand_at_the_root_and_change_nothing(tmp_path, judged):
    forms = forms_of(languages=judged)
    cognates = [{"Form_ID": each["ID"], "Cognateset_ID": each["Parameter_ID"]} for each in forms]
    languages = [{"ID": each, "Family": "F"} for each in judged + "XY"]
    dataset = write_cldf(tmp_path / "all", forms + forms_of(languages="XY"), cognates, languages)
    result = sc.infer_tree(dataset)
    assert first_branches(result.tree) >= {"X", "Y"}
    assert "put at the root of their family: 2 (e.g. X)" in result.summary()
    assert "counted as missing: 16" in result.summary() and "nan" not in result.summary()
    if len(judged) > 1:
        alone = sc.infer_tree(write_cldf(tmp_path / "some", forms, cognates, languages[:-2]))
        assert result.describe()[1:] == alone.describe()[1:]


def test_a_language_without_judgements_joins_a_given_tree_at_its_root(tmp_path):
    forms = forms_of()
    cognates = [{"Form_ID": each["ID"], "Cognateset_ID": each["Parameter_ID"]} for each in forms]
    dataset = write_cldf(tmp_path / "in", forms + forms_of(languages="X"), cognates)
    result = sc.reconstruct(dataset, tree=write(tmp_path / "tree.nwk", TREE))
    assert first_branches(result.placed.tree) == {"AB", "CD", "X"}
    assert "placed by their cognates" not in result.summary()
