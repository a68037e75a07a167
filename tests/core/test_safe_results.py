"""No command loses a person's work, results add up, and stale tables are never shown."""

import errno
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pylodata
import pytest
from helpers import CASES, contents, forms_of, is_valid, rows, write, write_cldf

import lingpy_soundchange as sc

OUT = Path("soundchange-output")
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "result-format-1"
TABLES = {
    "reconstruct": {"protoforms.csv", "soundlaws.csv"},
    "flow": {"flow.csv", "borrowings.csv"},
    "correspondences": {"correspondences.csv"},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "tables" / "clean.tsv", "clean.tsv")
    write("tree.nwk", "((Alpha,Béta)West,(Gamma,Delta)East)Root;")
    write("other.nwk", "((Alpha,Gamma)North,(Béta,Delta)South)Root;")
    return tmp_path


@pytest.fixture
def run(cli):
    def checked(*arguments):
        done = cli(*arguments)
        assert done.code == 0, done.err
        return done.out

    return checked


def refused(cli, *arguments):
    before = contents(".")
    done = cli(*arguments)
    assert done.code == 1 and contents(".") == before
    return done.err


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new, 1))


def listed(folder=OUT):
    return {
        table["url"] for table in json.loads((folder / "cldf-metadata.json").read_text())["tables"]
    }


@pytest.mark.parametrize(
    "order", ["reconstruct flow correspondences align", "align correspondences flow reconstruct"]
)
@pytest.mark.parametrize("dataset", ["clean.tsv", CASES / "tables" / "wide.tsv"])
def test_results_for_the_same_input_add_up(run, order, dataset):
    for command in order.split():
        assert "removed" not in run(command, dataset)
    assert set().union(*TABLES.values()) <= listed() and is_valid(OUT)
    assert all(row["Alignment"] for row in rows(OUT / "cognates.csv"))
    assert "Stale" not in run("report", OUT)


def test_a_later_command_takes_the_tree_and_the_sets_that_the_folder_rests_on(run):
    run("reconstruct", "clean.tsv", "--tree", "other.nwk")
    assert "other.nwk" in run("flow", "clean.tsv")
    assert TABLES["reconstruct"] <= listed()
    wide = CASES / "tables" / "wide.tsv"
    run("cognates", wide, "--threshold", "0.01", "--output", "strict")
    sets = rows("strict/cognates.csv")
    run("flow", wide, "--output", "strict")
    assert rows("strict/cognates.csv") == sets


@pytest.mark.parametrize("command", ["reconstruct", "align"])
def test_detected_sets_never_stand_in_for_the_experts(run, command):
    run(command, "clean.tsv", "--output", "alone")
    run("correspondences", "clean.tsv")
    run("cognates", "clean.tsv", "--threshold", "0.01")
    assert "dataset's own sets" in run(command, "clean.tsv")
    for name in listed(Path("alone")):
        assert rows(OUT / name) == rows(Path("alone") / name)
    assert listed() == listed(Path("alone")) | {"correspondences.csv"} and is_valid(OUT)


def test_alignments_of_sets_in_the_form_table_leave_the_protoforms(run):
    write_cldf("data", [form | {"Cognacy": form["Parameter_ID"]} for form in forms_of()], [])
    run("reconstruct", "data", "--in-place")
    run("align", "data", "--in-place")
    assert "24 proto-forms" in run("report", "data")


@pytest.mark.parametrize(
    "again", [["clean.tsv"], [CASES / "tables" / "wide.tsv"], [OUT, "--in-place"], [OUT]]
)
def test_an_edited_table_is_replaced_only_on_request(cli, run, again):
    run("reconstruct", "clean.tsv")
    edit(OUT / "protoforms.csv", "*pata", "*mine")
    assert "protoforms.csv" in refused(cli, "reconstruct", *again)
    run("reconstruct", *again, "--overwrite")
    assert "*mine" not in (OUT / "protoforms.csv").read_text() and is_valid(OUT)


def test_an_edit_is_still_protected_after_other_runs(cli, run):
    run("reconstruct", "clean.tsv")
    edit(OUT / "protoforms.csv", "*pata", "*mine")
    edit(OUT / "cldf-metadata.json", "{", '{"dc:title": "Mine",')
    run("flow", OUT, "--in-place")
    assert "protoforms.csv" in refused(cli, "flow", OUT, "--in-place", "--tree", "other.nwk")
    run("reconstruct", OUT, "--in-place", "--overwrite")
    assert "cldf-metadata.json" in refused(cli, "reconstruct", "clean.tsv")


def test_corrected_cognates_are_the_users(cli, run):
    run("cognates", CASES / "tables" / "wide.tsv")
    edit(OUT / "cognates.csv", ",1\n", ",99\n")
    edit(OUT / "forms.csv", "p a t a\n", "p a t e\n")
    assert "cognates.csv" in refused(cli, "cognates", OUT, "--in-place")
    assert "detected" not in run("reconstruct", OUT, "--in-place")


