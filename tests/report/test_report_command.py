import re
import shutil
from xml.etree import ElementTree

import pytest
from helpers import contents

import lingpy_soundchange as sc


def test_the_default_file_lies_in_the_current_folder(cli, result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = contents(result)
    done = cli("report", result)
    assert done.code == 0 and done.out.endswith("Written to soundchange-report.html\n")
    assert list(contents(tmp_path)) == ["soundchange-report.html"]
    assert contents(result) == before


def test_the_page_is_self_contained_and_repeatable(result, tmp_path):
    one, other = (sc.write_report(result, tmp_path / name).path for name in ("a.html", "b.html"))
    assert one.read_bytes() == other.read_bytes()
    page = one.read_text("utf-8")
    assert not re.search(r"\ssrc=|<link|@import|url\(", page)
    assert page.count("<script") == page.count("</script") == page.count('<script id="part-') + 1


def test_figures_are_files_in_which_names_stay_text(cli, result, tmp_path, odd):
    assert (
        cli("report", result, "--output", tmp_path / "r.html", "--figures", tmp_path / "f").code
        == 0
    )
    figures = {path.stem: ElementTree.parse(path).getroot() for path in (tmp_path / "f").iterdir()}
    assert set(figures) == {"tree", "drift", "contacts-tree", "map"}
    for root in figures.values():
        assert odd in "".join(root.itertext()) and not root.findall(".//{*}script")


def test_a_report_inside_a_result_does_not_block_the_next_run(cli, result, tmp_path):
    copy = shutil.copytree(result, tmp_path / "result")
    assert cli("report", copy, "--output", copy / "report.html").code == 0
    assert cli("align", copy, "--output", copy).code == 0
    assert not (copy / "report.html").exists()


@pytest.mark.parametrize(
    ("name", "message"), [("forms.csv", "End it in .html"), ("missing/r.html", "no folder")]
)
def test_a_bad_destination_is_refused(cli, result, name, message):
    before = contents(result)
    done = cli("report", result, "--output", result / name)
    assert done.code == 1 and message in done.err
    assert contents(result) == before
