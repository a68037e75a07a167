import argparse
import logging
from types import SimpleNamespace

import pycldf
import pylexibank
import pytest
from helpers import TREE, WORDS, contents, is_valid, rows, write
from pyclts import CLTS

import lingpy_soundchange as sc
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.io.stored import stored_runs


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Run `cmd_makecldf` inside pylexibank's writer, with `last` as its last line."""
    monkeypatch.setattr("pylexibank.cldf.iter_requirements", list)  # `pip freeze` is slow
    monkeypatch.setattr("cldfbench.cldf.iter_requirements", list)

    def run(last, judged=True, clts=None):
        class Dataset(pylexibank.Dataset):
            dir, id = tmp_path, "example"

        dataset = Dataset()
        dataset.tr = pylexibank.transcription.Report()
        args = argparse.Namespace(log=logging.getLogger("tests"), dev=True, clts=clts)
        with monkeypatch.context() as patch, dataset.cldf_writer(args) as writer:
            if clts is None:  # the transcription report needs a clone of CLTS
                patch.setattr(writer, "analyze_segments", lambda form: None)
            writer.add_sources("@book{key, title={A grammar}}")
            for language in "ABCDE":
                writer.add_language(ID=language, Name=language)
            for concept, words in WORDS.items():
                writer.add_concept(ID=concept, Name=concept)
                for language, word in zip("ABCD", words):
                    about = {"Language_ID": language, "Parameter_ID": concept, "Source": ["key"]}
                    form = writer.add_form_with_segments(
                        **about, Value=word, Form=word.replace(" ", ""), Segments=word.split()
                    )
                    if judged:
                        writer.add_cognate(form, Cognateset_ID=concept, Source=["key"])
            last(writer)
        return tmp_path / "cldf"

    return run


@pytest.fixture
def tree(tmp_path):
    return write(tmp_path / "tree.nwk", TREE)


def test_our_tables_survive_a_rebuild_and_the_authors_stay(build, tree):
    plain = contents(build(lambda writer: None))

    def last(writer):
        sc.add_to_writer(writer, tree=tree, flow=True, correspondences=True)

    folder = build(last)
    first = contents(folder)
    assert is_valid(folder) and contents(build(last)) == first
    assert all(first[name] == plain[name] for name in plain if name != "cldf-metadata.json")
    root = {
        row["Cognateset_ID"]: row
        for row in rows(folder / "protoforms.csv")
        if row["Node_ID"] == "Root"
    }
    assert root["louse"]["Segments"] == "k u t u"
    assert {"flow.csv", "correspondences.csv", "soundlaws.csv"} <= set(first)
    dataset = pycldf.Dataset.from_metadata(folder / "cldf-metadata.json")
    assert next(iter(pycldf.trees.TreeTable(dataset))).newick().get_leaf_names() == [*"ABCD"]
    commands = [run[0] for run in stored_runs(open_source(folder))]
    assert commands == ["reconstruct", "flow", "correspondences"]
    assert (24, "proto-forms") in sc.write_report(folder, tree.with_name("r.html")).content.counts()


@pytest.mark.parametrize("judged", [True, False])
def test_alignments_and_detected_cognates_reach_the_cognate_table(build, tree, judged):
    options = {"align": True, "reconstruct": {"method": "parsimony", "nodes": "Root"}}
    folder = build(lambda writer: sc.add_to_writer(writer, tree=tree, **options), judged)
    cognates = {row["Form_ID"]: row for row in rows(folder / "cognates.csv")}
    assert len(cognates) == 32 and cognates["D-tree-1"]["Alignment"] == "k a - u"
    assert cognates["D-tree-1"].get("Source") == ("key" if judged else None)
    assert {row["Node_ID"] for row in rows(folder / "protoforms.csv")} == {"Root"}
    assert is_valid(folder)


def test_an_empty_writer_is_refused():
    with pytest.raises(sc.SoundChangeError, match="no forms yet"):
        sc.add_to_writer(SimpleNamespace(objects={}))


def test_the_catalog_of_the_build_is_used(build, data):
    clts = SimpleNamespace(api=CLTS(data / "clts"), dir=data / "clts")
    folder = build(
        lambda writer: sc.add_to_writer(writer, reconstruct={"method": "parsimony"}), clts=clts
    )
    assert is_valid(folder) and rows(folder / "protoforms.csv")
