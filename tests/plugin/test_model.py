import json
import subprocess
import sys

import lingpy
import lingpy.evaluate.acd
import pytest
from lingpy.compare.partial import Partial
from lingpy.settings import rcParams
from wordlists import MIXE_ZOQUE

import lingpy_soundchange as sc
from lingpy_soundchange.change import load_model
from lingpy_soundchange.plugin.model import NAME, PROTOTYPES
from lingpy_soundchange.sounds import Inventory

MODELS = ("sca", NAME)


@pytest.fixture(autouse=True)
def model():
    yield sc.register()
    rcParams.pop(NAME)


@pytest.fixture(scope="module")
def words():
    listed = lingpy.Wordlist(str(MIXE_ZOQUE))
    header = ["doculect", "concept", "tokens", "cogid", "ipa"]
    rows = {key: [listed[key, name] for name in header] for key in listed}
    kept = {key: row for key, row in rows.items() if row[0] in listed.cols[:4]}
    return lambda: {0: list(header), **{key: list(row) for key, row in kept.items()}}


def test_registering_adds_one_setting_and_changes_none(model):
    rcParams.pop(NAME)
    before = dict(rcParams)
    sc.register()
    assert {key for key in rcParams if rcParams[key] is not before.get(key, ...)} == {NAME}
    assert isinstance(model, lingpy.Model)
    assert NAME in str(model)


def test_classes_are_single_characters_and_the_same_in_another_process(model):
    segments = ["tɕʰ", "ã", "p", "pʰ", "²¹⁴", "ⁿd", "a/e", "+", "?!"]
    classes = lingpy.tokens2class(segments, model)
    assert classes[2] == classes[3] == "\ue000"
    assert classes[-2:] == ["_", "0"]
    assert (classes[1] in model.vowels, classes[4] in model.tones) == (True, True)
    assert [model[sound] for sound in PROTOTYPES] == [chr(0xE000 + n) for n in range(44)]
    code = (
        "import json, sys, lingpy, lingpy_soundchange as sc; "
        "print(json.dumps(lingpy.tokens2class(json.loads(sys.argv[1]), sc.register())))"
    )
    other = subprocess.check_output([sys.executable, "-c", code, json.dumps(segments[::-1])])
    assert json.loads(other) == classes[::-1]


def test_scores_follow_the_change_model(model):
    targets = ["f", "t", "m", "s", "l"]
    similarity = load_model().similarity(Inventory.of(["p", *targets]))[1, 2:].clip(-4, 3.5)
    assert [sc.segment_scorer()["p", each] for each in targets] == pytest.approx(
        2.5 * similarity, abs=0.01
    )
    assert [model(model["p"], model[each]) for each in targets] == pytest.approx(
        2.5 * similarity, abs=0.01
    )
    assert sc.segment_scorer(0.1)["p", "p"] == 1
    assert sc.segment_scorer()["+", "a"] == sc.segment_scorer()["⁵⁵", "a"] == -20


def test_pairwise_and_multiple_take_the_model(words):
    rows = list(words().values())[1:]
    sets = [[row[2] for row in rows if row[1] == concept] for concept in {row[1] for row in rows}]
    pairs, matrices = [], []
    for name in MODELS:
        pairwise = lingpy.Pairwise([each[:2] for each in sets if len(each) > 1])
        pairs.append([each[:2] for each in pairwise(model=name)])
        matrices.append(
            [lingpy.Multiple(each).align("progressive", model=name).alm_matrix for each in sets]
        )
    assert pairs[0] != pairs[1]
    assert matrices[0] != matrices[1]


def test_alignments_take_the_model(words):
    found = []
    for name in MODELS:
        alignments = lingpy.Alignments(words(), ref="cogid")
        alignments.align(model=name)
        found.append([list(alignments[key, "alignment"]) for key in alignments])
    assert found[0] != found[1]


def test_lexstat_takes_the_model_and_reads_its_own_file(words, tmp_path):
    found = []
    for name in MODELS:
        lexstat = lingpy.LexStat(words(), model=name)
        lexstat.get_scorer(runs=50)
        lexstat.cluster(method="sca", threshold=0.45, ref="plain")
        lexstat.cluster(method="lexstat", threshold=0.6, ref="found")
        found.append([lexstat[key, "plain"] for key in lexstat])
    assert found[0] != found[1]
    assert lingpy.evaluate.acd.bcubes(lexstat, "cogid", "found", pprint=False)[2] > 0.85
    lexstat.output("tsv", filename=str(tmp_path / "saved"), ignore=[])
    again = lingpy.LexStat(str(tmp_path / "saved.tsv"), model=NAME)
    again.cluster(method="sca", threshold=0.45, ref="again")
    assert lingpy.evaluate.acd.bcubes(again, "plain", "again", pprint=False)[2] == 1


def test_partial_takes_the_model(words):
    found = []
    for name in MODELS:
        partial = Partial(words(), model=name)
        partial.partial_cluster(method="sca", threshold=0.45, cluster_method="upgma", ref="parts")
        found.append([list(partial[key, "parts"]) for key in partial])
    assert found[0] != found[1]


@pytest.mark.parametrize("align", [lingpy.pw_align, lingpy.nw_align])
def test_plain_aligners_take_the_segment_scorer(align):
    words = ["p", "a", "t"], ["f"]
    assert align(*words, scorer=sc.segment_scorer())[1] == ["f", "-", "-"]
    assert align(words[0][::-1], words[1], scorer=sc.segment_scorer())[1] == ["-", "-", "f"]
    assert align(*words)[1] == align(words[0][::-1], words[1])[1]


def test_multiple_takes_the_segment_scorer():
    def row(**keywords):
        multiple = lingpy.Multiple([["a", "p", "k", "a"], ["a", "f", "a"], ["a", "x", "a"]])
        multiple.prog_align(classes=False, **keywords)
        return ["".join(each) for each in multiple.alm_matrix[1:]]

    assert row(scoredict=sc.segment_scorer()) == ["af-a", "a-xa"] != row()
