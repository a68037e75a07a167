"""The report as a place to work: addresses, keyboard, print and decisions."""

import csv
import shutil
from pathlib import Path

import pytest
from helpers import forms_of, rows, write, write_cldf
from known_family import GAP, IRREGULAR, LOAN, ROOTS, reconstructed

import lingpy_soundchange as sc
from lingpy_soundchange.report import document

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    folder = reconstructed(tmp_path_factory.mktemp("working"))
    sc.predict(folder).write_in_place()
    return folder


@pytest.fixture(scope="module")
def report(family):
    return sc.write_report(family, family.with_name("report.html")).path


def rewrite(path, change):
    changed = [change(row) for row in rows(path)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(changed[0]))
        writer.writeheader()
        writer.writerows(changed)


def test_decisions_survive_a_reload_and_show_in_the_next_report(visit, report, family, tmp_path):
    page = visit(report, "#set=101")
    page.fill("#correction", "*p a m a ʔ")
    page.keyboard.press("Enter")
    visit(report, "#set=103&form=A-w3").click("#loan")
    visit(report, "#sounds=Root&sound=l").fill("#symbol", "r")
    page.keyboard.press("Enter")
    law = next(row for row in rows(family / "soundlaws.csv") if row["Target"] == "s")
    visit(report, f"#law={law['ID']}").click("#reject")
    visit(report, "#set=104").click("#accept")
    page.click("#accept")  # now Undo
    page.reload()
    page.get_by_text("Decisions (4)").click()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(saved := tmp_path / "decisions.csv")

    second = sc.reconstruct(family, decisions=saved)
    assert not second.ruling.problems and law["Rule"] not in {each.rule for each in second.laws}
    page.evaluate("localStorage.clear()")
    path = sc.write_report(second, tmp_path / "second.html", decisions=saved).path
    visit(path, "#set=101")
    expect(page.locator("#detail h2")).to_contain_text("*pamaʔ")
    expect(page.locator("#detail .facts")).to_contain_text("given")
    expect(visit(path, "#set=103").locator(".tag.loan")).to_have_text("a loan, by decision")
    chips = visit(path, "#sounds").locator(".chip .word")
    expect(chips.filter(has_text="*r")).to_have_count(1)
    assert "*l" not in chips.all_text_contents()
    expect(page.get_by_text("Decisions (4)")).to_be_visible()


def test_an_address_holds_the_view_and_old_ones_still_open(visit, report, browser):
    page = visit(report, "#set=102")
    page.select_option("#level", "East")
    expect(page.locator("#detail h2")).to_contain_text("*tifa")
    page.fill("#search", "w0")
    expect(page.locator("#detail h2")).to_contain_text("*katifu")
    page.locator("a.reflex").first.click()
    expect(page.locator("#derivation")).to_be_visible()
    other = browser.new_page()
    other.goto(page.url)
    expect(other.locator("main")).to_have_text(page.text_content("main"))
    assert (other.input_value("#search"), other.input_value("#level")) == ("w0", "East")
    other.close()
    expect(visit(report, "#set/2").locator(".facts")).to_contain_text("set 102:")
    expect(visit(report, "#set=2").locator("#detail")).to_have_text("There is no set 2.")


