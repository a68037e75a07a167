import logging
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest
from cldfbench.__main__ import main as cldfbench
from helpers import TREE, rows, tsv_text, write
from pycldf.__main__ import main as cldf

LOG = logging.getLogger("tests")


@pytest.fixture(scope="module")
def result(tmp_path_factory, cli):
    """A simulated history, so that there are laws and loans for every table."""
    folder = tmp_path_factory.mktemp("tools")
    settings = "--forms --concepts 150 --families 2 --grid 6 --contact-rate 0.002"
    assert cli("simulate", *settings.split(), "--output", folder / "simulated").code == 0
    assert cli("reconstruct", folder / "simulated", "--output", folder / "result").code == 0
    for command in ("flow", "correspondences"):
        assert cli(command, folder / "result", "--in-place").code == 0
    return folder / "result"


def test_createdb_loads_every_row_of_our_tables(result, tmp_path):
    assert (
        cldf(["createdb", str(result / "cldf-metadata.json"), str(tmp_path / "db")], log=LOG) == 0
    )
    own = "nodes protoforms alignments soundlaws irregular flow correspondences"
    tables = {f"{name}.csv": f"{name}.csv" for name in own.split()}
    tables |= {"borrowings.csv": "BorrowingTable", "trees.csv": "TreeTable"}
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        for file, table in tables.items():
            (count,) = db.execute(f"SELECT count(*) FROM `{table}`").fetchone()
            assert count == len(rows(result / file)) > 0, table
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []


@pytest.mark.parametrize("origin", ["TreeTable", "Newick"])
def test_cldfviz_draws_our_tree(cli, tmp_path, origin):
    pytest.importorskip("cldfviz")
    words, tree = write(tmp_path / "w.tsv", tsv_text()), write(tmp_path / "t.nwk", TREE)
    result, drawing = tmp_path / "result", tmp_path / "tree.svg"
    cli("reconstruct", words, "--tree", tree, "--method", "parsimony", "--output", result)
    cli("export", result, "--output", tmp_path / "out.tsv")
    given = {
        "TreeTable": ["--tree-dataset", result / "cldf-metadata.json"],
        "Newick": ["--tree", tmp_path / "out.nwk"],
    }
    words = ["--no-config", "cldfviz.tree", *given[origin], "--output", drawing]
    assert not cldfbench(list(map(str, words)), log=LOG)
    assert {*"ABCD"} <= {each.text for each in ElementTree.parse(drawing).iterfind(".//{*}text")}
