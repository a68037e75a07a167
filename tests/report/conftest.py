import csv
import shutil

import pytest
from wordlists import MIXE_ZOQUE, write_tsv

DONOR, RECIPIENT = "LowlandMixe", "SoteapanZoque"
ODD = """</script><script>alert("x")</script><b>&'(a,b)"""


@pytest.fixture(scope="session")
def odd():
    return ODD


@pytest.fixture(scope="session")
def result(tmp_path_factory, cli):
    """Mixe-Zoquean with every table: odd text, made-up coordinates, and loans planted."""
    folder = tmp_path_factory.mktemp("report")
    with MIXE_ZOQUE.open(encoding="utf-8") as file:
        words = [row for row in csv.DictReader(file, delimiter="\t") if row["TOKENS"]]
    languages = sorted({row["DOCULECT"] for row in words})
    loans = {row["CONCEPT"]: row for row in words if row["DOCULECT"] == DONOR}
    loans = dict(list(loans.items())[::3])
    rows = []
    for row in words:
        language, at = row["DOCULECT"], languages.index(row["DOCULECT"])
        word = loans.get(row["CONCEPT"], row) if language == RECIPIENT else row
        is_odd = row["CONCEPT"] == "BONE"
        text = [ODD if is_odd else cell for cell in (row["CONCEPT"], word["FORM"])]
        name, place = ODD if language == DONOR else language, [16 + at % 3, -97 + at / 2]
        rows.append([language, name, *text, word["TOKENS"], word["COGID"], *place])
    header = [
        "DOCULECT",
        "DOCULECT_NAME",
        "CONCEPT",
        "FORM",
        "TOKENS",
        "COGID",
        "LATITUDE",
        "LONGITUDE",
    ]
    output = folder / "result"
    for step in (
        ("reconstruct", write_tsv(folder / "words.tsv", header, rows), "--output", output),
        ("flow", output, "--in-place"),
        ("correspondences", output, "--in-place", "--languages", DONOR, "TexistepecZoque"),
    ):
        tree = ["--tree", MIXE_ZOQUE.with_name("nj-tree.tre.rooted")] * (step[0] == "reconstruct")
        assert cli(*step, *tree).code == 0
    return output


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Open a report offline. Any error, dialog or request for another file fails the test."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(10_000)
    page, trouble = context.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.is_navigation_request() or trouble.append(sent.url))

    def open_report(path, address=""):
        page.goto(path.as_uri() + address)
        page.wait_for_selector("main .pane")
        return page

    yield open_report
    context.close()
    assert trouble == []