def test_an_added_file_is_named_and_outlives_overwrite(cli, run):
    run("reconstruct", "clean.tsv")
    write(OUT / "notes.txt", "mine")
    assert "notes.txt" in refused(cli, "reconstruct", "clean.tsv")
    run("reconstruct", CASES / "tables" / "wide.tsv", "--overwrite")
    assert (OUT / "notes.txt").read_text() == "mine"


def test_line_ends_changed_by_git_are_no_edit(run):
    run("reconstruct", "clean.tsv")
    for path in OUT.glob("*.csv"):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n"))
    assert "Stale" not in run("reconstruct", OUT, "--in-place", "--seed", "2")


@pytest.mark.parametrize(
    "arguments",
    [
        ["flow", "clean.tsv", "--dot", "clean.tsv"],
        ["flow", "clean.tsv", "--graphml", "link.tsv"],
        ["flow", "clean.tsv", "--tree", "tree.nwk", "--dot", "tree.nwk"],
        ["export", "clean.tsv", "--output", "clean.tsv"],
        ["train", "clean.tsv", "--output", "clean.tsv"],
        ["reconstruct", "forms.csv", "--output", "."],
        ["reconstruct", "clean.tsv", "--tree", "nodes.csv", "--output", "."],
    ],
)
def test_no_output_replaces_an_input_even_with_overwrite(cli, arguments):
    Path("link.tsv").symlink_to("clean.tsv")
    shutil.copy("clean.tsv", "forms.csv")
    shutil.copy("tree.nwk", "nodes.csv")
    assert "is an input" in refused(cli, *arguments, "--overwrite")


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["report", OUT], "soundchange-report.html"),
        (["report", OUT, "--figures", "figures"], "figures/tree.svg"),
        (["flow", "clean.tsv", "--dot", "flow.dot"], "flow.dot"),
        (["flow", "clean.tsv", "--graphml", "flow.xml"], "flow.xml"),
    ],
)
def test_a_page_or_figure_is_replaced_unless_it_was_edited(cli, run, arguments, name):
    run("reconstruct", "clean.tsv")
    run(*arguments)
    run("reconstruct", "clean.tsv", "--tree", "other.nwk")
    run(*arguments)
    edit(name, "Alpha", "Mine")
    assert name in refused(cli, *arguments)
    run(*arguments, "--overwrite")
    assert "Mine" not in Path(name).read_text()


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("forms.csv", "p a t a", "b a t a", "the words"),
        ("cognates.csv", "1,1,1,", "1,1,2,", "the cognate judgements"),
        ("nodes.csv", "Alpha,West", "Alpha,Root", "the tree"),
    ],
)
def test_stale_tables_are_named_and_not_shown(cli, run, name, old, new, reason):
    run("reconstruct", "clean.tsv", "--tree", "tree.nwk")
    edit(OUT / name, old, new)
    for command in ("report", "export"):
        out = run(command, OUT)
        assert f"as {reason} changed since: protoforms.csv" in out and " proto-forms" not in out
    assert "PROTO_NODE" not in Path("soundchange-export.tsv").read_text()
    write("gold.tsv", "Cognateset_ID\tSegments\n1\tp a t a\n")
    assert "stale" in refused(cli, "evaluate", OUT, "--forms", "gold.tsv")
    assert "protoforms.csv" in run("correspondences", OUT, "--in-place")
    assert "protoforms.csv" not in listed()


def test_sorting_a_table_or_adding_a_note_makes_nothing_stale(run):
    run("reconstruct", "clean.tsv")
    header, *lines = (OUT / "forms.csv").read_text().replace("checked", "seen").splitlines()
    write(OUT / "forms.csv", "\n".join([header, *lines[::-1]]))
    assert "45 proto-forms" in run("report", OUT)


def test_loanwords_go_with_their_links(run):
    run("simulate", "--concepts", "200", "--forms", "--output", "region")
    run("flow", "region")
    assert rows(OUT / "borrowings.csv")
    run("reconstruct", OUT, "--in-place", "--tree", "infer", "--method", "parsimony")
    assert not {"flow.csv", "borrowings.csv"} & listed() and is_valid(OUT)


@pytest.mark.parametrize("again", [[OUT, "--in-place"], ["clean.tsv"]])
def test_an_ancestor_stays_one(run, again):
    run("reconstruct", "clean.tsv", "--ancestor", "Alpha")
    nodes = rows(OUT / "nodes.csv")
    run("flow", *again)
    assert rows(OUT / "nodes.csv") == nodes and nodes[0]["Language_ID"] == "Alpha"
    assert "protoforms.csv" in listed() and is_valid(OUT)


