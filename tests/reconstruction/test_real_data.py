import shutil

import pytest
from helpers import contents, is_valid, rows
from wordlists import judge

import lingpy_soundchange as sc

REFUSED = {"uralex": "has segments", "barlowkilliantomoip": "no two related languages"}
QUIRKY = "chacontukanoan dhakalsouthwesttibetic liusinitic mannburmish starostinhmongmien zhoubizic"


def test_every_published_dataset_reconstructs(data):
    folders = sorted(path for path in (data / "lexibank").iterdir() if path.is_dir())
    assert folders
    for folder in folders:
        if folder.name in REFUSED:
            with pytest.raises(sc.SoundChangeError, match=REFUSED[folder.name]):
                sc.reconstruct(folder)
        else:
            forms = sc.reconstruct(folder, method="parsimony").at()
            assert forms and all(form.segments for form in forms.values()), folder.name


@pytest.mark.parametrize("name", QUIRKY.split())
def test_quirky_datasets_give_valid_cldf(cli, data, tmp_path, name):
    assert cli("reconstruct", data / "lexibank" / name, "--output", tmp_path).code == 0
    assert is_valid(tmp_path)


def test_polynesian_in_place(cli, data, tmp_path):
    folder = tmp_path / "cldf"
    folder.mkdir()
    for path in (data / "lexibank" / "walworthpolynesian" / "cldf").iterdir():
        shutil.copyfile(path, folder / path.name)
    before, states = contents(folder), []
    for _ in range(2):
        cli("reconstruct", tmp_path, "--in-place", "--glottolog", data / "glottolog")
        states.append(contents(folder))
    assert states[0] == states[1]
    assert [name for name in before if before[name] != states[0][name]] == ["cldf-metadata.json"]
    assert "Polynesian" not in {row["Language_ID"] for row in rows(folder / "nodes.csv")}
    laws = {
        " ".join(row[key] for key in ("Node_ID", "Source", "Target"))
        for row in rows(folder / "soundlaws.csv")
    }
    assert laws >= {"Hawaiian t k", "Hawaiian k ʔ", "Hawaiian ŋ n", "Samoan k ʔ"}


PURUS = pytest.mark.xfail(
    strict=True, reason="0.27; the family is set aside, so nothing is tuned to it"
)


@pytest.mark.parametrize(
    ("name", "floor"),
    [("walworthpolynesian", 0.17), pytest.param("carvalhopurus", 0.21, marks=PURUS)],
)
def test_accuracy_holds_and_the_judge_agrees(data, tmp_path, name, floor):
    folder = data / "reconstruction" / name
    gold = folder / "gold-Proto.tsv"
    sc.reconstruct(folder, tree=folder / "tree.nwk", nodes="Proto").write(tmp_path)
    scores = sc.evaluate_forms(tmp_path, gold)
    assert scores["ned"] < floor
    assert scores == pytest.approx(judge(data, "forms", tmp_path, gold, "Proto"), abs=1e-4)


def test_the_handbooks_polynesian(data):
    result = sc.reconstruct(data / "lexibank" / "walworthpolynesian")
    hawaiian = [str(law) for law in result.laws if law.node == "Hawaiian"]
    assert hawaiian.index("k > ʔ") < hawaiian.index("t > k")
    liquids = {
        each.reflexes.get("Tongan"): each.phoneme
        for each in result.patterns[::-1]
        if each.reflexes.get("Samoan") == "l" and len(each.examples) >= 3
    }
    assert liquids["∅"] != liquids["l"]


def final_laws_of_romance(data):
    """All laws at the end of words, and the insertions among them on the way to Italian."""
    romance = sc.reconstruct(data / "lexibank" / "saenkoromance")
    tree, final = romance.placed.tree, [law for law in romance.laws if law.context.endswith("#")]
    italian = tree.ids.index("standarditalian")
    above = {tree.ids[node] for node in range(italian + 1) if tree.end[node] > italian}
    return final, [law for law in final if law.node in above and law.source == "∅"]


def test_romance_loses_the_final_vowels_of_nouns(data):
    final, inserted = final_laws_of_romance(data)
    lost = [law for law in final if law.source in "eou" and law.target == "∅"]
    assert sum(len(law.examples) for law in lost) > 100
    assert all(law.target == "r" or law.context == "rhotic _ #" for law in inserted)


def test_italian_inserts_nothing_at_the_end_of_words(data):
    assert not final_laws_of_romance(data)[1]


def test_tibetic_gains_its_tones(data):
    folder = data / "reconstruction" / "tibetic"
    tibetic = sc.reconstruct(folder, tree=folder / "tree.nwk")
    assert not any("⁵" in str(form) for form in tibetic.at().values())
    assert any(law.source == "∅" and "⁵" in law.target for law in tibetic.laws)


def test_no_node_has_the_tone_of_a_syllable_that_it_lacks(data):
    forms = sc.reconstruct(data / "lexibank" / "simsrma").protoforms
    shapes = {"".join("T" if each[0] in "¹²³⁴⁵" else "s" for each in x.segments) for x in forms}
    assert "ssT" in shapes and not any("TT" in each or each[0] == "T" for each in shapes)


def test_no_root_has_two_tones_in_a_row(data):
    forms = sc.reconstruct(data / "lexibank" / "gaotb").protoforms
    shapes = {"".join("T" if each[0] in "¹²³⁴⁵" else "s" for each in x.segments) for x in forms}
    assert "ssT" in shapes and not any("TT" in each for each in shapes)


def test_every_law_has_an_example(data):
    assert all(law.examples for law in sc.reconstruct(data / "lexibank" / "savelyevturkic").laws)


def test_the_germanic_consonants_shift_once_above_all_their_languages(data, tmp_path):
    result = sc.reconstruct(data / "lexibank" / "iecor")
    laws = rows(result.write(tmp_path / "result").parent / "soundlaws.csv")
    changes = [(row["Source"], row["Target"]) for row in laws if row["Node_ID"] == "germ1287"]
    assert changes[0] == ("p", "f") and {("k", "h"), ("d", "t")} <= set(changes)
