import csv
import re
import shutil
from pathlib import Path

import networkx as nx
import pycldf
import pytest

import lingpy_soundchange as sc
from lingpy_soundchange.evaluation.contacts import count_contacts, phylum_separation, score_contacts
from lingpy_soundchange.flow import causal
from lingpy_soundchange.workflow.evaluate_contacts import evaluate_contacts

AWKWARD = '=<script>"a", (b) &amp; \\'


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def region(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flow") / "region"
    sc.simulate(concepts=120, grid=6, families=4, forms=True, seed=11).write(folder)
    return folder


def write_tsv(path, simulated, columns, name=str):
    sets = {row["Form_ID"]: row["Cognateset_ID"][1:] for row in rows(simulated / "cognates.csv")}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", delimiter="\t")
        writer.writeheader()
        for number, row in enumerate(rows(simulated / "forms.csv"), 1):
            cells = {"ID": number, "DOCULECT": name(row["Language_ID"]), "TOKENS": row["Segments"]}
            cells |= {"CONCEPT": row["Parameter_ID"], "COGID": int(sets[row["ID"]]) + 1}
            writer.writerow(cells | {"FORM": row["Form"]})
    return path


def test_the_default_writes_links_with_support_and_their_loans(cli, region, tmp_path):
    run = cli("flow", region, "--output", tmp_path)
    assert run.code == 0
    assert next(pycldf.iter_datasets(tmp_path)).validate()
    links = {row["ID"]: row for row in rows(tmp_path / "flow.csv")}
    branches = {
        (r["Source_ID"], r["Target_ID"]) for r in links.values() if r["Kind"] == "inheritance"
    }
    assert branches == {
        (r["Parent_ID"], r["ID"]) for r in rows(region / "nodes.csv") if r["Parent_ID"]
    }
    first = links["contact-1"]
    assert re.search(f"{first['Source_ID']} -. {first['Target_ID']}", run.out)
    loans = [row for row in rows(tmp_path / "borrowings.csv") if row["Flow_ID"]]
    assert loans and all(float(links[row["Flow_ID"]]["Support"]) >= 0.4 for row in loans)
    assert evaluate_contacts(tmp_path, region / "contacts.tsv")["skeleton"]["precision"] > 0.6


def test_runs_repeat_exactly_and_exports_may_lie_in_the_output(cli, region, tmp_path, monkeypatch):
    results = []
    for threads in "12":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        out = tmp_path / "out"
        assert cli("flow", region, "--output", out, "--dot", out / "flow.dot").code == 0
        results.append(contents(out))
    assert results[0] == results[1] and b"digraph" in results[0]["flow.dot"]


def test_the_authors_loans_stay_and_ours_are_replaced(cli, region, tmp_path):
    folder = Path(shutil.copytree(region, tmp_path / "copy"))
    dataset = next(pycldf.iter_datasets(folder))
    dataset.add_component("BorrowingTable")
    dataset["BorrowingTable"].write([{"ID": "theirs", "Target_Form_ID": "w1", "Comment": "sure"}])
    dataset.write_metadata()
    counts = []
    for options in ([], [], ["--method", "clfi"]):
        assert cli("flow", folder, "--in-place", *options).code == 0
        loans = rows(folder / "borrowings.csv")
        assert (loans[0]["ID"], loans[0]["Comment"]) == ("theirs", "sure")
        counts.append(len(loans))
    assert counts[0] == counts[1] > counts[2] == 1
    assert next(pycldf.iter_datasets(folder)).validate()


@pytest.mark.parametrize("evidence", ["COGID", "TOKENS"])
def test_cognates_alone_or_forms_alone_are_enough(region, tmp_path, evidence):
    columns = ["ID", "DOCULECT", "CONCEPT", "FORM", evidence]
    result = sc.infer_flow(
        write_tsv(tmp_path / "list.tsv", region, columns), tree=region / "tree.nwk"
    )
    assert result.contacts and result.borrowings
    assert ("cognates were detected" in result.summary()) == (evidence == "TOKENS")


def test_names_stay_text_in_graphml_and_dot(region, tmp_path):
    columns = ["ID", "DOCULECT", "CONCEPT", "FORM", "COGID"]
    path = write_tsv(tmp_path / "list.tsv", region, columns, lambda name: name + AWKWARD)
    result = sc.infer_flow(path, method="plfi")
    graph, parsed = result.graph(), nx.parse_graphml(result.graphml(), force_multigraph=True)
    names = dict(graph.nodes(data="name"))
    assert any(name.endswith(AWKWARD) for name in names.values())
    assert dict(parsed.nodes(data="name")) == names
    assert sorted(parsed.edges(data="kind")) == sorted(graph.edges(data="kind"))
    labels = re.findall(r'label="((?:[^"\\]|\\.)*)", shape', result.dot())
    unescaped = [re.sub(r"\\(.)", r"\1", label).replace("&amp;", "&") for label in labels]
    assert unescaped == list(names.values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--skeleton", "pc"], "has no --skeleton"),
        (["--method", "plfi", "--direction", "vci"], "Use ufr, tss, vpc, spc"),
        (["--method", "clfi", "--states", "majority"], "has no --states"),
        (["--bootstrap", "1000000"], "out of range"),
        (["--dot", "no/such/folder/flow.dot"], "a folder that exists"),
    ],
)
def test_bad_requests_are_refused(cli, region, tmp_path, options, message):
    run = cli("flow", region, "--output", tmp_path / "out", *options)
    assert run.code == 1 and message in run.err
    assert not (tmp_path / "out").exists()


