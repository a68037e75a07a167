"""Single loans, their layers, and time, on small families whose histories are known."""

import csv
from dataclasses import replace

import numpy as np
import pycldf
import pytest
from helpers import forms_of, tsv_text, write, write_cldf

import lingpy_soundchange as sc
from lingpy_soundchange.flow.chronology import Chronology
from lingpy_soundchange.flow.descent import Descent
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.links import NONE, Loan
from lingpy_soundchange.flow.loans.listing import without_circles
from lingpy_soundchange.flow.network import infer_network
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.workflow.loanwords import Loanwords

CONCEPTS = 200
BORROWED, COMPOUNDS, OUTSIDE = range(50), range(50, 60), range(60, 80)
RECIPIENTS = ("b1", "b3", "c1")
TREE = "(((a1,a2)A1,(a3,a4)A2)A,((b1,b2)B1,(b3,b4)B2)B,(c1,c2,c3)C);"


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_wordlist(folder, languages, words, tree):
    """`words` maps (language, concept) to a cognate set and segments."""
    dataset = pycldf.Wordlist.in_dir(folder)
    dataset.add_component(
        "LanguageTable", *sorted({k for x in languages for k in x} - {"ID", "Glottocode"})
    )
    dataset.add_columns("FormTable", "Cognacy")
    forms = [
        {"ID": f"{language}-{concept}", "Language_ID": language, "Parameter_ID": f"c{concept}"}
        | {"Form": "".join(segments), "Segments": segments, "Cognacy": f"{label}-{concept}"}
        for (language, concept), (label, segments) in words.items()
    ]
    dataset.write(FormTable=forms, LanguageTable=languages)
    (folder / "tree.nwk").write_text(tree)
    return folder


def coin(rng, consonants="ptkmnslr", vowels="aiu"):
    return [str(rng.choice(list(each))) for _ in range(3) for each in (consonants, vowels)]


@pytest.fixture(scope="module")
def area(tmp_path_factory):
    """Three languages borrow the same words from family A, with f as p. One of them also has
    morphemes from there in compounds, and b2 has words of an unknown language."""
    rng, words = np.random.default_rng(1), {}
    members = {family: [f"{family}{n}" for n in range(1, 4 + (family != "c"))] for family in "abc"}
    for concept in range(CONCEPTS):
        for family, names in members.items():
            sounds = "ftkmnslr" if family == "a" else "ptkmnslr"
            root = coin(rng, sounds)
            for name in names:
                is_kept = rng.random() > 0.1 or (family == "a" and concept < OUTSIDE.stop)
                words[name, concept] = (family, root) if is_kept else (name, coin(rng, sounds))
        loan = [sound.replace("f", "p") for sound in words["a1", concept][1]]
        if concept in BORROWED:
            words |= {(name, concept): ("a", loan) for name in RECIPIENTS}
        elif concept in COMPOUNDS:
            words["b1", concept] = "compound", [*coin(rng), "+", *loan]
        elif concept in OUTSIDE:
            words["b2", concept] = "outside", coin(rng, "bdgzʃv", "eoy")
    languages = [{"ID": x, "Family": family} for family, names in members.items() for x in names]
    folder = write_wordlist(tmp_path_factory.mktemp("area"), languages, words, TREE)
    return sc.infer_flow(folder, tree=folder / "tree.nwk")


def first_rows(result):
    return {each.target_form: each for each in result.loans if not each.is_alternative}


def test_loans_that_relatives_share_are_traced_to_a_donor_whose_place_is_unclear(area):
    loans = first_rows(area)
    wanted = [f"{name}-{concept}" for name in RECIPIENTS for concept in BORROWED]
    found = [form for form in wanted if form in loans and loans[form].source_form.startswith("a")]
    assert len(found) > 0.9 * len(wanted)
    assert not any(form.startswith("a") and each.score > 0.5 for form, each in loans.items())
    arrows = {(each.source[0].lower(), each.target) for each in area.contacts}
    assert arrows >= {("a", name) for name in RECIPIENTS}