@pytest.mark.parametrize("packed", [False, True])
def test_a_list_is_reviewed_by_keyboard(visit, family, tmp_path, monkeypatch, packed):
    monkeypatch.setattr(document, "_PLAIN_UP_TO", 0 if packed else 10**9)
    page = visit(sc.write_report(family, tmp_path / "r.html").path, "#sets&order=concept")
    expect(page.locator(".facts")).to_contain_text("set 100:")
    page.focus("#search")
    for key in ("ArrowDown", "ArrowDown", "a", "ArrowDown", "c"):
        page.keyboard.press(key)
    expect(page.locator(".facts")).to_contain_text("set 103:")
    for key in ("End", "Space", "u", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(page.locator(".entry.chosen")).to_be_focused()
    page.keyboard.press("Tab")
    assert page.evaluate("document.getElementById('detail').contains(document.activeElement)")
    assert page.evaluate("decisions.all()") == [
        ["form", "Root", "101", ROOTS[1]],
        ["form", "Root", "103", f"{ROOTS[3]} u"],
    ]


def test_a_reflex_is_derived_law_by_law_and_an_irregular_one_is_marked(visit, report):
    page = visit(report, "#set=100&form=C-w0")
    steps = page.locator("#derivation td:nth-child(2)")
    expect(steps).to_have_text(["*katipu", "> katifu", "> kasifu", "= kasifu"])
    expect(page.locator("#derivation td:nth-child(3)").nth(1)).to_have_text("p > f")
    visit(report, f"#set=100&form={IRREGULAR}")
    expect(steps).to_have_text(["*katipu", "> ʔatipu", "≠ katipu"])
    marked = page.locator("tr:has(th:text('Rarotongan')) .irregular, tr.stressed .irregular")
    assert (marked.text_content(), marked.get_attribute("data-expected")) == ("k", "ʔ")


def test_loans_and_predicted_words_stand_in_their_sets(visit, report):
    page = visit(report, f"#set=101&form={LOAN}")
    expect(page.locator("tr.stressed .tag.loan")).to_have_text("marked as a loan")
    visit(report, f"#sets&q={GAP}")
    expect(page.locator("tr.predicted .word").first).to_have_text("sifa")


@pytest.mark.parametrize("node", ["Root", "East"], ids=["patterns", "counted"])
def test_a_cell_of_the_correspondences_opens_its_sets(visit, report, node):
    page = visit(report, f"#sounds={node}")
    page.locator(".correspondences td a").filter(has_text="s").first.click()
    listed = page.locator(".entry .word")
    expect(listed.first).to_be_visible()
    reflexes = listed.all_text_contents()
    assert len(reflexes) >= 5 and all("si" in each or "ti" in each for each in reflexes)
    visit(report, f"#sounds={node}").locator(".chip", has_text="*m").click()
    expect(page.locator("#tally")).to_have_text(f"{sum('m' in root for root in ROOTS)} sets")


def test_a_whole_name_from_glottolog_comes_before_part_of_another(visit, report):
    page = visit(report, "#sets&q=Tonga (Tonga Islands)")
    expect(page.locator("tr.stressed th")).to_have_text("Lea Tonga")
    visit(report, "#tree").get_by_label("Find a node").fill("lea tonga")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text("Lea Tonga")


def test_back_returns_to_the_place(visit, report):
    page = visit(report, "#decisions")
    row = page.locator("#detail table a").nth(40)
    row.scroll_into_view_if_needed()
    place = page.evaluate("detail.scrollTop")
    row.click()
    expect(page.locator(".question")).to_be_visible()
    page.go_back()
    expect(row).to_be_in_viewport()
    assert page.evaluate("detail.scrollTop") == place > 0


def test_a_printed_set_has_every_row_and_column(visit, tmp_path):
    word, languages = " ".join("patikumanilosefugade" * 2), [f"L{n}" for n in range(210)]
    dataset = write_cldf(tmp_path / "cldf", forms_of({"long": [word] * 210}, languages))
    page = visit(sc.write_report(dataset, tmp_path / "r.html").path)
    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    expect(page.locator(".printed .sound")).to_have_count(210 * 40)
    edges = page.locator(".printed table").evaluate_all(
        "all => all.map(table => table.getBoundingClientRect().right)"
    )
    assert len(edges) > 1 and max(edges) <= 700


def test_support_the_root_and_a_language_without_segments_are_explained(visit, tmp_path):
    forms = [form | {"Segments": ""} if form["Language_ID"] == "D" else form for form in forms_of()]
    tree = write(tmp_path / "t.nwk", "((A,B)AB,(C,D)CD)Root;")
    folder = sc.reconstruct(write_cldf(tmp_path / "cldf", forms), tree=tree).write(tmp_path / "out")
    rewrite(folder.with_name("nodes.csv"), lambda r: r | {"Support": "0.87" * (r["ID"] == "AB")})
    page = visit(sc.write_report(folder, tmp_path / "r.html").path, "#node=AB")
    expect(page.locator("#detail")).to_contain_text("Support 0.87")
    assert {"AB · 0.87", "Root (root)"} <= set(page.locator("svg text").all_text_contents())
    page.locator("svg a[href='#node=D'] text").click()
    expect(page.locator("#detail")).to_contain_text("has no segments")


def test_contacts_are_filtered_and_a_loan_needs_no_link(visit, result, tmp_path):
    folder = shutil.copytree(result, tmp_path / "result")
    first = rows(folder / "borrowings.csv")[0]
    unlinked = {"Source_Form_ID": "", "Flow_ID": ""}
    rewrite(folder / "borrowings.csv", lambda row: row | unlinked if row == first else row)
    link = next(row for row in rows(folder / "flow.csv") if row["Kind"] != "inheritance")
    page = visit(sc.write_report(folder, tmp_path / "r.html").path, f"#contact={link['ID']}")
    ends = page.locator("#detail svg g > text").all_text_contents()
    names = {row["ID"]: row["Name"] for row in rows(folder / "nodes.csv")}
    assert {end[:20] for end in ends} == {names[link[f"{k}_ID"]][:20] for k in ("Source", "Target")}
    page.fill("#filter", "no such language")
    expect(page.locator("svg a[href^='#contact=']:visible")).to_have_count(0)
    page.fill("#filter", "")
    page.locator("#detail tr", has_text="outside the data").first.locator("a").click()
    expect(page.locator("tr.stressed .tag.loan")).to_have_text("loan from outside the data?")


def test_a_released_result_opens_in_every_tab(visit, tmp_path):
    released = Path(__file__).parents[1] / "fixtures" / "result-format-1"
    page = visit(sc.write_report(released, tmp_path / "r.html").path, "#law=1")
    page.locator("#detail table a").first.click()
    page.locator("tr:has(a:text('Béta')) a.reflex").click()
    expect(page.locator("#derivation")).to_contain_text("p > f")
    for tab in page.locator("#tabs a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
