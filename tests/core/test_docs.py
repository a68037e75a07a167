import re
import shlex
import shutil
from pathlib import Path

import pylodata
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(cli, page, tmp_path, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {}
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    monkeypatch.chdir(tmp_path)
    shutil.copy(pylodata.data_path("wichmannmixezoquean.tsv"), "wordlist.tsv")
    shutil.copy(pylodata.data_path("nj-tree.tre.rooted"), "tree.nwk")
    for language, code in re.findall(r"^```(python|sh)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in re.findall(
            r"^cldfbench soundchange\.(.*)", code.replace("\\\n", ""), re.MULTILINE
        ):
            if line.startswith("train "):
                pytest.importorskip("torch")
            done = cli(*shlex.split(line, comments=True))
            assert done.code == 0, (line, done.err)