def test_each_form_has_one_first_row_and_alternatives_are_cognates_of_its_source(area):
    loans, alternatives = first_rows(area), [each for each in area.loans if each.is_alternative]
    assert alternatives and len(loans) + len(alternatives) == len(area.loans)
    for each in alternatives:
        assert not each.flow_id and each.source_form != loans[each.target_form].source_form
        assert each.source_form[0] == loans[each.target_form].source_form[0]


def test_of_words_traced_to_each_other_the_least_likely_loan_is_the_origin():
    chain, pair = [(0, 1, 0.2), (6, 0, 0.1), (7, NONE, 0.1)], [(1, 2, 0.9), (2, 1, 0.6)]
    circle = [(3, 4, 0.7), (4, 5, 0.5), (5, 3, 0.8)]
    kept = without_circles(Loan(NONE, *each) for each in chain + pair + circle)
    assert {each.target_form for each in kept} == {0, 1, 3, 5, 6, 7}


@pytest.mark.parametrize("name", ["crossandean", "uralex"])  # with segments, and without
def test_no_word_is_borrowed_from_its_own_loan(data, name):
    loans = first_rows(sc.infer_flow(data / "lexibank" / name)).values()
    pairs = {(each.target_form, each.source_form) for each in loans}
    assert pairs and not any(pair[::-1] in pairs for pair in pairs)


def test_a_borrowed_morpheme_counts_and_is_aligned_alone(area):
    loans = first_rows(area)
    found = [loans[form] for concept in COMPOUNDS if (form := f"b1-{concept}") in loans]
    aligned = [x for x in found if x.target_alignment == x.source_alignment.replace("f", "p") != ""]
    assert len(aligned) >= 7


def test_foreign_sounding_words_without_a_source_rank_above_native_coinages(area):
    outside = {form: x.score for form, x in first_rows(area).items() if not x.source_form}
    planted = {f"b2-{concept}" for concept in OUTSIDE}
    assert len(planted & outside.keys()) > len(planted) / 2
    assert len(planted & outside.keys()) > len(outside.keys() - planted)


def test_a_word_that_its_whole_family_has_inherited_is_not_listed(area):
    assert not [form for form in first_rows(area) if form[0] == "a" and int(form[3:]) < 80]
    assert min(each.score for each in area.loans) >= 0.1


def test_a_concept_that_is_often_borrowed_elsewhere_raises_the_score(area):
    wordlist, tree = area.source.wordlist, area.placed.tree
    week, this = "1469", "1214"  # in Concepticon
    concepts = [
        replace(each, concepticon_id=(this, week)[int(each.id[1:]) % 2])
        for each in wordlist.concepts
    ]
    linked = replace(wordlist, concepts=tuple(concepts))
    before, loans = first_rows(area), infer_network(linked, area.judgements.sets, tree).loans
    after = {wordlist.form_ids[each.target_form]: each.score for each in loans}
    assert len(both := before.keys() & after.keys()) > 100
    assert all((after[form] > before[form].score) == int(form[3:]) % 2 for form in both)


def test_layers_have_their_rules_and_all_tables_are_valid(area, tmp_path):
    area.write(folder := tmp_path / "out")
    assert next(pycldf.iter_datasets(folder)).validate()
    rules = {
        (row["Language_ID"], row["Rule"]) for row in rows(folder / "adaptations.csv") if row["Rule"]
    }
    assert rules == {(name, "f > p") for name in RECIPIENTS}
    for row in rows(folder / "borrowings.csv"):
        assert len(row["Source_Alignment"].split()) == len(row["Target_Alignment"].split())
        assert bool(row["Source_Alignment"]) == bool(row["Source_Form_ID"])


def test_an_exception_is_no_example_of_an_adaptation(tmp_path):
    sources = [f"f {v} {c} a" for v in "aiu" for c in "tkmn"]
    words = {
        f"c{n}": [word, word.replace("f", "p" if n else "f")] for n, word in enumerate(sources)
    }
    words["again"] = words["c1"]
    wordlist = open_source(write_cldf(tmp_path, forms_of(words))).wordlist
    form = wordlist.form_ids.index
    loans = [Loan(0, form(f"B-{each}"), form(f"A-{each}"), 0.9) for each in words]
    [row] = Loanwords.of(wordlist, loans, ["link"]).adaptation_table().rows
    assert row[3:7] == ("13", "1", "f > p", "12")
    assert len(set(row[7].split("; "))) == 5 and "> f" not in row[7]


