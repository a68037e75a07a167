import csv
import shutil

import known_family
import pycldf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordlists import MIXE_ZOQUE, judge, wordlist, write_tsv

import lingpy_soundchange as sc
from lingpy_soundchange.cognates import detect
from lingpy_soundchange.io.concepticon import with_word_classes
from lingpy_soundchange.io.source import open_source

CONCEPTICON = "http://cldf.clld.org/v1.0/terms.rdf#concepticonReference"
FORM = st.tuples(
    st.lists(st.sampled_from(["p", "a", "⁵⁵", "+", "?!"]), max_size=4).map(" ".join),
    st.integers(0, 2),
    st.integers(0, 2),
)


@given(st.lists(FORM, min_size=1, max_size=8), st.sampled_from(["learned", "iwd"]))
def test_every_form_with_sounds_gets_one_set_within_its_concept(forms, method):
    listed = wordlist(*map(list, zip(*forms)))
    sets = detect(listed, method=method)
    assert sorted(sets.form) == [form for form in range(len(listed)) if len(listed.sounds[form])]
    assert len(set(zip(sets.set_index, listed.concept[sets.form]))) == len(sets)


def test_a_handful_of_words_is_enough():
    words = ["h a n t", "h æ n d", "h ɔ n d", "r u k a", "r ɛ ŋ k a", "t e"]
    assert detect(wordlist(words)).set_index.tolist() == [0, 0, 0, 1, 1, 2]


@pytest.mark.parametrize("clustering", ["upgma", "infomap"])
@pytest.mark.parametrize(("method", "floor"), [("learned", 0.97), ("iwd", 0.9)])
def test_the_command_writes_good_sets_and_keeps_the_experts(
    cli, tmp_path, method, floor, clustering
):
    options = ["--method", method, "--clustering", clustering, "--output", tmp_path]
    assert cli("cognates", MIXE_ZOQUE, *options).code == 0
    scores = sc.evaluate_cognates(tmp_path, MIXE_ZOQUE)
    assert scores["recall"] > floor
    assert scores["precision"] > 0.65  # this file's sets are far stricter than the published ones
    assert (tmp_path / "authors-cognates.csv").exists()
    assert next(pycldf.iter_datasets(tmp_path)).validate()


def test_a_higher_threshold_joins_more():
    counts = [len(sc.detect_cognates(MIXE_ZOQUE, threshold=limit).sets) for limit in (0.1, 0.9, 1)]
    assert counts[0] > counts[1] > counts[2] == len(open_source(MIXE_ZOQUE).wordlist.concepts)


