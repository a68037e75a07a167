import csv
from collections import Counter

import lingpy
import newick
import pytest
from helpers import TREE, WORDS, contents, forms_of, notes, rows, tsv_text, write, write_cldf
from hypothesis import given
from hypothesis import strategies as st

import lingpy_soundchange as sc
from lingpy_soundchange.io import spreadsheet
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.io.text import read_delimited


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tree.nwk", TREE)
    write("words.tsv", tsv_text())
    return tmp_path


def reconstructed(dataset, **options):
    return sc.reconstruct(dataset, **{"tree": "tree.nwk", "method": "parsimony"} | options)


def records(path):
    table = read_delimited(path)
    return [dict(zip(table.header, row)) for row in table.rows]


def save_as_edictor(path, entries):
    """EDICTOR sorts the rows by concept, and puts its settings below them."""
    lines = [entries[0], *(row.values() for row in sorted(entries, key=lambda row: row["CONCEPT"]))]
    write(
        path,
        "".join("\t".join(line) + "\n" for line in lines) + "#@sampa=IPA|TOKENS\n#@preview=10\n",
    )


def judged(source):
    """Each set of attested words as its languages and sounds, whatever the IDs."""
    sets, wordlist = source.cognates, source.wordlist
    sets = sets.select(wordlist.attested[sets.form] & (sets.stop > sets.start))
    words, keys = sets.words(wordlist), wordlist.inventory.keys
    languages = [wordlist.languages[at].id for at in wordlist.language[sets.form]]
    members = [(languages[m], *(keys[sound] for sound in words[m])) for m in range(len(languages))]
    return sorted(sorted(members[m] for m in sets.members(index)) for index in range(len(sets)))


def test_the_command_writes_what_lingpy_reads_and_a_labelled_tree(cli, folder):
    reconstructed("words.tsv").write("result")
    done = cli("export", "result")
    assert done.code == 0 and "8 proto-forms in 1 doculect" in done.out
    read = lingpy.Alignments("soundchange-export.tsv", ref="cogid", transcription="form")
    assert read.cols == ["A", "B", "C", "D", "Proto-Root"]
    tree = read.msa["cogid"][7]
    assert dict(zip(tree["taxa"], map("".join, tree["alignment"])))["D"] == "ka-u"
    assert (folder / "soundchange-export.nwk").read_text() == TREE + "\n"


def test_the_wordlist_equals_the_file_as_lingpy_reads_it():
    result = reconstructed("words.tsv")
    ours, theirs = sc.to_lingpy(result), lingpy.Wordlist(str(sc.export(result, "out.tsv").path))
    assert ours.columns == theirs.columns
    assert {key: ours[key] for key in ours} == {key: theirs[key] for key in theirs}
    assert reconstructed(ours).protoforms == result.protoforms


def test_a_corrected_file_is_reconstructed_again_without_its_protoforms():
    sc.export(reconstructed("words.tsv"), "out.tsv")
    entries = records("out.tsv")
    for row in entries:
        row["NOTE"] = "checked"
        if row["CONCEPT"] == "fish" and not row["PROTO_NODE"]:
            row["TOKENS"], row["ALIGNMENT"] = row["TOKENS"] + " n", row["ALIGNMENT"] + " n"
        if row["CONCEPT"] == "road":  # an alignment that no program would choose
            row["ALIGNMENT"] += " -"
            if row["DOCULECT"] == "D":
                row["ALIGNMENT"] = "a - l - a"
        if row["CONCEPT"] == "fire" and row["DOCULECT"] in "CD":
            row["COGID"] = "99"
    save_as_edictor("out.tsv", entries)
    again = reconstructed("out.tsv", tree="out.nwk")
    assert again.placed.tree.ids == ("Root", "AB", "A", "B", "CD", "C", "D")
    assert "Proto-languages left out, as they are no daughters: 1" in notes(again.source)
    assert str(again.at("Root")["1"]) == "*ikan"

    sc.export(again, "second.tsv")
    second = records("second.tsv")
    proto = {row["COGID"]: row["DOCULECT"] for row in second if row["PROTO_NODE"]}
    assert (proto["1"], proto["5"], proto["99"]) == ("Proto-Root", "Proto-AB", "Proto-CD")
    words = {(row["DOCULECT"], row["CONCEPT"]): row for row in second if not row["PROTO_NODE"]}
    assert len(second) == 32 + 9 and {row["NOTE"] for row in words.values()} == {"checked"}
    assert words["D", "road"]["ALIGNMENT"] == "a - l - a"


def test_corrected_protoforms_can_serve_as_the_known_ancestor():
    sc.export(reconstructed("words.tsv"), "out.tsv")
    entries = records("out.tsv")
    entries[32] |= {"TOKENS": "i k a n", "ALIGNMENT": ""}
    save_as_edictor("out.tsv", entries)
    assert str(sc.reconstruct("out.tsv", ancestors="Proto-Root").at()["1"]) == "*ikan"


def test_loans_and_the_authors_protoforms_join_the_alignment():
    forms = [form | {"Loan": ""} for form in forms_of()]
    forms[0] |= {"Loan": "true", "Segments": "s i k a"}
    forms.append({"ID": "p", "Language_ID": "P", "Parameter_ID": "fish", "Segments": "i k a n"})
    dataset = write_cldf("data", forms, languages=[{"ID": "P", "Name": "Proto Fish"}])
    sc.export(reconstructed(dataset), "out.tsv")
    fish = {
        row["DOCULECT"]: row["ALIGNMENT"] for row in records("out.tsv") if row["SET_ID"] == "fish"
    }
    assert (fish["A"], fish["P"], fish["Proto-Root"]) == ("s i k a -", "- i k a n", "- i k a -")
    again = open_source("out.tsv")
    assert [each.id for each in again.wordlist.languages if each.is_proto] == ["P", "Proto-Root"]
    assert again.wordlist.loan.sum() == 1 and again.expert_alignments.widths.all()


