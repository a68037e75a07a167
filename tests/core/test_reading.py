import contextlib
import json
import unicodedata
import zipfile

import lingpy
import pycldf
import pytest
from helpers import WORDS, contents, forms_of, is_valid, rows, tsv_text, write, write_cldf
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lingpy_soundchange as sc
from lingpy_soundchange.io.source import open_source

NASAL = WORDS | {"naïve, odd": ["t ã", "t ã", "t ã", "t a"]}
CLEAN = tsv_text(NASAL)
reused_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def seen(dataset):
    source = open_source(dataset)
    words, sets = source.wordlist, source.cognates
    names = [[each.name for each in listed] for listed in (words.languages, words.concepts)]
    return names, list(words.segments), list(sets.ids), sets.form.tolist()


def quoted(separator):
    return "\n".join(
        separator.join(f'"{c}"' for c in line.split("\t")) for line in CLEAN.splitlines()
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("DOCULECT", "Doculect").replace("TOKENS", "tokens"),
        CLEAN.replace("\n", "\n\t\t\t\t\n\n"),
        CLEAN.replace("\t", " \t "),
        CLEAN.replace("\n", "\t\t\n"),
        "My wordlist\n@author: me\n" + CLEAN.replace("\n", "\n#\n"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("\t", ";"),
        quoted(","),
        quoted("\t"),
    ],
    ids=range(12),
)
def test_a_file_as_users_save_it_reads_like_a_clean_one(tmp_path, text):
    assert seen(write(tmp_path / "saved.tsv", text)) == seen(write(tmp_path / "clean.tsv", CLEAN))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        (CLEAN.replace("DOCULECT", "WHO").encode(), "--column language=NAME"),
        (CLEAN.replace("\n2\t", "\n1\t").encode(), "ID 1 twice"),
        (CLEAN.replace("\tfish\t", "\tfish\tx\t", 1).encode(), "row 2"),
        (CLEAN.replace("\tfish\t", "\t\t", 1).encode(), "no concept"),
        (CLEAN.replace("i k a", "a " * 10_000, 1).encode(), "limit for a word"),
        (CLEAN.replace("TOKENS", "SOUND").encode(), "--column form=NAME"),
        (CLEAN.splitlines()[0].encode(), "no forms"),
    ],
    ids=range(8),
)
def test_a_bad_table_gets_one_message_and_no_output(cli, tmp_path, content, message):
    (tmp_path / "bad.tsv").write_bytes(content)
    done = cli("reconstruct", tmp_path / "bad.tsv", "--output", tmp_path / "out")
    assert (done.code, done.err.count("\n")) == (1, 1)
    assert message in done.err
    assert not (tmp_path / "out").exists()


def test_every_kind_of_dataset_argument(tmp_path, monkeypatch):
    folder = write_cldf(tmp_path / "repo" / "cldf")
    module = write(tmp_path / "repo" / "lexibank_toy.py", "raise RuntimeError('imported')")
    info = tmp_path / "repo" / "toy-1.dist-info"
    info.mkdir()
    write(info / "METADATA", "Name: toy\nVersion: 1\n")
    write(info / "entry_points.txt", "[lexibank.dataset]\ntoy = lexibank_toy:Dataset\n")
    monkeypatch.syspath_prepend(tmp_path / "repo")
    metadata = folder / "cldf-metadata.json"
    for dataset in (folder.parent, metadata, module, "toy", pycldf.Dataset.from_metadata(metadata)):
        assert seen(dataset) == seen(folder)


def test_a_lingpy_wordlist_reads_like_its_file(tmp_path):
    path = write(tmp_path / "words.tsv", CLEAN)
    assert seen(lingpy.Wordlist(str(path))) == seen(path)


def test_partial_cognates_and_other_columns_of_a_table_survive(tmp_path):
    text = "DOCULECT\tCONCEPT\tTOKENS\tCOGIDS\tNOTE\n"
    text += "Lect (1)\tsun\tm a + t i\t1 2\t=sic\nB\tsun\tt i\t2\t\n"
    result = sc.reconstruct(write(tmp_path / "words.tsv", text))
    result.write(tmp_path / "out")
    assert str(result.at()["2"]) == "*ti"
    assert rows(tmp_path / "out" / "forms.csv")[0]["NOTE"] == "=sic"
    assert rows(tmp_path / "out" / "languages.csv")[0] == {
        "ID": "Lect_1",
        "Name": "Lect (1)",
        "Glottocode": "",
    }
    assert is_valid(tmp_path / "out")