def test_too_few_and_too_many_languages_are_refused(tmp_path, region, monkeypatch):
    with pytest.raises(sc.SoundChangeError, match="at least three languages"):
        sc.infer_flow(sc.simulate(families=2, split_rate=0, concepts=5).write(tmp_path))
    monkeypatch.setattr(causal, "MAX_NODES", 5)
    with pytest.raises(sc.SoundChangeError, match="at most 5 nodes"):
        sc.infer_flow(region, method="plfi", skeleton="pc")


def test_scores_of_a_small_network():
    lineages = {"a": "aA", "b": "bA", "c": "cC", "d": "dC", "e": "e", "A": "A", "C": "C"}
    gold = {("A", "c"): "across", ("e", "C"): "across", ("e", "a"): "across", ("d", "b"): "minor"}
    links = [
        ("A", "a", "inheritance"),
        ("a", "c", "directed"),  # these two stand for the same contact
        ("b", "c", "directed"),
        ("d", "e", "directed"),  # reversed
        ("a", "b", "undirected"),  # right for the book only
        ("b", "d", "undirected"),  # minor
        ("A", "C", "directed"),  # too high
    ]
    scores = score_contacts(count_contacts(links, gold, lineages))
    assert scores["skeleton"] == pytest.approx({"precision": 1 / 2, "recall": 2 / 3, "f": 4 / 7})
    assert scores["directed"]["f"] == pytest.approx(1 / 3)
    assert scores["book_product"] == pytest.approx(5 / 6 * 2 / 3)
    joined = [("a", "b", "bidirected"), ("b", "c", "bidirected"), ("c", "d", "directed")]
    assert phylum_separation(joined, dict(zip("abcd", "AACC"))) == 3 / 6


def test_scoring_names_what_is_missing(region, tmp_path):
    with pytest.raises(sc.SoundChangeError, match=r"no flow\.csv"):
        evaluate_contacts(region, region / "contacts.tsv")
    (tmp_path / "gold.tsv").write_text("Source\tTarget\nLatin\tWelsh\n")
    output = sc.infer_flow(region, method="clfi").write(tmp_path / "out")
    with pytest.raises(sc.SoundChangeError, match=r"'Latin' in gold\.tsv"):
        evaluate_contacts(output, tmp_path / "gold.tsv")


def test_spanish_loans_in_sabor(data):
    result = sc.infer_flow(data / "sabor")
    forms = rows(data / "sabor" / "cldf" / "forms.csv")
    gold = {r["ID"] for r in forms if r["Borrowed"] == "True" and r["Donor_Language"] == "Spanish"}
    found = {each.target_form for each in result.borrowings if each.contact.source == "Spanish"}
    assert 2 * len(found & gold) / (len(found) + len(gold)) > 0.84


def test_a_real_dataset_without_segments(data):
    result = sc.infer_flow(data / "lexibank" / "uralex")
    assert len(result.contacts) >= 3 and result.borrowings
