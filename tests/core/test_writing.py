import json
import os
import shutil
from pathlib import Path

import pycldf
import pytest
from helpers import TREE, contents, forms_of, is_valid, rows, tsv_text, write, write_cldf

import lingpy_soundchange as sc


@pytest.fixture
def dataset(tmp_path):
    return write_cldf(tmp_path / "in")


def test_the_output_is_the_input_and_the_new_tables(cli, dataset, tmp_path):
    before, out = contents(dataset), tmp_path / "out"
    done = cli("reconstruct", dataset, "--tree", write(tmp_path / "t.nwk", TREE), "--output", out)
    assert done.code == 0
    assert "the file t.nwk" in done.out
    assert "*kutu" in done.out
    assert is_valid(out)
    assert contents(dataset) == before
    assert contents(out)["forms.csv"] == before["forms.csv"]
    [entry] = json.loads((out / "cldf-metadata.json").read_text())["prov:wasGeneratedBy"]
    assert entry["dc:hasVersion"] == sc.__version__
    assert json.loads(entry["dc:description"]).keys() >= {"method", "model", "seed"}


def test_alignments_keep_segments_as_written_and_share_their_columns(tmp_path):
    forms = forms_of({"sun": ["m a + t !y/i", "m a + t x/∅ i", "+ m a + t i", "t i"]})
    sc.reconstruct(write_cldf(tmp_path / "in", forms), tree=write(tmp_path / "t", TREE)).write(
        tmp_path / "out"
    )
    aligned, protos = (
        rows(tmp_path / "out" / name) for name in ("alignments.csv", "protoforms.csv")
    )
    assert [row["Alignment"].replace("- ", "") for row in aligned] == [
        form["Segments"] for form in forms
    ]
    assert len({len(row["Alignment"].split()) for row in aligned + protos}) == 1
    assert protos[0]["Segments"] == "m a + t i"


def test_an_earlier_result_is_replaced_even_as_the_input(cli, dataset, tmp_path):
    out = tmp_path / "out"
    cli("reconstruct", dataset, "--output", out)
    assert cli("reconstruct", out, "--method", "parsimony", "--output", out).code == 0
    assert not (out / "soundlaws.csv").exists()
    assert is_valid(out)


def test_a_folder_with_anything_else_is_never_replaced(cli, dataset, tmp_path):
    cli("reconstruct", dataset, "--output", tmp_path / "out")
    write(tmp_path / "out" / "notes.txt", "mine")
    before = contents(tmp_path)
    for target in (
        tmp_path / "out",
        dataset,
        tmp_path,
        dataset / "forms.csv",
        dataset / "forms.csv" / "x",
    ):
        assert cli("reconstruct", dataset, "--output", target).code == 1
    assert contents(tmp_path) == before


def test_an_unwritable_folder_gets_a_message(cli, dataset, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind the superuser
    assert "Cannot write" in cli("reconstruct", dataset, "--output", tmp_path / "out").err


@pytest.mark.parametrize("cognates", [None, []])
def test_in_place_changes_only_the_metadata_and_only_once(cli, tmp_path, cognates):
    dataset = write_cldf(tmp_path, cognates=cognates)
    before = contents(dataset)
    cli("reconstruct", dataset, "--in-place")
    once = contents(dataset)
    assert [name for name in before if once[name] != before[name]] == ["cldf-metadata.json"]
    assert cli("reconstruct", dataset, "--in-place").code == 0
    assert contents(dataset) == once
    assert is_valid(dataset)


def test_in_place_overwrites_no_file_of_the_authors(cli, dataset, tmp_path):
    write(dataset / "nodes.csv", "ID\nmine\n")
    before = contents(dataset)
    assert "never" in cli("reconstruct", dataset, "--in-place").err
    assert contents(dataset) == before
    assert "not CLDF" in cli("reconstruct", write(tmp_path / "a.tsv", tsv_text()), "--in-place").err


def test_a_table_of_the_authors_with_our_name_is_kept(cli, dataset, tmp_path):
    described = pycldf.Dataset.from_metadata(dataset / "cldf-metadata.json")
    described.add_table("nodes.csv", "ID").write([{"ID": "mine"}])
    described.write_metadata()
    assert cli("reconstruct", dataset, "--in-place").code == 1
    assert cli("reconstruct", dataset, "--output", tmp_path / "out").code == 0
    assert rows(tmp_path / "out" / "authors-nodes.csv") == [{"ID": "mine"}]
    assert is_valid(tmp_path / "out")


@pytest.mark.parametrize("renames", range(8))
def test_a_run_killed_at_any_rename_loses_nothing_and_can_be_repeated(
    dataset, tmp_path, monkeypatch, renames
):
    finished = shutil.copytree(dataset, tmp_path / "finished")
    sc.reconstruct(finished).write_in_place()
    before, replace, done = contents(dataset), Path.replace, []

    def dying(source, target):
        if len(done) == renames:
            raise SystemExit
        done.append(replace(source, target))

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", dying)
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # a killed process cleans nothing
        sc.reconstruct(dataset).write_in_place()
    assert before.items() <= contents(dataset).items()
    assert is_valid(dataset)
    sc.reconstruct(dataset).write_in_place()
    assert contents(dataset) == contents(finished)


def test_the_same_bytes_on_any_number_of_threads(cli, tmp_path, monkeypatch):
    import pylodata

    for threads in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        cli("reconstruct", pylodata.data_path("liusinitic.tsv"), "--output", tmp_path / threads)
    assert contents(tmp_path / "1") == contents(tmp_path / "3") != {}