@pytest.mark.parametrize(
    "options",
    [{"threshold": 1.5}, {"threshold": float("nan")}, {"method": "sca"}, {"clustering": ""}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(sc.SoundChangeError, match=next(iter(options))):
        sc.detect_cognates(MIXE_ZOQUE, **options)


def test_neither_the_experts_sets_nor_threads_change_the_result(tmp_path, monkeypatch):
    source = open_source(MIXE_ZOQUE)
    listed = source.wordlist
    language, concept = map(source.forms.column, ("languageReference", "parameterReference"))
    rows = zip(listed.form_ids, language, concept, listed.segments)
    bare = write_tsv(tmp_path / "bare.tsv", ["ID", "DOCULECT", "CONCEPT", "TOKENS"], rows)
    monkeypatch.setattr("lingpy_soundchange.cognates.scorer._PAIRS_AT_ONCE", 500)
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    expected = sc.detect_cognates(source).by_form()
    assert "cognates" not in vars(source)
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    assert sc.detect_cognates(bare).by_form() == expected


def test_in_place_replaces_our_sets_and_never_the_experts(cli, tmp_path):
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    sc.align(MIXE_ZOQUE).write(theirs)
    before = (theirs / "cognates.csv").read_bytes()
    run = cli("cognates", theirs, "--in-place")
    assert (run.code, "never overwritten" in run.err) == (1, True)
    with pytest.raises(sc.SoundChangeError, match="never overwritten"):
        sc.detect_cognates(theirs).write_in_place()
    assert (theirs / "cognates.csv").read_bytes() == before

    cli("cognates", theirs, "--output", ours)
    assert cli("cognates", ours, "--in-place", "--threshold", 1).code == 0
    assert sc.evaluate_cognates(ours, theirs)["recall"] == 1
    assert (ours / "authors-cognates.csv").read_bytes() == before


def test_evaluation_against_a_table_counts_first_sets_and_lone_forms(tmp_path):
    header = ["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID"]
    rows = [[n, n, "c", "a", cognate] for n, cognate in enumerate([1, 1, 0, 2], 1)]
    found = write_tsv(tmp_path / "found.tsv", header, rows)
    judged = [[1, "x"], [2, "x"], [3, "x"], [3, "y"]]
    gold = write_tsv(tmp_path / "gold.tsv", ["Form_ID", "Cognateset_ID"], judged)
    expected = {"precision": 1, "recall": 5 / 9, "b_cubed_f": 10 / 14, "forms": 3}
    assert sc.evaluate_cognates(found, gold) == pytest.approx(expected)


def test_word_classes_come_from_concepticon_where_it_is_at_hand(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "cldf")
    dataset.add_component("ParameterTable", {"name": "Concepticon_ID", "propertyUrl": CONCEPTICON})
    form = {"ID": "1", "Language_ID": "a", "Parameter_ID": "go", "Form": "a", "Segments": ["a"]}
    dataset.write(FormTable=[form], ParameterTable=[{"ID": "go", "Concepticon_ID": "695"}])
    source = open_source(tmp_path / "cldf", use_config=False)
    with pytest.raises(sc.SoundChangeError, match="not a copy of Concepticon"):
        with_word_classes(source, tmp_path)
    (tmp_path / "concepticondata").mkdir()
    file = tmp_path / "concepticondata" / "concepticon.tsv"
    write_tsv(file, ["ID", "ONTOLOGICAL_CATEGORY"], [[695, "Action/Process"]])
    assert with_word_classes(source, tmp_path).concepts[0].word_class == "Action/Process"
    assert with_word_classes(source, None).concepts[0].word_class == ""


def test_judgements_in_the_form_table_are_not_shadowed(cli, data, tmp_path):
    shutil.copytree(data / "lexibank" / "panobodyparts" / "cldf", tmp_path / "cldf")
    assert "never overwritten" in cli("cognates", tmp_path / "cldf", "--in-place").err
    assert cli("align", tmp_path / "cldf", "--output", tmp_path / "out").code == 0
    with (tmp_path / "out" / "cognates.csv").open(encoding="utf-8", newline="") as file:
        assert all(row["Segment_Slice"] and row["Alignment"] for row in csv.DictReader(file))
    before, after = (open_source(tmp_path / name).cognates for name in ("cldf", "out"))
    assert (before.start.tolist(), before.stop.tolist()) == (
        after.start.tolist(),
        after.stop.tolist(),
    )


def test_scores_hold_and_agree_with_the_judge(cli, data, tmp_path):
    gold = data / "lexibank" / "sidwellbahnaric" / "cldf"
    assert cli("cognates", gold, "--output", tmp_path).code == 0
    scores = sc.evaluate_cognates(tmp_path, gold)
    assert scores["b_cubed_f"] > 0.91  # against regressions: the shipped weights have seen this
    assert scores == pytest.approx(judge(data, "cognates", tmp_path, gold), abs=1e-4)


def test_a_cognateset_table_follows_the_new_sets(cli, tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "cldf")
    for component in ("CognatesetTable", "CognateTable"):
        dataset.add_component(component)
    forms = [
        {"ID": key, "Language_ID": key, "Parameter_ID": "c", "Form": word, "Segments": list(word)}
        for key, word in zip("abc", ("hant", "hand", "ruka"))
    ]
    judged = [{"ID": key, "Form_ID": key, "Cognateset_ID": "all"} for key in "abc"]
    dataset.write(FormTable=forms, CognateTable=judged, CognatesetTable=[{"ID": "all"}])
    assert cli("cognates", tmp_path / "cldf", "--output", tmp_path / "out").code == 0
    result = next(pycldf.iter_datasets(tmp_path / "out"))
    assert result.validate()
    assert [row["ID"] for row in result["CognatesetTable"]] == ["1", "2"]
    assert [row["ID"] for row in result["authors-cognatesets.csv"]] == ["all"]


def test_an_export_serves_as_gold(tmp_path):
    dataset, _ = known_family.written(tmp_path)
    sc.export(dataset, tmp_path / "edit.tsv")
    scores = sc.evaluate_cognates(dataset, tmp_path / "edit.tsv")
    assert scores["b_cubed_f"] == 1 and scores["forms"] == 4 * len(known_family.ROOTS) - 1
