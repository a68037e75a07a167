"""The linguist's decisions, and the words predicted for gaps."""

import known_family
import pytest
from helpers import TREE, forms_of, is_valid, rows, write, write_cldf
from made_up import ROOTS, share_right, written

import lingpy_soundchange as sc
from lingpy_soundchange.simulation.phonology import SimulatedLaw, apply_laws
from lingpy_soundchange.simulation.phonology import SimulatedLaw as Law

LAWS = {
    "A": [Law("p", "f")],
    "B": [Law("k", "tʃ", right="front vowel")],
    "C": [Law("s", "h")],
    "D": [Law("t", "d")],
}
HEADER = "Kind,Node_ID,Subject,Value\n"
WITH_P = [n for n, root in enumerate(ROOTS) if "p" in root]


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    return written(tmp_path_factory.mktemp("family"), LAWS, TREE)


@pytest.fixture
def decided(family, tmp_path):
    def run(*lines, header=HEADER, **options):
        path = write(tmp_path / "decisions.csv", header + "\n".join(lines))
        return sc.reconstruct(family[0], tree=family[1], decisions=path, **options)

    return run


def renamed(old, new):
    return [tuple(new if sound == old else sound for sound in root) for root in ROOTS]


def laws_at(result, node):
    return [str(law) for law in result.laws if law.node == node]


def test_a_few_forms_spread_along_their_pattern_and_no_further(decided):
    roots = renamed("p", "pʰ")
    result = decided(*(f"form,,w{n},{' '.join(roots[n])}" for n in WITH_P[:4]))
    assert share_right(result, roots) == 1
    assert result.at()[f"w{WITH_P[0]}"].confidence == 1
    assert not any(law.exceptions for law in result.laws)
    assert all(effect.forms > 10 for effect in result.effects)


def test_a_form_that_agrees_changes_nothing(decided):
    result = decided(f"form,Root,w0,*{''.join(ROOTS[0])}")
    assert share_right(result) == 1 and "0 forms changed" in result.summary()


def test_a_form_at_an_inner_node_stays_there(decided):
    roots = renamed("p", "ɸ")
    result = decided(*(f"form,AB,w{n},{' '.join(roots[n])}" for n in WITH_P[:4]))
    assert (share_right(result, roots, "AB"), share_right(result)) == (1, 1)
    assert (laws_at(result, "AB"), laws_at(result, "A")) == (["p > ɸ"], ["ɸ > f"])


def test_a_phoneme_is_renamed_in_all_tables(decided, tmp_path):
    result = decided("phoneme,,*s,S")
    assert share_right(result, renamed("s", "S")) == 1
    folder = result.write(tmp_path / "out").parent
    assert is_valid(folder)
    assert "S" in {row["Phoneme"] for row in rows(folder / "patterns.csv")}
    symbols = {row["Symbol"] for row in rows(folder / "phonemes.csv") if row["Node_ID"] == "Root"}
    assert "S" in symbols and "s" not in symbols


def test_two_phonemes_can_change_places(decided):
    swapped = [tuple({"m": "n", "n": "m"}.get(each, each) for each in root) for root in ROOTS]
    assert share_right(decided("phoneme,,m,n", "phoneme,,n,m"), swapped) == 1


def test_a_pattern_is_renamed_alone(decided):
    [pattern] = [each for each in decided().patterns if each.reflexes["B"] == "tʃ"]
    roots = [apply_laws([Law("k", "c", right="front vowel")], root) for root in ROOTS]
    assert share_right(decided(f"phoneme,,{pattern.id},c"), roots) == 1


def test_given_laws_keep_their_order_and_their_failures_are_traced(decided, tmp_path):
    result = decided("law,B,,k > c / _ V", "law,B,,c > tʃ")
    assert [law.wording for law in result.laws if law.given] == ["k > c / _ V", "c > tʃ"]
    number = next(
        n for n, root in enumerate(ROOTS) if root[:2] == ("k", "i") and root.count("k") == 1
    )
    [derivation] = result.derive(f"B-w{number}")
    assert [step.segments[0] for step in derivation.steps] == ["k", "c", "tʃ"]
    result = decided("law,A,,m > n")
    folder = result.write(tmp_path / "out").parent
    [law] = [row for row in rows(folder / "soundlaws.csv") if row["Given"] == "true"]
    failed = [row for row in rows(folder / "derivations.csv") if row["Regular"] == "false"]
    assert {row["Form_ID"] for row in failed} == {
        f"A-w{n}" for n, root in enumerate(ROOTS) if "m" in root
    }
    assert {(row["Law_ID"], row["Expected"], row["Found"]) for row in failed} == {
        (law["ID"], "n", "m")
    }
    assert result.effects[0].fit > 0 and is_valid(folder)


