from collections import Counter

import numpy as np
import pytest
from helpers import TREE, WORDS, forms_of, is_valid, rows, write, write_cldf
from known_answers.families import simulate_words
from known_answers.laws import law_scores
from made_up import ROOTS, family, share_right

import lingpy_soundchange as sc
from lingpy_soundchange.evaluation.forms import closest
from lingpy_soundchange.io.newick_text import to_newick
from lingpy_soundchange.simulation.phonology import SimulatedLaw


def test_laws_and_forms_of_a_small_family(tmp_path):
    result = sc.reconstruct(write_cldf(tmp_path), tree=write(tmp_path / "tree", TREE))
    assert {(law.node, str(law)) for law in result.laws} == {
        ("B", "k > ʔ"),
        ("C", "p > f"),
        ("D", "h > ∅"),
    }
    assert {key: " ".join(form.segments) for key, form in result.at().items()} == {
        key: row[0] for key, row in WORDS.items()
    }


def test_a_conditioned_law_is_stated_once_on_its_branch(tmp_path):
    palatalisation = [SimulatedLaw("k", "tʃ", right="front vowel")]
    result = family(tmp_path, {"A": palatalisation, "B": palatalisation, "C": [], "D": []}, TREE)
    assert [(law.node, str(law)) for law in result.laws] == [("AB", "k > tʃ / _ front vowel")]


def test_a_sound_that_most_branches_lose_is_restored(tmp_path):
    laws = {key: [] if key in "AE" else [SimulatedLaw("ʔ", "")] for key in "ABCDEF"}
    assert share_right(family(tmp_path, laws, "((A,B),C,(D,E),F);")) > 0.95


def test_an_insertion_is_a_law_too(tmp_path):
    roots = [(*root, "n") if n % 2 else root for n, root in enumerate(ROOTS)]

    def echo(forms):
        return [
            f | {"Segments": f["Segments"] + " ə"}
            if f["ID"][0] == "A" and f["Segments"][-1] == "n"
            else f
            for f in forms
        ]

    [law] = family(tmp_path, dict.fromkeys("ABCD", ()), TREE, roots, echo).laws
    assert (law.node, str(law), law.exceptions) == ("A", "∅ > ə / consonant _ #", ())


def test_affixes_and_reduplication_stay_out_of_the_proto_form(tmp_path):
    def inflect(forms):
        patterns = {"A": "m a + {}", "B": "{} + t i n a", "C": "{0} {0}"}
        return [
            form | {"Segments": patterns.get(form["ID"][0], "{}").format(form["Segments"])}
            if n % 3 == 0
            else form
            for n, form in enumerate(forms)
        ]

    assert share_right(family(tmp_path, dict.fromkeys("ABCD", ()), TREE, edit=inflect)) > 0.95


def test_a_reflex_that_breaks_a_law_is_listed(tmp_path):
    number = next(n for n, root in enumerate(ROOTS) if "p" in root)

    def borrow(forms):
        return [
            f | {"Segments": " ".join(ROOTS[number])} if f["ID"] == f"C-w{number}" else f
            for f in forms
        ]

    laws = {"A": [], "B": [], "C": [SimulatedLaw("p", "f")], "D": []}
    family(tmp_path / "in", laws, TREE, edit=borrow).write(tmp_path / "out")
    [law], [row] = (rows(tmp_path / "out" / name) for name in ("soundlaws.csv", "irregular.csv"))
    assert (law["Exceptions"], row["Law_ID"]) == ("1", law["ID"])
    assert (row["Form_IDs"], row["Expected"], row["Found"]) == (f"C-w{number}", "f", "p")


def test_a_doubtful_form_is_less_confident_and_names_the_alternative(tmp_path):
    words = WORDS | {"doubt": ["m e l a", "m e l a", "m i l a", "m i l a"], "e": ["t e n e"] * 4}
    forms = sc.reconstruct(
        write_cldf(tmp_path, forms_of(words)), tree=write(tmp_path / "tree", TREE)
    ).at()
    doubt = forms["doubt"]
    assert doubt.confidence < forms["e"].confidence
    assert np.argmin(doubt.segment_confidence) == 1
    assert {doubt.segments, doubt.alternatives[0]} == {tuple("mela"), tuple("mila")}


