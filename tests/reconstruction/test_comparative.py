"""Patterns, phonemes, fit, and the agreement of all tables."""

from collections import defaultdict

import numpy as np
import pytest
from helpers import CASES, TREE, WORDS, is_valid, rows, write
from made_up import ROOTS, family, share_right
from wordlists import MIXE_ZOQUE

import lingpy_soundchange as sc
from lingpy_soundchange.data import Ragged
from lingpy_soundchange.laws.application import derive
from lingpy_soundchange.laws.classes import SoundClasses
from lingpy_soundchange.laws.notation import parse_rule
from lingpy_soundchange.reconstruction.comparative.survey import Survey
from lingpy_soundchange.simulation.phonology import SimulatedLaw as Law


def test_patterns_in_complementary_distribution_are_one_phoneme(tmp_path):
    palatalisation = [Law("k", "tʃ", right="front vowel")]
    result = family(tmp_path, {"A": palatalisation, "B": palatalisation, "C": [], "D": []}, TREE)
    patterns = {
        (each.context, each.reflexes["A"]) for each in result.patterns if each.phoneme == "k"
    }
    assert patterns == {("elsewhere", "k"), ("_ front vowel", "tʃ")}
    assert {each.symbol for each in result.phonemes if each.node == "Root"} == set("ktmnpʔslaiueo")


def test_patterns_in_contrast_are_two_phonemes_though_no_reflex_has_a_symbol(tmp_path):
    """*t, *s and *p come out as t : t, d : d and t : d."""
    one, other = [Law("s", "d"), Law("p", "t")], [Law("s", "d"), Law("p", "d")]
    result = family(tmp_path, {"A": one, "B": one, "C": other, "D": other}, TREE)
    forms = result.at()
    pairs = {pair for n, root in enumerate(ROOTS) for pair in zip(root, forms[f"w{n}"].segments)}
    labels = [{ours for true, ours in pairs if true == sound} for sound in "tsp"]
    assert list(map(len, labels)) == [1, 1, 1] and len(set.union(*labels)) == 3
    assert not any(law.exceptions for law in result.laws)


def test_a_merger_lies_below_the_languages_that_lack_it(tmp_path):
    laws = {key: [] if key in "AF" else [Law("l", "n")] for key in "ABCDEF"}
    result = family(tmp_path, laws, "((B,(C,(D,(E,A)Low)Middle)High)Top,F)Root;")
    assert share_right(result, node="Low") == 1


def test_stress_conditions_a_law_where_the_family_writes_it(tmp_path):
    random, lines = np.random.default_rng(1), ["DOCULECT\tCONCEPT\tTOKENS\tCOGID"]
    for number in range(1, 120):
        word = [random.choice(list(kind)) for kind in ("ptkmnsl", "aiu") * 2]
        at = 1 + 2 * (number % 2)
        word[at] = "ˈ" + word[at]
        reduced = ["ə" if each == "a" else each for each in word]
        lines += [
            f"{name}\t{number}\t{' '.join(reduced if name == 'A' else word)}\t{number}"
            for name in "ABC"
        ]
    result = sc.reconstruct(
        write(tmp_path / "words.tsv", "\n".join(lines)), tree=write(tmp_path / "tree", "(A,B,C);")
    )
    assert [(law.node, str(law), law.exceptions) for law in result.laws] == [("A", "a > ə", ())]
    assert all("ˈ" in str(form) for form in result.at().values())


def test_diphthongs_are_no_schwa():
    forms = sc.reconstruct(CASES / "tables" / "diphthongs.tsv").at()
    assert {len(forms[key].segments[1]) for key in "1 2 5 12 16 18 26 29 30 31".split()} == {2}


def test_a_compound_gives_each_set_its_own_part(tmp_path):
    result = sc.reconstruct(CASES / "tables" / "compound-in-two-sets.tsv")
    assert [str(result.at()[key]) for key in "24"] == ["*miku", "*nako"]
    assert is_valid(result.write(tmp_path).parent)
    glosses = {row["Cognateset_ID"]: row["Gloss"] for row in rows(tmp_path / "protoforms.csv")}
    assert [glosses[key] for key in "24"] == ["eye", "water"]