@pytest.mark.parametrize("again", [[OUT, "--in-place"], ["clean.tsv"]])
def test_an_ancestor_of_the_flow_stays_one(run, again):
    assert "Known ancestors: Alpha as " in run("flow", "clean.tsv", "--ancestor", "Alpha")
    nodes = rows(OUT / "nodes.csv")
    assert "Known ancestors: Alpha as " in run("reconstruct", *again)
    assert rows(OUT / "nodes.csv") == nodes and "flow.csv" in listed()
    assert "Known ancestors" not in run("reconstruct", *again, "--tree", "tree.nwk")


@pytest.mark.parametrize("target", [[OUT, "--in-place"], ["clean.tsv"]])
def test_runs_at_once_lose_nothing(run, target):
    run("align", "clean.tsv")
    start = [sys.executable, "-m", "cldfbench", "--no-config"]
    runs = [subprocess.Popen([*start, f"soundchange.{name}", *target]) for name in TABLES]
    assert [each.wait() for each in runs] == [0, 0, 0]
    assert set().union(*TABLES.values()) <= listed() and is_valid(OUT)


def test_results_computed_side_by_side_are_both_kept_unless_the_sets_change(run):
    run("align", CASES / "tables" / "wide.tsv")
    results = [sc.reconstruct(OUT), sc.correspondences(OUT), sc.infer_flow(OUT)]
    for result in results[:2]:
        result.write_in_place()
    assert {"protoforms.csv", "correspondences.csv"} <= listed()
    run("cognates", OUT, "--in-place", "--threshold", "0.01")
    with pytest.raises(sc.SoundChangeError, match="changed during this run"):
        results[2].write_in_place()


@pytest.mark.parametrize("target", [[OUT, "--in-place"], ["clean.tsv"]])
@pytest.mark.parametrize("renames", range(1, 7))
def test_the_next_run_notices_a_kill(cli, run, monkeypatch, target, renames):
    run("reconstruct", "clean.tsv", "--tree", "tree.nwk")
    replace, done = Path.replace, []

    def dying(source, destination):
        if len(done) == renames:
            raise SystemExit
        done.append(replace(source, destination))

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", dying)
        cli("reconstruct", *target, "--tree", "other.nwk")
    out = run("report", OUT)
    assert "interrupted" in out and " proto-forms" not in out
    run("reconstruct", *target, "--tree", "other.nwk")
    run("reconstruct", "clean.tsv", "--tree", "other.nwk", "--output", "fresh")
    assert contents(OUT) == contents("fresh")


@pytest.mark.parametrize(
    "arguments", [["report", OUT], ["reconstruct", "clean.tsv", "--seed", "2"]]
)
def test_a_full_disk_leaves_the_old_files(cli, run, monkeypatch, arguments):
    run("reconstruct", "clean.tsv")
    run("report", OUT)
    run("flow", "clean.tsv")

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for target in ("os.fsync", "pathlib.Path.write_bytes")[: 1 + (arguments[0] != "report")]:
        with monkeypatch.context() as patch:
            patch.setattr(target, full)
            assert "No space left" in refused(cli, *arguments)


@pytest.mark.parametrize("command", ["reconstruct", "cognates", "flow", "correspondences"])
def test_the_order_of_the_rows_changes_nothing(run, command):
    text = Path(pylodata.data_path("wichmannmixezoquean.tsv")).read_text("utf-8")
    header, *lines = [line for line in text.splitlines() if line and line[0] != "#"]
    found = []
    for name in ("given", "shuffled"):
        run(command, write(f"{name}.tsv", "\n".join([header, *lines])), "--output", name)
        random.Random(1).shuffle(lines)
        ours = listed(Path(name)) - {"forms.csv", "languages.csv", "parameters.csv"}
        ours -= {"authors-cognates.csv" if command == "cognates" else "cognates.csv"}
        found.append({table: rows(Path(name) / table) for table in ours})
    assert found[0] == found[1] != {}


def test_a_result_of_format_1_opens_whole(run):
    shutil.copytree(FORMAT_1, "old")
    out = run("report", "old")
    assert "45 proto-forms, 3 sound laws" in out and "Stale" not in out
    run("export", "old", "--output", "old.tsv")
    assert "Proto-Root\thand\t*pata" in Path("old.tsv").read_text()
    assert "tree.nwk" in run("flow", "old", "--in-place")
    assert listed(Path("old")) == listed(FORMAT_1) | {"adaptations.csv"} and is_valid("old")
    assert rows("old/protoforms.csv") == rows(FORMAT_1 / "protoforms.csv")
    run("flow", "old", "--in-place", "--tree", "other.nwk")
    assert "protoforms.csv" not in listed(Path("old"))


@pytest.mark.parametrize("target", [["old", "--in-place"], ["clean.tsv", "--output", "old"]])
def test_what_may_be_an_edit_in_format_1_is_kept(run, target):
    shutil.copytree(FORMAT_1, "old")
    edit("old/protoforms.csv", "*pata", "*mine")
    assert "soundchange-backup" in run("reconstruct", *target)
    run("reconstruct", *target, "--seed", "2")
    assert "*mine" in Path("old/soundchange-backup/protoforms.csv").read_text()