def test_a_given_law_gets_the_proto_sound_that_it_needs(decided):
    result = decided("law,A,,ɸ > f")
    assert share_right(result, renamed("p", "ɸ"), "AB") == 1
    assert laws_at(result, "A") == ["ɸ > f"]


@pytest.mark.parametrize("rule", ["fricative > h", "{s k} > h / _ i", "stop > h / # _"])
def test_a_law_over_several_sounds_invents_none_of_them(decided, rule):
    assert share_right(decided(f"law,C,,{rule}"), node="CD") == 1


def test_a_law_that_does_not_hold_goes_with_its_forms(decided):
    result = decided("not-law,A,,p > f")
    assert not laws_at(result, "A") and share_right(result, renamed("p", "f"), "AB") == 1


def test_a_loan_is_no_evidence(decided, tmp_path):
    folder = decided("loan,,A-w3,").write(tmp_path / "out").parent
    assert "A-w3" not in {row["Form_ID"] for row in rows(folder / "alignments.csv")}


def test_conflicts_and_outdated_decisions_are_named(decided):
    lines = (
        "form,,w1,t a",
        "form,,w1,t o",
        "form,,gone,t a",
        "phoneme,,p-000000,x",
        "law,Z,,p > b",
        "loan,,none,",
    )
    result = decided(*lines, "law,A,,p > f", "not-law,A,,p > f")
    summary = result.summary()
    assert result.at()["w1"].segments == ("t", "o")
    assert summary.count("conflicts with") == 2 and summary.count("no longer applies") == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("law,A,,p > f / i", "row 3: cannot read the rule.*one _"),
        ("law,,,p > f", "row 3: a law needs"),
        ("wish,,w1,a", "row 3: the Kind"),
        ('law,A,,"p, t > f"', "row 3: cannot read the rule.*write a set"),
        ("form,,w1,*pata ~ *fata", "row 3: the Value lists several forms"),
        ("loan,,A-w3,no", "row 3: the Value is 'no'"),
        ("phoneme,,p,a b", "row 3: a phoneme takes one"),
    ],
)
def test_a_bad_row_is_named(decided, line, message):
    with pytest.raises(sc.SoundChangeError, match=message):
        decided("", line)


def test_a_table_as_a_spreadsheet_saves_it(decided):
    result = decided(
        ";;;", "Phoneme;;s;S", header="\ufeffMy decisions\r\nKIND;node_id;SUBJECT;Value\r\n"
    )
    assert share_right(result, renamed("s", "S")) == 1


def test_questions_differ_and_answered_ones_go(decided):
    questions = decided().questions
    assert len({each.cognateset for each in questions}) == len(ROOTS)
    asked = [ROOTS[int(each.cognateset[1:])] for each in questions[:8]]
    assert {sound for root in asked for sound in root} == set("ktmnpʔslaiueo")
    answered = decided(f"form,,{questions[0].cognateset},{' '.join(asked[0])}")
    assert questions[0].cognateset not in {each.cognateset for each in answered.questions}


def test_corrections_in_an_export_come_back_at_their_own_node(decided, tmp_path):
    path, roots = tmp_path / "out.tsv", renamed("p", "ɸ")
    sc.export(decided(), path, nodes="AB")
    header, *lines = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    entries = [dict(zip(header, line)) for line in lines]
    for entry in [each for each in entries if each["PROTO_NODE"] and "p" in each["TOKENS"]][:4]:
        entry["TOKENS"] = entry["TOKENS"].replace("p", "ɸ")
    write(
        path, "\n".join("\t".join(line) for line in [header, *(each.values() for each in entries)])
    )
    relabelled = write(tmp_path / "other", "((A,B)West,(C,D));")
    for options, node in (
        ({"tree": path.with_suffix(".nwk"), "ancestors": "Proto-AB"}, "AB"),
        ({"tree": relabelled}, "West"),
    ):
        result = sc.reconstruct(path, **options)
        assert sum(form.given for form in result.protoforms) == 4
        assert {form.segments for form in result.at(node).values()} == set(roots)
        assert {form.segments for form in result.at().values()} == set(ROOTS)


