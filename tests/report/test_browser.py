from xml.etree import ElementTree

import pytest
from helpers import TREE, forms_of, rows, tsv_text, write, write_cldf

import lingpy_soundchange as sc
from lingpy_soundchange.report import document, tree_figure

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def report(result):
    return sc.write_report(result, result.with_name("report.html")).path


def test_a_set_is_found_and_shows_its_protoform_and_alignment(visit, report, result):
    forms = rows(result / "protoforms.csv")
    oldest = {row["Cognateset_ID"]: row for row in reversed(forms)}
    wanted = next(row for row in oldest.values() if row["Alternatives"])
    page = visit(report)
    page.fill("#search", wanted["Cognateset_ID"])
    page.locator(".entry").first.click()
    expect(page.locator("#detail .facts")).to_contain_text(f"set {wanted['Cognateset_ID']}:")
    expect(page.locator("#detail h2")).to_contain_text(wanted["Form"])
    facts = page.inner_text("#detail .facts")
    assert f"confidence {float(wanted['Confidence']):.2f}" in facts
    assert wanted["Alternatives"].split("; ")[0].replace(" ", "") in facts
    cells = page.locator("tr.proto").first.locator(".sound")
    assert cells.all_text_contents() == wanted["Alignment"].replace("-", "–").split()
    assert len(set(cells.evaluate_all("all => all.map(cell => cell.style.background)"))) > 1
    page.fill("#search", "no such word")
    expect(page.locator("#tally")).to_have_text("0 sets")


def test_a_law_on_the_tree_leads_to_its_examples_and_exceptions(visit, report, result):
    law = max(rows(result / "soundlaws.csv"), key=lambda row: int(row["Exceptions"]))
    page = visit(report, "#tree")
    title = f"{law['Count']} examples, {law['Exceptions']} exception"
    page.locator(f"svg a:has(title:text('({law['Node_ID']})')) text").click()
    expect(page.locator("#detail .facts")).to_contain_text(f"node {law['Node_ID']}")
    page.locator(f"#detail table a[href='#law={law['ID']}']").click()
    expect(page.locator("#detail")).to_contain_text(title)
    exceptions, examples = page.locator("#detail table").all()
    assert exceptions.locator("a").count() == int(law["Exceptions"])
    assert examples.locator("a").count() == int(law["Count"])
    assert examples.locator("mark").count() > 0
    exceptions.locator("a").first.click()
    expect(page.locator("#detail tr", has_text="exception").first).to_be_visible()
    page.go_back()
    page.locator("main > .pane:first-child svg a[href^='#law='] text").first.click()
    expect(page.locator("#detail h2")).to_contain_text(">")


@pytest.mark.parametrize("figure", [0, 1], ids=["map", "tree"])
def test_an_arrow_opens_its_loanwords(visit, report, result, figure):
    heaviest = rows(result / "flow.csv")[0]["ID"]
    loans = [row for row in rows(result / "borrowings.csv") if row["Flow_ID"] == heaviest]
    page = visit(report, "#contacts")
    line = page.locator("figure").nth(figure).locator(f"a[href='#contact={heaviest}'] path").first
    point = line.evaluate(
        """path => {
            path.scrollIntoView({block: "center"});
            const at = path.getPointAtLength(path.getTotalLength() / 2);
            const {x, y} = at.matrixTransform(path.getScreenCTM());
            return [x, y];
        }"""
    )
    page.mouse.click(*point)
    expect(page.locator("#detail h3")).to_have_text(f"{len(loans)} loanwords")
    assert page.locator("#detail table a").count() == len(loans) > 5


def test_odd_text_stays_text_in_every_tab(visit, report, odd):
    page = visit(report)
    page.fill("#search", "alert")
    page.locator(".entry", has_text=odd).first.click()
    expect(page.locator("#detail h2")).to_contain_text(odd)
    for tab in page.locator("#tabs a").all()[1:4]:
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        assert odd in page.text_content("main")
        assert page.locator("main script").count() == 0


def test_a_figure_is_saved_as_svg(visit, report):
    page = visit(report, "#sounds")
    with page.expect_download() as download:
        page.get_by_text("Save as SVG").first.click()
    assert download.value.suggested_filename == "drift.svg"
    assert ElementTree.parse(download.value.path()).findall(".//{*}circle")


def test_a_large_report_is_compressed_and_its_tree_opens_clade_by_clade(
    visit, result, tmp_path, monkeypatch
):
    monkeypatch.setattr(document, "_PLAIN_UP_TO", 0)
    monkeypatch.setattr(tree_figure, "WHOLE_UP_TO", 5)
    monkeypatch.setattr(tree_figure, "_PART_ROWS", 5)
    path = sc.write_report(result, tmp_path / "large.html").path
    assert "application/gzip" in path.read_text("utf-8")
    page = visit(path, "#tree")
    with page.expect_download() as download:
        page.get_by_text("Save as SVG").first.click()
    whole = "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    assert all(f"({node['ID']})" in whole for node in rows(result / "nodes.csv"))
    closed = page.locator("svg a", has_text="▸").first
    address = closed.get_attribute("href")
    closed.locator("text").click()
    expect(page.locator(f"svg .names a[href='{address}']")).not_to_contain_text("▸")
    page.get_by_label("Find a node").fill("oluta")
    page.keyboard.press("Enter")
    expect(page.locator("svg a.chosen text")).to_have_text("OlutaPopoluca")
    page.locator("svg a[href^='#law='] text").first.click()
    page.locator("#detail table a").first.click()
    expect(page.locator("tr.proto").first).to_be_visible()


def test_only_the_tabs_that_the_tables_allow(visit, tmp_path):
    def tabs(dataset):
        page = visit(sc.write_report(dataset, tmp_path / "r.html").path.resolve())
        return page.locator("#tabs a").all_text_contents(), page.locator(".alignment tr").count()

    words, tree = write(tmp_path / "w.tsv", tsv_text()), write(tmp_path / "t.nwk", TREE)
    unsegmented = [form | {"Segments": ""} for form in forms_of()]
    assert tabs(write_cldf(tmp_path / "a", cognates=[])) == (["Words", "About"], 4)
    assert tabs(write_cldf(tmp_path / "b", unsegmented)) == (["Cognate sets", "About"], 4)
    assert tabs(words) == (["Cognate sets", "About"], 4)
    shown, lines = tabs(sc.reconstruct(words, tree=tree, method="parsimony"))
    assert shown == ["Cognate sets", "Tree", "Correspondences", "Decisions", "About"] and lines > 4


def test_a_link_without_loanwords_opens_the_shared_sets(visit, result, tmp_path):
    path = sc.write_report(sc.infer_flow(result, method="clfi"), tmp_path / "r.html").path
    page = visit(path, "#contact/0")
    expect(page.locator("#detail")).to_contain_text("sets that both sides have")
    assert page.locator("#detail table a").count() > 0