def descended(rng, words, share, new):
    return np.where(rng.random(len(words)) < share, new, words)


@pytest.fixture(scope="module")
def lineage(coded):
    """`old` is the parent of d and e, and lends to x. `y` has the same words from `z`."""
    rng = np.random.default_rng(2)
    root = np.full(300, "r")
    cells = {"old": descended(rng, root, 0.3, "o"), "k": descended(rng, root, 0.4, "k")}
    cells |= {name: descended(rng, cells["old"], 0.35, name) for name in "de"}
    cells |= {name: descended(rng, np.full(300, "u"), 0.3, name) for name in "wx"}
    cells |= {name: descended(rng, np.full(300, "v"), 0.3, name) for name in "yz"}
    cells["x"] = descended(rng, cells["x"], 0.25, cells["old"])
    cells["old"] = descended(rng, cells["old"], 0.25 * (cells["old"] == "o") / 10, "q")
    return lambda tree: coded(tree, **{name: " ".join(row) for name, row in cells.items()})


FOREST = "(((old,(d,e)D)O,k)R,(w,x)U,(y,z)V);"


def dated(wordlist, **years):
    languages = tuple(replace(each, year=years.get(each.id)) for each in wordlist.languages)
    return replace(wordlist, languages=languages)


@pytest.mark.parametrize("years", [{}, {"old": 500}])
def test_an_attested_ancestor_is_recognised_and_lends_to_others_only(lineage, years):
    wordlist, sets, tree = lineage(FOREST.replace("(d,e)D", "d,e"))
    network = infer_network(dated(wordlist, **years), sets, tree)
    ids = network.tree.ids
    assert [ids[node] for node in network.ancestors] == ["old"]
    assert {ids[link.target] for link in network.links} == {"x"}


def test_no_language_lends_to_one_that_died_before_it(lineage):
    wordlist, sets, tree = lineage(FOREST)
    wordlist = dated(wordlist, x=-500, old=500, y=1950)
    descent = Descent.of(CodedLexicon.of(wordlist, sets, tree))
    may_lend, node = Chronology.of(descent, wordlist).may_lend, descent.lexicon.tree.ids.index
    allowed = {"x old": True, "old x": False, "k x": False, "k y": True, "O x": True, "k U": False}
    assert {pair: may_lend[*map(node, pair.split())] for pair in allowed} == allowed
    network = infer_network(wordlist, sets, tree)
    into_x = [link for link in network.links if link.target == node("x")]
    assert network.links and not any(network.tree.is_leaf[link.source] for link in into_x)


def test_dates_are_read_as_years_ages_or_priors(tmp_path):
    cells = [
        {"Year": "400 BCE"},
        {"Year": "-50"},
        {"Years_BP": "800"},
        {"normalMean": "2050"},
        {"logNormalOffset": "3000", "logNormalMean": "700"},
        {"Year": "unknown"},
        *({"Year": each} for each in ("c. AD 400", "1,500 B.C.", "\N{MINUS SIGN}50", "1200.0")),
        {"Year": "1200-1300"},
        *({"Years_BP": each} for each in ("1,200", "ca. 800 BP", "800,5")),
    ]
    languages = [{"ID": f"l{number:02}"} | each for number, each in enumerate(cells)]
    words = {(each["ID"], 0): ("a", ["a"]) for each in languages}
    wordlist = open_source(write_wordlist(tmp_path, languages, words, "")).wordlist
    years = [each.year for each in wordlist.languages]
    assert years[:6] == [-400, -50, 1200, -50, -1700, None]
    assert years[6:] == [400, -1500, -50, 1200, None, 800, 1200, 1199.5]