def test_gaps_are_predicted_and_a_word_of_another_meaning_is_pointed_out(cli, tmp_path):
    shifted = " ".join(apply_laws(LAWS["B"], ROOTS[5]))

    def with_gaps(forms):
        kept = [form for form in forms if form["ID"][0] != "B" or int(form["ID"][3:]) % 5]
        return [
            *kept,
            {"ID": "shifted", "Language_ID": "B", "Parameter_ID": "other", "Segments": shifted},
        ]

    dataset, tree = written(tmp_path / "in", LAWS, TREE, edit=with_gaps)
    run = cli("predict", dataset, "--tree", tree, "--language", "B", "--output", tmp_path / "out")
    found = {row["Cognateset_ID"]: row for row in rows(tmp_path / "out" / "predictions.csv")}
    expected = {f"w{n}": " ".join(apply_laws(LAWS["B"], ROOTS[n])) for n in range(0, 150, 5)}
    assert {key: row["Segments"] for key, row in found.items()} == expected
    assert "shifted" in found["w5"]["Matches"].split(";") and "form shifted 'other'" in run.out
    assert min(float(row["Confidence"]) for row in found.values()) > 0.8
    assert is_valid(tmp_path / "out")
    assert {each.language for each in sc.predict(dataset, tree=tree).predictions} == set("ABCD")
    assert (
        "no language 'Q'"
        in cli("predict", dataset, "--language", "Q", "--output", tmp_path / "none").err
    )


def test_a_proto_language_of_the_dataset_can_be_predicted(tmp_path):
    laws = {"A": [SimulatedLaw("p", "f")], "B": [], "C": [], "ProtoX": [SimulatedLaw("k", "q")]}
    dataset, _ = written(
        tmp_path, laws, "", edit=lambda forms: [f for f in forms if f["ID"] != "ProtoX-w7"]
    )
    [found] = sc.predict(dataset, languages="ProtoX").predictions
    assert found.segments == tuple("q" if sound == "k" else sound for sound in ROOTS[7])


def test_a_predicted_word_follows_a_conditioned_law_of_its_language(tmp_path):
    dataset, tree = known_family.written(tmp_path)
    [predicted] = sc.predict(dataset, tree=tree, languages="C").predictions
    assert "".join(predicted.segments) == "sifa"


def test_a_law_for_a_language_leaves_glottologs_tree_as_it_is(tmp_path):
    codes = {"Tongan": "tong1325", "Maori": "maor1246", "Hawaiian": "hawa1245"}
    languages = [{"ID": key, "Glottocode": code} for key, code in codes.items()]
    dataset = write_cldf(tmp_path / "in", forms_of(languages=codes), languages=languages)
    path = write(tmp_path / "decisions.csv", HEADER + "law,Maori,,k > ʔ")
    plain, ruled = sc.reconstruct(dataset), sc.reconstruct(dataset, decisions=path)
    assert ruled.placed.tree.ids == plain.placed.tree.ids
    assert f"from {plain.fit:.4f}" in ruled.summary()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("*ˈkaupa", "k ˈau p a"),
        ("kˈaupa?", "k ˈau p a"),
        ("ˈk au p a", "k ˈau p a"),
        ("*ˈkau pai", "k ˈau p a i"),
        ("*k ˈa u (p) e₂", "k ˈa u p e₂"),
    ],
)
def test_a_form_is_cut_and_stressed_as_the_datasets_words_are(tmp_path, typed, meant):
    words = {"one": ["k ˈau p a"] * 4, "two": ["t ˈau a i"] * 4, "three": ["m ˈa n u"] * 4}
    dataset, tree = write_cldf(tmp_path, forms_of(words)), write(tmp_path / "tree", TREE)
    path = write(tmp_path / "decisions.csv", f"{HEADER}form,,one,{typed}\nform,,two,?")
    forms = sc.reconstruct(dataset, tree=tree, decisions=path).at()
    assert " ".join(forms["one"].segments) == meant and not forms["two"].given


def test_a_law_may_star_its_sounds(decided):
    laws = decided("law,A,,*p > f / _ C* V", "law,D,,{*t *k} > *d").laws
    assert {law.wording for law in laws if law.given} == {"p > f / _ C* V", "{t k} > d"}


def test_a_false_law_that_another_makes_good_is_not_shown_as_confirmed(decided):
    [effect] = decided("law,c,,s > x").effects
    assert "0 against, but" in effect.remark and effect.remark.endswith("x > h")
    assert decided("law,A,,p > f").effects[0].remark.endswith("0 against")


def test_the_changed_forms_are_those_in_the_table(tmp_path):
    def half_in_one_branch(forms):
        return [form for form in forms if form["ID"][0] in "AB" or int(form["ID"][3:]) % 2]

    dataset, tree = written(tmp_path, LAWS, TREE, edit=half_in_one_branch)
    path = write(tmp_path / "decisions.csv", HEADER + "phoneme,,m,M")
    result = sc.reconstruct(dataset, tree=tree, decisions=path)
    renamed = [form for form in result.protoforms if form.node == "Root" and "M" in form.segments]
    assert result.effects[0].forms == len(renamed) > 10


