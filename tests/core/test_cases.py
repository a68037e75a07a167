"""Working files that must go straight in. The small inputs in tests/cases are made up."""

import csv
import shutil
from pathlib import Path

import pycldf
import pytest
from helpers import CASES, contents, is_valid, rows, write

ETYMA = {"*pata", "*miku", "*puli", "*nako", "*sepi", "*kola", "*timo", "*lupe"}


@pytest.fixture
def reconstructed(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(case, *options):
        shutil.rmtree("out", ignore_errors=True)
        done = cli("reconstruct", CASES / case, "--output", "out", *options)
        assert done.code == 0, done.err
        assert next(pycldf.iter_datasets("out")).validate()
        done.nodes = rows("out/nodes.csv")
        at_root = (r for r in rows("out/protoforms.csv") if r["Node_ID"] == done.nodes[0]["ID"])
        done.forms = {row["Cognateset_ID"]: row["Form"] for row in at_root}
        done.aligned = {
            (r["Form_ID"], r["Cognateset_ID"]): r["Alignment"] for r in rows("out/alignments.csv")
        }
        done.languages = {row["Language_ID"] for row in done.nodes} - {""}
        return done

    return run


def sisters(nodes):
    groups = {}
    for node in nodes:
        if node["Language_ID"]:
            groups.setdefault(node["Parent_ID"], set()).add(node["ID"])
    return sorted(map(sorted, groups.values()))


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize(
    "case",
    "tables/ipa-only.tsv tables/wide.tsv tables/wide-sets.tsv tables/unspaced-tokens.tsv "
    "tables/crossids.tsv tables/borrowing-column.tsv tables/starred-forms.tsv "
    "tables/cogid-and-cogids.tsv cldf/protolanguage-flag cldf/forms-named/forms.csv".split(),
)
def test_the_four_languages_give_their_eight_etyma(reconstructed, case):
    result = reconstructed(case)
    assert set(result.forms.values()) == ETYMA
    assert result.languages == {"Arvo", "Belu", "Cimar", "Dossa"}
    assert ("detected" in result.out) == (case == "tables/wide.tsv")


@pytest.mark.parametrize(
    "name", "workbook.xlsx hash-header.tsv trailing-note.tsv brackets.tsv hash-row.tsv".split()
)
def test_the_same_words_saved_otherwise_give_the_same_forms(reconstructed, name):
    assert reconstructed(f"tables/{name}").forms == reconstructed("tables/clean.tsv").forms


def test_a_cell_with_two_forms(reconstructed):
    assert "several forms: 5" in reconstructed("tables/two-forms.tsv").out
    segments = {row["ID"]: row["Segments"] for row in rows("out/forms.csv")}
    assert (segments["3"], segments["3-2"]) == ("p ə t ə", "w o r o")


def test_a_glued_boundary_is_a_sound_and_a_boundary(reconstructed):
    result = reconstructed("tables/glued-boundary.tsv")
    assert result.aligned["36", "20"] == "t u + p -" and "Unknown" not in result.out


def test_subscript_tones_align_with_tones_and_the_nasal_marker_with_nasals(reconstructed):
    result = reconstructed("tables/subscript-tones.tsv")
    assert (result.aligned["9", "3"], result.aligned["10", "3"]) in [
        ("m a - ₅₅", "m a n -"),
        ("m a ₅₅ -", "m a - n"),
    ]
    assert "Unknown" not in result.out
    result = reconstructed("tables/nasal-marker.tsv")
    assert result.forms["20"] == "*pan" and "Unknown" not in result.out
    assert (result.aligned["1", "20"], result.aligned["2", "20"]) == ("p a n", "p a ∼")


@pytest.mark.parametrize("method", ["regular", "parsimony"])
def test_a_sound_marked_irregular_is_missing_evidence(reconstructed, method):
    result = reconstructed("tables/edictor-irregular.tsv", "--method", method)
    assert result.forms["1"] == "*hant" and result.aligned["2", "1"] == "h a n !d/Ø"


def test_a_sound_marked_irregular_is_no_evidence_for_itself(reconstructed, tmp_path):
    text = (CASES / "tables" / "edictor-irregular.tsv").read_text("utf-8")
    path = write(tmp_path / "words.tsv", text.replace("h e n t\t1\th e n t", "h e n\t1\t"))
    assert reconstructed(path).forms["1"] == "*han"


@pytest.mark.parametrize("name", ["loan-x.tsv", "loan-donor.tsv"])
def test_any_mark_in_the_loan_column_is_a_loan(reconstructed, name):
    marked = {row["ID"] for row in table(CASES / "tables" / name) if row["LOAN"]}
    assert marked and marked.isdisjoint(key for key, _ in reconstructed(f"tables/{name}").aligned)


def test_edictors_names_for_columns(reconstructed):
    assert "cognates = PARTIALIDS" in reconstructed("tables/edictor-partialids.tsv").out
    assert reconstructed("tables/edictor-glottolog.tsv").nodes[0]["Name"] == "Proto-German"


def test_the_column_that_the_alignments_fit_unless_another_is_named(reconstructed):
    result = reconstructed("tables/cogid-and-cogids.tsv")
    assert "cognates = COGIDS" in result.out and "made anew" not in result.out
    assert "30" in reconstructed("tables/cogid-and-cogids.tsv", "--column", "cognates=COGID").forms


def test_a_doubtful_id_is_a_member(reconstructed):
    result = reconstructed("tables/doubtful-id.tsv")
    assert [key for key, set_id in result.aligned if set_id == "20"] == ["33", "34", "35", "36"]
    assert [row["Form_ID"] for row in rows("out/cognates.csv") if row["Doubt"]] == ["34", "36"]


def test_a_starred_name_alone_makes_no_proto_language(reconstructed, tmp_path):
    text = (CASES / "tables" / "clean.tsv").read_text("utf-8").replace("Gamma", "*Gamma")
    assert "Gamma" in reconstructed(write(tmp_path / "words.tsv", text)).languages


def test_unclassifiable_languages_get_no_ancestor(reconstructed):
    nodes = reconstructed("tables/pseudo-family.tsv").nodes
    assert [row["Name"] for row in nodes if not row["Parent_ID"]] == ["Proto-Germanic", "C", "D"]


def test_names_in_any_script_are_the_ids(reconstructed):
    assert reconstructed("tables/cyrillic.tsv").languages == {
        "Русский",
        "Українська",
        "普通话",
        "粤语",
    }


@pytest.mark.parametrize(
    ("name", "form", "row"),
    [("tone-ends-morpheme.tsv", "36", "p e ²¹"), ("edge-boundary.tsv", "34", "f e")],
)
def test_morphemes_end_at_tones_and_have_no_stray_column(reconstructed, name, form, row):
    result = reconstructed(f"tables/{name}")
    assert result.aligned[form, "21"] == row and "left out" not in result.out
    assert not any("+" in each for each in result.aligned.values())


@pytest.mark.parametrize("path", sorted((CASES / "tables").glob("*.tsv")), ids=lambda p: p.stem)
def test_an_export_gives_back_every_cell_and_reads_alike(cli, reconstructed, path):
    first = reconstructed(path)
    assert cli("export", "out", "--output", "back.tsv").code == 0
    assert reconstructed(Path("back.tsv").resolve(), "--tree", "back.nwk").aligned.keys() >= {
        key for key in first.aligned if key[0].isdecimal() and key[1].isdecimal()
    }
    back = {row["ID"]: row for row in table("back.tsv")}
    for row in (row for row in table(path) if row.get("ID") and row["DOCULECT"]):
        for name, cell in row.items():
            kept = [back[row["ID"]].get(each) for each in (name, f"{name}_IN_SOURCE")]
            in_place = name.startswith("COGID") or name in ("DOCULECT", "CONCEPT", "LOAN", "NOTE")
            assert not cell or cell in kept[: 1 if in_place else 2], name


def test_edictor_opens_a_partial_export_on_the_cognates(cli, tmp_path):
    cli("export", CASES / "tables" / "partial-concepticon.tsv", "--output", tmp_path / "a.tsv")
    exported = table(tmp_path / "a.tsv")  # it takes COGID, else the first column that ends in ID
    assert [(row["COGID"], row["COGIDS"]) for row in exported[:3]] == [
        ("1", "1"),
        *[("2", "1 9")] * 2,
    ]


@pytest.mark.parametrize("name", ["plus-separator", "one-bad-slice"])
def test_slices_count_morphemes(reconstructed, name):
    result = reconstructed(f"cldf/{name}")
    assert (result.forms["hand"], result.forms["ka"]) == ("*hant", "*ka")
    assert ("that the form lacks: 1" in result.out) == (name == "one-bad-slice")


@pytest.mark.parametrize("name", ["multi-parameter", "default-value", "no-languagetable"])
def test_cells_mean_what_they_mean_to_csvw(cli, reconstructed, name):
    assert reconstructed(f"cldf/{name}").languages == set("ABCD")
    cli("export", "out", "--output", "back.tsv")
    assert [table("back.tsv")[0][key] for key in ("DOCULECT", "CONCEPT")] == ["A", "hand"]


def test_media_keep_their_urls(cli, reconstructed):
    before = contents(shutil.copytree(CASES / "cldf" / "media-valueurl", "copy"))
    reconstructed("cldf/media-valueurl")
    assert cli("reconstruct", "copy", "--in-place").code == 0
    for folder in ("out", "copy"):
        assert contents(folder)["media.csv"] == before["media.csv"] and is_valid(folder)
        assert [
            each.read() for each in pycldf.media.MediaTable(next(pycldf.iter_datasets(folder)))
        ] == ["hello"]


def test_tables_without_metadata(reconstructed, tmp_path):
    assert reconstructed("cldf/metadata-free").languages == set("ABCD")
    folder = shutil.copytree(CASES / "cldf" / "forms-named", tmp_path / "bare")
    (folder / "Wordlist-metadata.json").unlink()
    result = reconstructed(folder)
    assert set(result.forms.values()) == ETYMA and "detected" not in result.out


def test_trees_that_come_with_the_words(reconstructed):
    nodes = reconstructed("tables/tree-in-header.tsv").nodes
    assert sisters(nodes) == [["Arvo", "Cimar"], ["Belu", "Dossa"]]
    result = reconstructed("cldf/tree-unrooted")
    assert "unrooted" in result.out
    assert [row["Parent_ID"] for row in result.nodes].count(result.nodes[0]["ID"]) == 2


@pytest.mark.parametrize("name", ["beast.trees", "mb.con.tre", "iq.nwk", "glotto.nwk"])
def test_the_trees_of_other_programs(reconstructed, name):
    result = reconstructed("trees/wordlist.tsv", "--tree", CASES / "trees" / name)
    assert sisters(result.nodes) == [["Alpha", "Beta"], ["Delta", "Gamma"]]
    assert ("unrooted" in result.out) == (name == "mb.con.tre")
    names = [row["Name"] for row in result.nodes if not row["Language_ID"]]
    if name == "glotto.nwk":
        assert names == ["Proto-Fam", "Proto-West", "Proto-East"]
    else:
        assert names[0].startswith("Root") and not any(map(str.isdigit, "".join(names)))