def test_given_forms_teach_their_notation_and_a_slip_is_reported(tmp_path):
    notation = [
        tuple("K" if sound == "k" else sound for sound in root)
        + (("H",) if root[-1] == "a" else ())
        for root in ROOTS
    ]

    def with_ancestor(forms):
        given = {f"w{n}": [" ".join(word)] for n, word in enumerate(notation[:110])}
        given["w0"] = [" ".join(("s" if notation[0][0] != "s" else "m", *notation[0][1:]))]
        return forms + forms_of(given, ["Old"])

    laws = {"A": [SimulatedLaw("p", "f")], "B": [], "C": [SimulatedLaw("k", "x")], "D": []}
    result = family(tmp_path / "in", laws, TREE, edit=with_ancestor, ancestors="Old")
    assert share_right(result, notation) > 0.99
    result.write(tmp_path / "out")
    assert "Old-w0" in [row["Form_ID"] for row in rows(tmp_path / "out" / "disagreements.csv")][:3]
    assert is_valid(tmp_path / "out")


def test_simulated_laws_are_found_on_their_branches():
    found, true, right, claimed = np.sum(
        [law_scores(simulate_words(seed=seed)) for seed in range(5)], axis=0
    )
    assert found / true >= 0.9
    assert right / claimed >= 0.9


@pytest.mark.parametrize("seed", range(2))
def test_simulated_words_are_recovered_better_than_by_parsimony(tmp_path, seed):
    truth = simulate_words(seed=seed, laws_per_branch=4)
    words, sets = truth.wordlist, truth.sets
    lines = ["DOCULECT\tCONCEPT\tTOKENS\tCOGID"] + [
        f"{words.languages[words.language[form]].id}\t{words.concept[form]}\t{words.segments[form]}\tc{sets.ids[index]}x"
        for form, index in zip(sets.form, sets.set_index)
    ]
    dataset, tree = (
        write(tmp_path / "words.tsv", "\n".join(lines)),
        write(tmp_path / "tree", to_newick(truth.tree, 0)),
    )
    errors = {}
    for method in ("regular", "parsimony"):
        forms = sc.reconstruct(dataset, tree=tree, method=method).at()
        errors[method] = np.mean(
            [
                closest(forms[f"c{key}x"].segments, [word])[0]
                for key, word in truth.forms["Proto"].items()
                if f"c{key}x" in forms
            ]
        )
    assert errors["regular"] < min(errors["parsimony"], 0.1)


def test_a_contrast_that_one_primary_branch_keeps_is_two_phonemes(tmp_path):
    odd = [n for n, root in enumerate(ROOTS) if root.count("l") == 1][:6]
    roots = [tuple("r" if s == "l" and n in odd else s for s in w) for n, w in enumerate(ROOTS)]
    laws = {key: [SimulatedLaw("r", "")] for key in "AB"}
    laws |= {key: [SimulatedLaw("r", "l")] for key in "CDE"}
    laws |= {key: [SimulatedLaw("l", "r")] for key in "FG"}
    forms = family(tmp_path, laws, "((A,B),((C,D),(E,(F,G))));", roots).at()
    rare, common = (
        {forms[f"w{n}"].segments[w.index(sound)] for n, w in enumerate(roots) if sound in w}
        for sound in "rl"
    )
    assert len(rare) == len(common) == 1 and rare != common


def test_patterns_count_the_same_sets_as_the_inventory(tmp_path):
    def without_the_other_branch(forms):
        return [f for f in forms if f["ID"][0] in "AB" or int(f["ID"][3:]) % 3]

    laws = {"A": [SimulatedLaw("p", "f")], "B": [], "C": [], "D": []}
    result = family(tmp_path, laws, TREE, edit=without_the_other_branch)
    counted = Counter()
    for pattern in result.patterns:
        counted[pattern.phoneme] += len(pattern.examples)
    root = result.patterns[0].node
    assert counted == {each.symbol: each.tokens for each in result.phonemes if each.node == root}


def test_an_unusual_sound_that_all_languages_share_stays_as_it_is(tmp_path):
    narrow = {"a": "ɑ̟", "i": "ɪ", "s": "ʐ"}
    roots = [tuple(narrow.get(sound, sound) for sound in root) for root in ROOTS]
    assert share_right(family(tmp_path, dict.fromkeys("ABC", ()), "(A,(B,C));", roots), roots) == 1


def test_a_root_that_no_set_reaches_still_has_patterns(tmp_path):
    def unsegmented_outgroup(forms):
        return [f | {"Segments": "", "Form": "?"} if f["ID"][0] == "D" else f for f in forms]

    laws = {"A": [SimulatedLaw("p", "f")], "B": [], "C": [], "D": []}
    result = family(tmp_path, laws, "((A,B,C)ABC,D)Root;", edit=unsegmented_outgroup)
    assert {form.node for form in result.protoforms} == {"ABC"}
    assert {each.reflexes["A"] for each in result.patterns if each.phoneme == "p"} == {"f"}
