import shutil
import subprocess

import pytest
from commonnexus import Nexus
from helpers import forms_of, write, write_cldf

import lingpy_soundchange as sc
from lingpy_soundchange.exports.nexus import labels


def read(path):
    nexus = Nexus.from_file(path)
    nexus.validate()
    matrix = nexus.characters.get_matrix()
    states = {taxon: "".join(s or "?" for s in row.values()) for taxon, row in matrix.items()}
    return states, nexus.TREES and nexus.TREES.TREE.newick.newick


def test_absence_differs_from_missing_data_and_loans_are_left_out(family, tmp_path):
    states, tree = read(sc.export(family, tmp_path / "out.nex").path)
    assert {taxon: row.count("?") for taxon, row in states.items()} == {
        "A": 0,
        "B": 0,
        "C": 1,
        "D": 1,
    }
    assert tree == "((A:1,B:1):1,(C:1,D:1):1)"
    cognates = [
        {
            "Form_ID": form["ID"],
            "Cognateset_ID": form["Parameter_ID"] + "2" * (form["ID"] == "D-fish"),
        }
        for form in forms_of()
    ]
    dataset = write_cldf(tmp_path / "cldf", cognates=cognates)
    states, tree = read(sc.export(dataset, tmp_path / "bare.nex").path)
    differing = [pair for pair in zip(states["A"], states["D"]) if pair[0] != pair[1]]
    assert sorted(differing) == [("0", "1"), ("1", "0")] and tree is None


@pytest.mark.parametrize("narrowed", [{"nodes": "East"}, {"only": ["East"]}])
def test_a_subgroup(family, tmp_path, narrowed):
    states, tree = read(sc.export(family, tmp_path / "out.nex", **narrowed).path)
    assert (list(states), tree) == (["C", "D"], "(C:1,D:1)")


def test_an_attested_ancestor_is_a_tip(tmp_path):
    dataset, tree = write_cldf(tmp_path / "cldf"), write(tmp_path / "t.nwk", "((B,C)BC,D)Root;")
    result = sc.reconstruct(dataset, tree=tree, ancestors=["A=BC"], method="parsimony")
    states, tree = read(sc.export(result, tmp_path / "out.nex").path)
    assert (sorted(states), tree) == (list("ABCD"), "(((A:1,B:1):0,C:1):1,D:1)")


def test_labels_are_plain_and_distinct(odd):
    choices = [("3", "Māori"), ("maori",), ("7", "汉语"), ("End",), (odd,), ("汉语",)]
    found = labels(choices, "language")
    assert found[:4] == ["Maori", "maori_2", "language_7", "End_2"] and found[4].isidentifier()
    assert found[5] == "language_6"


@pytest.mark.parametrize("names", [("iqtree2", "iqtree3", "iqtree"), ("mb",)], ids=lambda n: n[0])
def test_phylogenetic_programs_read_it(tmp_path, names):
    program = next(filter(shutil.which, names), None) or pytest.skip(f"{names[0]} is not on PATH")
    cognates = [
        {"Form_ID": form["ID"], "Cognateset_ID": f"{form['Parameter_ID']}{at % 7 % 2}"}
        for at, form in enumerate(forms_of())
    ]
    dataset = write_cldf(tmp_path / "cldf", cognates=cognates)
    tree = write(tmp_path / "t.nwk", "((A,B,C),D);")
    sc.export(sc.reconstruct(dataset, tree=tree, method="parsimony"), tmp_path / "out.nex")
    arguments = ["out.nex"] if program == "mb" else ["-s", "out.nex", "-m", "JC2", "-fast"]
    said = subprocess.check_output([program, *arguments], cwd=tmp_path, input="quit\n", text=True)
    assert "Error" not in said and ("read tree" in said or "BEST SCORE" in said)


def test_a_loan_by_decision_is_left_out_too(family, tmp_path):
    decisions = write(tmp_path / "decisions.csv", "Kind,Node_ID,Subject,Value\nloan,,A-w5,\n")
    result = sc.reconstruct(family, decisions=decisions)
    assert read(sc.export(result, tmp_path / "out.nex").path)[0]["A"].count("?") == 1
