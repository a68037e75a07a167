import json
from functools import cache

import pytest
from helpers import TREE, WORDS, forms_of, write, write_cldf
from hypothesis import given
from hypothesis import strategies as st

import lingpy_soundchange as sc
from lingpy_soundchange.evaluation.bcubed import b_cubed
from lingpy_soundchange.evaluation.forms import edit_alignment, score_forms


def test_b_cubed_of_the_thesis_example():
    assert b_cubed("ABCD", "AABB") == pytest.approx((1, 0.5, 2 / 3))


def test_a_consistent_relabelling_costs_edits_but_no_b_cubed():
    scores = score_forms({"1": "tata", "2": "ma"}, {"1": ["tɑtɑ"], "2": ["xyz", "mɑ"]})
    assert (scores.ned, scores.b_cubed_f) == (0.5, 1)


@given(st.text("abc", max_size=6), st.text("abc", max_size=6))
def test_the_alignment_has_the_levenshtein_distance(a, b):
    @cache
    def distance(a, b):
        if not (a and b):
            return len(a + b)
        return min(
            distance(a[1:], b[1:]) + (a[0] != b[0]), distance(a[1:], b) + 1, distance(a, b[1:]) + 1
        )

    assert sum(x != y for x, y in edit_alignment(a, b)) == distance(a, b)


def test_the_command_scores_against_a_file_or_a_proto_language(cli, tmp_path):
    forms = forms_of() + forms_of({"fish": ["i k a n"], "fire": ["a + p i"]}, ["ProtoX"])
    out = tmp_path / "out"
    result = sc.reconstruct(write_cldf(tmp_path / "in", forms), tree=write(tmp_path / "t", TREE))
    result.write(out)
    gold = write(
        tmp_path / "gold.csv", "Cognateset_ID,Segments\nfish,i k a n\nfire,a p i\nnone,x\n"
    )
    scores = json.loads(cli("evaluate", out, "--forms", gold).out)
    assert (scores["sets"], scores["missing"], scores["ned"]) == (3, 1, round(1.25 / 3, 4))
    assert json.loads(cli("evaluate", out, "--proto-language", "ProtoX").out)["ned"] == 0.125
    assert sc.evaluate_forms(result, proto_language="ProtoX")["ned"] == 0.125
    assert "no proto-form at" in cli("evaluate", out, "--forms", gold, "--node", "X").err
    assert "no proto-forms" in cli("evaluate", tmp_path / "in", "--forms", gold).err
    assert len(result.at()) == len(WORDS)