def test_predicting_in_place_keeps_the_ancestor_and_its_reconstruction(cli, tmp_path):
    dataset, tree = written(tmp_path / "in", LAWS | {"Old": []}, TREE)
    folder = sc.reconstruct(dataset, tree=tree, ancestors="Old").write(tmp_path / "out").parent
    before = rows(folder / "nodes.csv"), rows(folder / "protoforms.csv")
    assert cli("predict", folder, "--in-place").code == 0
    assert (rows(folder / "nodes.csv"), rows(folder / "protoforms.csv")) == before
    with pytest.raises(sc.SoundChangeError, match="leave out --ancestor"):
        sc.predict(dataset, tree=tree, ancestors="Old", languages="Old")


@pytest.mark.parametrize("column", ["TOKENS", "ALIGNMENT"])
def test_a_corrected_proto_form_leaves_the_linguists_alignment(tmp_path, column):
    path = tmp_path / "out.tsv"
    sc.export(sc.reconstruct(write_cldf(tmp_path / "in"), tree=write(tmp_path / "t", TREE)), path)
    header, *lines = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    entries = [dict(zip(header, line)) for line in lines]
    for entry in (each for each in entries if each["CONCEPT"] == "road"):
        if entry["PROTO_NODE"]:
            entry[column] = "z a l a m u"
        elif entry["DOCULECT"] == "D":
            entry["ALIGNMENT"], moved = "a - l a", entry["ID"]
    write(path, "\n".join("\t".join(line) for line in [header, *(e.values() for e in entries)]))
    result = sc.reconstruct(path, tree=path.with_suffix(".nwk"))
    assert [str(form) for form in result.protoforms if form.given] == ["*zalamu"]
    written_rows = rows(result.write(tmp_path / "out").parent / "alignments.csv")
    [row] = [each["Alignment"] for each in written_rows if each["Form_ID"] == moved]
    assert "a - l a" in row


def test_the_guesses_in_an_export_have_no_say_in_the_order_of_sounds(tmp_path):
    dataset, path = write_cldf(tmp_path / "in"), tmp_path / "out.tsv"
    result = sc.reconstruct(dataset, tree=write(tmp_path / "t", TREE))
    sc.export(result, path, nodes=["Root", "CD"])
    assert sc.read(path).wordlist.inventory.symbols == result.source.wordlist.inventory.symbols


def test_a_language_that_shares_no_set_is_not_predicted(tmp_path):
    lone = {"ID": "E-x", "Language_ID": "E", "Parameter_ID": "x", "Segments": "p a"}
    dataset = write_cldf(tmp_path / "in", [*forms_of()[1:], lone])
    tree = write(tmp_path / "tree", "((A,B),(C,D,E));")
    result = sc.predict(dataset, tree=tree)
    assert {each.language for each in result.predictions} == set("ABCD")
    assert "share no cognate set: 1 (e.g. E)" in result.summary()
    with pytest.raises(sc.SoundChangeError, match="E shares no cognate set"):
        sc.predict(dataset, tree=tree, languages="E")


def test_a_decided_inner_form_survives_the_next_export(decided, tmp_path):
    path = tmp_path / "out.tsv"
    for nodes in ((), "CD"):
        sc.export(decided("form,AB,w0,ʕ a"), path, nodes=nodes, overwrite=True)
        again = sc.reconstruct(path, tree=path.with_suffix(".nwk"))
        assert [(each.node, str(each)) for each in again.protoforms if each.given] == [
            ("AB", "*ʕa")
        ]


def test_no_form_is_its_own_alternative(decided):
    result = decided()
    doubts = result.outcome.doubts
    doubts.rival[:], doubts.rival_chance[:] = result.outcome.history.states.values, 0.5
    assert not any(form.alternatives for form in result.protoforms)


def test_an_ancestors_words_come_back_from_an_export_without_complaint(tmp_path):
    lone = {"ID": "Old-x", "Language_ID": "Old", "Parameter_ID": "x", "Segments": "p a"}
    dataset, tree = written(tmp_path, LAWS | {"Old": []}, TREE, edit=lambda forms: [*forms, lone])
    sc.export(sc.reconstruct(dataset, tree=tree, ancestors="Old"), tmp_path / "out.tsv")
    again = sc.reconstruct(tmp_path / "out.tsv", tree=tree, ancestors="Old")
    assert "ecisions" not in again.summary()
