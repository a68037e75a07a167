import re
import shutil
import subprocess
from pathlib import Path

import docx
import pytest
from known_family import ROOTS, written

import lingpy_soundchange as sc
from lingpy_soundchange.exports.blocks import TEXT_WIDTH, Field, grids
from lingpy_soundchange.findings.inventory import charts

RELEASED = Path(__file__).parents[1] / "fixtures" / "result-format-1"


def exported(dataset, folder, **options):
    """The paragraphs of the .docx, and its tables by their captions."""
    document = docx.Document(sc.export(dataset, folder / "paper.docx", **options).path)
    captions = (p.text.partition(". ")[2] for p in document.paragraphs if p.style.name == "Caption")
    tables = ([[cell.text for cell in row.cells] for row in each.rows] for each in document.tables)
    return [each.text for each in document.paragraphs], dict(zip(captions, tables))


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def test_the_tables_show_the_known_inventory_correspondences_and_laws(family, tmp_path, odd):
    _, tables = exported(family, tmp_path)
    assert tables["Consonants of Root"][:2] == [
        ["", "bilabial", "alveolar", "velar"],
        ["stop", "*p", "*t", "*k"],
    ]
    header, *lines = tables["Reflexes of Root"]
    assert header[-5:-3] == ["Lea Tonga", "Rarotongan"]
    found = {(line[1], *line[-5:-1]) for line in lines}
    assert {("*k", "k", "ʔ", "k", "k"), ("*p", "p", "p", "f", "f")} <= found
    assert next(line[2] for line in lines if line[-3] == "s").startswith("_ ")
    assert all(line[1][1:] in line[-1] and "‘w" in line[-1] for line in lines)
    assert tables["From Root to East"][1][:2] == ["1", "p > f"]
    assert tables["From West to Rarotongan"][1][3] == "1"  # the exception
    assert tables[f"From East to {odd}"][1][1].startswith("t > s / _")


def test_an_entry_has_reflexes_by_subgroup_irregularities_loans_and_sources(family, tmp_path, odd):
    lines, _ = exported(family, tmp_path)
    first = next(at for at, line in enumerate(lines) if line.startswith("*katipu ‘w0’ (Root"))
    assert lines[first + 1] == f"West *katipu: Lea Tonga {odd} [katipu]; Rarotongan katipu"
    assert lines[first + 2].startswith(f"East *katifu: {odd} kasifu; <r>")
    assert lines[first + 3 : first + 5] == [
        "Irregular: Rarotongan k for expected ʔ (k > ʔ)",
        "Sources: Doe 1999: 7",
    ]
    assert "Loans: <r><t>x</t></r> pama" in lines and "A made-up book" in lines[-1]
    assert sum("; set 1" in line for line in lines) == len(ROOTS)


@pytest.mark.parametrize("narrowed", [{"nodes": "West"}, {"only": ["West"]}])
def test_a_subgroup_has_only_its_own_languages_and_laws(family, tmp_path, narrowed):
    lines, tables = exported(family, tmp_path, **narrowed)
    assert "<r>" not in "".join(lines) + str(tables)
    assert "From West to Rarotongan" in tables and "From Root to East" not in tables
    reflexes = next(rows for title, rows in tables.items() if title.startswith("Reflexes"))
    assert ["*k", "k", "ʔ"] in [[line[1], *line[-3:-1]] for line in reflexes]


def test_tex_has_no_command_from_the_data(family, tmp_path):
    text = sc.export(family, tmp_path / "paper.tex").path.read_text("utf-8")
    assert r"\input" not in text and r"=1+1 \textbackslash{}input\{x\} \{\%\} \$\&\#\_" in text


def test_tex_compiles_within_the_page_and_odd_text_stays_text(family, tmp_path, odd):
    command = [program("xelatex"), "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    sc.export(family, tmp_path / "paper.tex")
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    log = (tmp_path / "paper.log").read_text("utf-8", "replace")
    assert "Overfull" not in log
    assert set(re.findall("Missing character: There is no (.)", log)) <= {"漢"}  # needs a CJK font
    text = subprocess.check_output([program("pdftotext"), "paper.pdf", "-"], cwd=tmp_path).decode()
    assert odd.partition(" 漢")[0].replace(" ", "") in text.replace(" ", "")


def test_the_docx_converts(family, tmp_path, odd):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8"]
    sc.export(family, tmp_path / "paper.docx")
    subprocess.run([*command, "paper.docx"], cwd=tmp_path, check=True, capture_output=True)
    assert odd in (tmp_path / "paper.txt").read_text("utf-8")


def test_a_wide_table_is_split_and_loses_no_column():
    fields = [Field(f"L{n}", ["tʃʰ", ""], turned=True) for n in range(100)]
    parts = list(grids("Reflexes", [Field("Sound", ["*k", "*p"])], fields))
    assert len(parts) > 1 and all(sum(part.widths) <= TEXT_WIDTH for part in parts)
    assert [name for part in parts for name in part.header[1:]] == [f.heading for f in fields]


def test_every_sound_has_a_place_in_the_charts():
    found = {chart.title: chart.rows for chart in charts("b p ɬ ai ⁵⁵ R i u".split())}
    assert found["Consonants"] == [("stop", [["p", "b"], []]), ("fricative", [[], ["ɬ"]])]
    assert found["Vowels"] == [("close", [["i"], ["u"]])]
    assert [cells for _, cells in found["Other sounds"]] == [[["ai"]], [["⁵⁵"]], [["R"]]]


@pytest.mark.parametrize("suffix", [".tex", ".docx", ".xlsx", ".nex"])
def test_a_released_result_exports_repeatably_and_edits_stay(cli, tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    assert [cli("export", RELEASED, "--output", path).code for _ in range(2)] == [0, 0]
    assert list(tmp_path.iterdir()) == [path]
    path.write_bytes(edited := path.read_bytes() + b"% mine")
    assert "--overwrite" in cli("export", RELEASED, "--output", path).err
    assert path.read_bytes() == edited


def test_a_released_result_has_its_laws_and_counted_correspondences(tmp_path):
    _, tables = exported(RELEASED, tmp_path)
    assert "k > tʃ" in {cell for rows in tables.values() for row in rows for cell in row}
    reflexes = next(rows for title, rows in tables.items() if title.startswith("Reflexes"))
    assert {"k", "tʃ"} == set(next(line[3:-1] for line in reflexes if line[1] == "*k"))


def test_no_manuscript_without_current_protoforms(cli, family, tmp_path):
    done = cli("export", written(tmp_path)[0], "--output", tmp_path / "paper.tex")
    assert done.code == 1 and "soundchange.reconstruct" in done.err
    forms = shutil.copytree(family, tmp_path / "edited") / "forms.csv"
    forms.write_bytes(forms.read_bytes().replace(b"p a m a", b"p a m i"))
    assert "stale" in cli("export", forms.parent, "--output", tmp_path / "paper.tex").err