def test_the_summary_shows_words_before_affixes(tmp_path):
    lines = ["DOCULECT\tCONCEPT\tTOKENS\tCOGIDS"] + [
        f"{language}\t{concept}\t{word} + n e\t{number} 1"
        for number, (concept, row) in enumerate(WORDS.items(), 2)
        for language, word in zip("ABCD", row)
    ]
    summary = sc.reconstruct(write(tmp_path / "words.tsv", "\n".join(lines))).summary()
    assert "'fish': " in summary and "*ne '" not in summary.partition("sound law")[0]


def test_fit_prefers_the_true_tree(tmp_path):
    west, east = [Law("k", "x"), Law("e", "i")], [Law("p", "f"), Law("ʔ", "")]
    laws = {"A": west, "B": west, "C": east, "D": east}
    true, false = (
        family(tmp_path / name, laws, tree) for name, tree in (("1", TREE), ("2", "((A,C),(B,D));"))
    )
    assert true.fit < false.fit
    assert f"fit: {true.fit:.4f}" in true.summary()


@pytest.fixture(scope="module")
def mixe_zoque():
    return sc.reconstruct(MIXE_ZOQUE)


def test_the_written_rules_give_every_form_but_those_listed_as_irregular(mixe_zoque, tmp_path):
    folder, inventory = mixe_zoque.write(tmp_path).parent, mixe_zoque.outcome.inventory
    parent = {row["ID"]: row["Parent_ID"] for row in rows(folder / "nodes.csv")}
    language = {row["ID"]: row["Language_ID"] for row in rows(folder / "forms.csv")}
    rules, words, classes = defaultdict(list), defaultdict(list), SoundClasses(inventory)
    for row in (row for row in rows(folder / "soundlaws.csv") if row["Rule"]):
        rules[row["Node_ID"]].append(parse_rule(row["Rule"], classes))
        assert int(row["Order"]) == len(rules[row["Node_ID"]])
    for row in rows(folder / "protoforms.csv") + rows(folder / "alignments.csv"):
        sounds = [inventory.index(each) for each in row["Alignment"].split() if each not in "+-"]
        words[row["Cognateset_ID"], row.get("Node_ID") or language[row["Form_ID"]]].append(sounds)
    failing = set()
    for (key, node), own in words.items():
        if (key, parent[node]) in words:
            derived = derive(
                rules[node], Ragged.from_rows(words[key, parent[node]]), len(inventory)
            )
            failing |= {(key, node) for word in own if word != derived.words[0].tolist()}
    assert failing and any(rules.values())
    assert failing == {
        (row["Cognateset_ID"], row["Node_ID"]) for row in rows(folder / "irregular.csv")
    }


def test_the_inventory_counts_the_sounds_of_the_forms(mixe_zoque):
    sounds = [(form.node, sound) for form in mixe_zoque.protoforms for sound in form.segments]
    assert {each[:2]: each.tokens for each in mixe_zoque.phonemes} == {
        each: sounds.count(each) for each in set(sounds)
    }
    roots = mixe_zoque.at()
    assert all(
        each.phoneme in roots[key].segments for each in mixe_zoque.patterns for key in each.examples
    )


def test_the_changes_that_a_candidate_calls_for_are_counted_as_by_recursion(mixe_zoque):
    survey: Survey = mixe_zoque.outcome.analysis.comparison.families[0].survey
    columns, tree = survey.columns, survey.columns.tree
    for column in np.flatnonzero(columns.witnesses > 9.5)[:40]:
        cells, states = np.flatnonzero(columns.column == column), [0, *survey.candidates[column]]
        members = columns.member[cells]

        def costs(node, cells=cells, members=members, states=states):
            own = cells[columns.leaf[members] == node]
            total = np.array(
                [np.mean(columns.sound[own] != each) if len(own) else 0.0 for each in states]
            )
            for child in tree.children[node]:
                below = costs(child)
                total += below if tree.is_leaf[child] else np.minimum(below, below.min() + 1)
            return total

        assert survey.parsimony["changes"][column] == pytest.approx(costs(0), abs=1e-5)
