import openpyxl
from helpers import rows
from known_family import IRREGULAR
from python_calamine import CalamineWorkbook

import lingpy_soundchange as sc
from lingpy_soundchange.exports import workbook


def sheets(path):
    found = {}
    for sheet in openpyxl.load_workbook(path):
        assert all(cell.data_type != "f" for line in sheet.iter_rows() for cell in line)
        header, *lines = sheet.values
        found[sheet.title] = [dict(zip(header, line)) for line in lines]
    return found


def test_every_table_is_there_with_names_and_text_stays_text(family, tmp_path, odd):
    found = sheets(sc.export(family, tmp_path / "out.xlsx").path)
    for (
        name
    ) in "protoforms phonemes patterns soundlaws irregular nodes alignments questions".split():
        assert len(found[name]) == len(rows(family / f"{name}.csv")) > 0
    assert {odd, "<r><t>x</t></r>"} <= {row["Name"] for row in found["nodes"]}
    assert odd in {row["FORM"] for row in found["words"]}
    exception = next(row for row in found["irregular"] if row["Form_IDs"] == IRREGULAR)
    told = [exception[key] for key in ("Node", "Gloss", "Word", "Law")]
    assert told == ["Rarotongan", "w0", "katipu", "k > ʔ"]
    form = found["protoforms"][0]
    assert (form["Cognateset_ID"], type(form["Confidence"])) == ("100", float)
    assert ("*k", "ʔ") in {(row["Sound"], row["Rarotongan"]) for row in found["reflexes of Root"]}


def test_a_node_narrows_the_tables(family, tmp_path):
    found = sheets(sc.export(family, tmp_path / "out.xlsx", nodes="West").path)
    assert {row["Node_ID"] for row in found["protoforms"]} == {"West"}
    assert {row["Node_ID"] for row in found["soundlaws"]} == {"B"}
    assert {row["DOCULECT"] for row in found["words"]} == {"A", "B", "Proto-West"}
    assert {row["Language"] for row in found["alignments"]} == {"Lea Tonga", "Rarotongan"}


def test_the_words_are_read_back(family, tmp_path):
    again = sc.read(sc.export(family, tmp_path / "out.xlsx").path)
    words = again.wordlist
    assert words.attested.sum() == len(rows(family / "forms.csv")) and len(again.cognates) == 60


def test_a_long_table_goes_on_in_a_further_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 2)
    sheet = workbook.Worksheet("a/b", ["ID"], [["1"], ["=2"], ["3"]])
    (path := tmp_path / "out.xlsx").write_bytes(workbook.workbook_bytes([sheet]))
    assert sheets(path) == {"a b": [{"ID": "1"}, {"ID": "=2"}], "a b 2": [{"ID": "3"}]}


def test_any_text_is_read_back_as_it_was(tmp_path):
    texts = ["=A1", "-", "1-2", "007", " a\nb ", "_x0041_", "a\x01", "<&>", "nan"]
    sheet = workbook.Worksheet("t", [str(n) for n in range(30)], [[each] * 30 for each in texts])
    (path := tmp_path / "out.xlsx").write_bytes(workbook.workbook_bytes([sheet]))
    read = (
        CalamineWorkbook.from_path(path).get_sheet_by_name("t", load_merged_cells=False).iter_rows()
    )
    assert list(read) == [sheet.header, *sheet.rows]