@pytest.mark.parametrize("method", ["learned", "plfi"])
def test_a_declared_ancestor_stands_on_its_node(cli, lineage, tmp_path, method):
    wordlist, sets, _ = lineage(FOREST)
    words = {
        (wordlist.languages[wordlist.language[form]].id, wordlist.concept[form]): (label, ["a"])
        for form, label in zip(sets.form, np.take(sets.ids, sets.set_index))
    }
    languages = [{"ID": each.id} for each in wordlist.languages]
    folder = write_wordlist(tmp_path / "in", languages, words, "(((d,e)O,k)R,(w,x)U,(y,z)V);")
    options = "--tree", folder / "tree.nwk", "--ancestor", "old=O", "--method", method
    assert cli("flow", folder, *options, "--output", tmp_path / "out").code == 0
    assert next(pycldf.iter_datasets(tmp_path / "out")).validate()
    nodes = {row["ID"]: row["Language_ID"] for row in rows(tmp_path / "out" / "nodes.csv")}
    assert nodes["O"] == "old" and "old" not in nodes
    links = [row for row in rows(tmp_path / "out" / "flow.csv") if row["Kind"] != "inheritance"]
    pairs = [{row["Source_ID"], row["Target_ID"]} for row in links]
    assert not any(pair <= {"O", "d", "e"} and "O" in pair for pair in pairs)
    assert method == "plfi" or {"O", "x"} in pairs  # only the default uses the ancestor's words


def test_one_wrong_glottocode_does_not_merge_two_families(tmp_path):
    codes = {"es": "stan1288", "it": "ital1282", "fr": "stan1290", "pt": "finn1318"}
    codes |= {"fi": "finn1318", "et": "esto1258", "hu": "hung1274", "sm": "nort2671"}
    family = dict(zip(codes, ["Indo-European"] * 4 + ["Uralic"] * 4))
    languages = [{"ID": x, "Glottocode": code, "Family": family[x]} for x, code in codes.items()]
    words = {(x, concept): (family[x], ["a"]) for x in codes for concept in range(30)}
    tree = sc.infer_flow(write_wordlist(tmp_path, languages, words, "")).network.tree
    root = {x: tree.root_of[tree.ids.index(x)] for x in codes}
    assert root["pt"] == root["es"] != root["fi"]


def test_seabor_has_its_loans_mainly_from_sinitic(data):
    result = sc.infer_flow(data / "seabor")
    words = result.source.wordlist
    family = {key: words.languages[at].family for key, at in zip(words.form_ids, words.language)}
    pairs = [(x.source_form, x.target_form) for x in first_rows(result).values() if x.source_form]
    donors = [family[source] for source, target in pairs if family[source] != family[target]]
    assert len(donors) > 2000 and donors.count("Sino-Tibetan") > len(donors) / 2


def test_iecor_has_no_link_to_an_ancestor_or_back_in_time(data):
    result = sc.infer_flow(data / "lexibank" / "iecor")
    languages = {each.id: each for each in result.source.wordlist.languages}
    pairs = [(languages.get(x.source), languages.get(x.target)) for x in result.contacts]
    pairs = [pair for pair in pairs if all(pair)]
    assert pairs and not any(target.year and not source.year for source, target in pairs)
    lines = [("Vedic", "Pali"), ("Icelandic",), ("Persian",), ("Old Irish", "Gaelic"), ("Welsh",)]
    for line in lines:
        assert not any(all(any(n in x.name for n in line) for x in pair) for pair in pairs)


def test_dates_are_read_from_a_sheet_and_survive_an_export(tmp_path):
    def years(dataset):
        return [each.year for each in sc.read(dataset).wordlist.languages]

    dates = {"DOCULECT": "Date", "A": "400 BCE", "B": "1200", "C": "", "D": "12th century"}
    lines = (f"{line}\t{dates[line.split()[1]]}" for line in tsv_text().splitlines())
    sheet = write(tmp_path / "words.tsv", "\n".join(lines))
    assert years(sheet) == [-400, 1200, None, None]
    assert "taken as the present: 1 (e.g. 12th century)" in sc.infer_flow(sheet).summary()
    dataset = write_cldf(tmp_path / "cldf", languages=[{"ID": "B", "Years_BP": "800"}])
    sc.export(dataset, tmp_path / "out.tsv")
    assert years(tmp_path / "out.tsv") == [None, 1200, None, None]