def test_partial_cognates_survive():
    forms = forms_of({"eye": ["m a + t a", "t a", "k u + t a + n i", "t a + k u"]})
    slices = [("A", "ta", "2"), ("B", "ta", "1"), ("C", "ta", "2"), ("C", "ku", "1")]
    slices += [("D", "ta", "1"), ("D", "ku", "2")]
    cognates = [
        {"Form_ID": f"{a}-eye", "Cognateset_ID": b, "Segment_Slice": c} for a, b, c in slices
    ]
    dataset = write_cldf("data", forms, cognates)
    sc.export(reconstructed(dataset), "out.tsv")
    entries = records("out.tsv")
    assert [row["COGIDS"] for row in entries] == ["0 2", "2", "1 2 0", "2 1", "1", "2"]
    assert entries[2]["ALIGNMENT"] == "k u + t a + n i"
    assert judged(open_source("out.tsv")) == judged(open_source(dataset))
    assert sc.to_lingpy(dataset)[3, "cogids"] == [1, 2, 0]


def test_a_form_in_two_sets_gets_a_row_in_each():
    cognates = [
        {"Form_ID": form["ID"], "Cognateset_ID": form["Parameter_ID"]} for form in forms_of()
    ]
    dataset = write_cldf(
        "data", cognates=[*cognates, {"Form_ID": "A-fish", "Cognateset_ID": "louse"}]
    )
    sc.export(dataset, "out.tsv")
    assert judged(open_source("out.tsv")) == judged(open_source(dataset))


def test_nodes_can_be_chosen():
    result = reconstructed("words.tsv")
    assert sc.to_lingpy(result, nodes=["AB", "CD"]).cols == [*"ABCD", "Proto-AB", "Proto-CD"]
    with pytest.raises(sc.SoundChangeError, match="no form at AB"):
        sc.to_lingpy(reconstructed("words.tsv", nodes="Root"), nodes="AB")
    with pytest.raises(sc.SoundChangeError, match="has no proto-forms"):
        sc.to_lingpy("words.tsv", nodes="AB")


@pytest.mark.parametrize("name", ["out.tsv", "out.csv"])
def test_odd_text_is_no_formula_and_comes_back(folder, name):
    odd = ["=1+1", "@SUM(A1)", "-2+cmd|x", "+f(1)", "'=x", '"a", b', "<script>", "-ka", "'ika"]
    forms = [form | {"Form": text} for form, text in zip(forms_of(), odd * 4)]
    languages = [{"ID": "A", "Name": "=A(1)", "Latitude": "-11.5"}]
    write("tree.nwk", "((A,B)'=x (a, b)',(C,D)'it''s')'<script>';")
    sc.export(reconstructed(write_cldf("data", forms, languages=languages)), name)
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        cells = {
            cell for row in csv.reader(file, delimiter=",\t"[name == "out.tsv"]) for cell in row
        }
    signed = {cell for cell in cells if cell.startswith(tuple("=+-@"))}
    assert signed == ({"-11.5"} if name == "out.csv" else {"-11.5", "-ka", "- a l a"})
    again = open_source(name)
    assert (
        again.table("FormTable").column("form")[:9] == odd and again.expert_alignments.widths.all()
    )
    assert (again.wordlist.languages[0].name, again.wordlist.languages[0].latitude) == (
        "=A(1)",
        -11.5,
    )
    labels = {node.unquoted_name for node in newick.read("out.nwk")[0].walk()}
    assert labels == {*"ABCD", "=x (a, b)", "it's", "<script>"}


@given(st.text("'\"=+-@(|a1,", max_size=5))
def test_any_cell_is_read_as_it_was_written(tmp_path_factory, cell):
    path = tmp_path_factory.getbasetemp() / "cells"
    for written in (spreadsheet.csv_bytes, spreadsheet.tsv_bytes):
        path.write_bytes(written([["A", "B"], ["x", cell]]))
        assert spreadsheet.unguarded(read_delimited(path).rows[0][1]) == cell


def test_no_file_is_overwritten_unasked(cli, folder):
    reconstructed("words.tsv").write("result")
    assert cli("export", "result", "--output", "out.tsv").code == 0
    assert cli("export", "result", "--output", "out.tsv").code == 0
    write("out.tsv", "corrected")
    write("tree.nwk", "(A,B,C,D);")
    before = contents(folder)
    for output, message in (
        ("out.tsv", "--overwrite"),
        ("tree.tsv", "tree.nwk exists"),
        ("result/forms.csv", "part of the dataset"),
        ("out.pdf", "End the name in .tsv"),
    ):
        done = cli("export", "result", "--output", output)
        assert done.code == 1 and message in done.err
    assert contents(folder) == before
    assert cli("export", "result", "--output", "out.tsv", "--overwrite").code == 0
    assert len(records("out.tsv")) == len(rows("result/forms.csv")) + len(WORDS)


@pytest.mark.parametrize("name", ["liusinitic", "chacontukanoan", "northperulex"])
def test_published_datasets_come_back_with_their_sets_and_protoforms(data, name):
    first = sc.reconstruct(data / "lexibank" / name, method="parsimony")
    sc.export(first, "out.tsv")
    again = reconstructed("out.tsv", tree="out.nwk")
    assert judged(again.source) == judged(first.source)
    assert "ragged" not in notes(again.source)
    one, other = (Counter((f.node, f.segments) for f in each.protoforms) for each in (first, again))
    assert one.total() == other.total()
    assert (one & other).total() > 0.95 * one.total()  # parsimony may break a tie the other way