def test_zipped_tables_and_other_dialects(tmp_path):
    expected, folder = seen(write_cldf(tmp_path / "a")), write_cldf(tmp_path / "b")
    metadata = json.loads((folder / "cldf-metadata.json").read_text())
    write(folder / "cldf-metadata.json", json.dumps(metadata | {"dialect": {"delimiter": ";"}}))
    for path in folder.glob("*.csv"):
        with zipfile.ZipFile(f"{path}.zip", "w") as archive:
            archive.writestr(path.name, path.read_bytes().replace(b",", b";"))
        path.unlink()
    assert seen(folder) == expected
    sc.reconstruct(folder, method="parsimony").write(tmp_path / "out")
    assert is_valid(tmp_path / "out")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "cognates.csv").unlink(), "cognates.csv"),
        (lambda folder: [path.unlink() for path in folder.iterdir()], "no CLDF metadata"),
        (lambda folder: write(folder / "cldf-metadata.json", '{"#FormTable'), "not valid CLDF"),
        (lambda folder: write(folder / "forms.csv", "ID;Form\n1;a\n"), "lacks the column"),
    ],
)
def test_a_damaged_dataset_gets_one_message(cli, tmp_path, damage, message):
    damage(write_cldf(tmp_path / "in"))
    done = cli("reconstruct", tmp_path / "in", "--output", tmp_path / "out")
    assert done.code == 1
    assert message in done.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "url", ["../outside.csv", "sub/../../outside.csv", "{folder}/outside.csv", "link/outside.csv"]
)
def test_metadata_cannot_reach_outside_its_folder(cli, tmp_path, url):
    folder = write_cldf(tmp_path / "in")
    (folder / "link").symlink_to(tmp_path)
    (folder / "cognates.csv").rename(tmp_path / "outside.csv")
    metadata = folder / "cldf-metadata.json"
    write(metadata, metadata.read_text().replace("cognates.csv", url.format(folder=tmp_path)))
    before = contents(tmp_path)
    assert "outside the dataset" in cli("align", folder, "--in-place").err
    assert contents(tmp_path) == before


def test_proto_languages_are_recognised(tmp_path):
    forms = forms_of({"one": ["t a"] * 5}, "ABCDE")
    forms[3]["Form"] = "*ta"
    languages = [
        {"ID": "A", "Name": "Proto Aa"},
        {"ID": "B", "Is_Proto": "true"},
        {"ID": "C", "Name": "Latin"},
    ]
    wordlist = open_source(write_cldf(tmp_path, forms, languages=languages)).wordlist
    assert [each.is_proto for each in wordlist.languages] == [True, True, False, True, False]


@reused_folder
@given(
    st.lists(
        st.tuples(st.integers(0, len(CLEAN)), st.text('\t\n",;#+/.-01 a\0', max_size=3)), max_size=6
    )
)
def test_fuzzed_tables_give_a_result_or_a_message(tmp_path, edits):
    text = CLEAN.replace("COGID", "COGIDS" if len(edits) % 2 else "COGID")
    for at, inserted in edits:
        text = text[:at] + inserted + text[at + 1 :]
    with contextlib.suppress(sc.SoundChangeError):
        result = sc.reconstruct(write(tmp_path / "fuzz.tsv", text))
        assert all(form.segments for form in result.protoforms)
        assert all(list(table.rows) for table in result.tables() if table.url == "protoforms.csv")


@reused_folder
@given(
    st.lists(
        st.tuples(st.text("0123:- x", max_size=4), st.text("tima+-() ", max_size=7)),
        min_size=4,
        max_size=4,
    )
)
def test_fuzzed_slices_and_alignments_give_a_result_or_a_message(tmp_path, cells):
    forms = forms_of({"sun": ["m a + t i", "t i", "+ t i + m a", ""]})
    cognates = [
        {"Form_ID": form["ID"], "Cognateset_ID": "1", "Segment_Slice": part, "Alignment": aligned}
        for form, (part, aligned) in zip(forms, cells)
    ]
    with contextlib.suppress(sc.SoundChangeError):
        assert sc.reconstruct(write_cldf(tmp_path, forms, cognates)).tables()


def test_a_quoted_line_break_stays_in_its_cell_and_stray_marks_swallow_no_row(tmp_path):
    notes = ['"two\nlines"', '"opens', 'closes"']
    lines = [f"{language}\tsun\t{note}\tt a" for language, note in zip("ABC", notes)]
    source = open_source(
        write(tmp_path / "a.tsv", "\n".join(["DOCULECT\tCONCEPT\tNOTE\tTOKENS", *lines]))
    )
    assert source.forms.column("NOTE") == ["two\nlines", *notes[1:]]
    assert list(source.wordlist.segments) == ["t a"] * 3
