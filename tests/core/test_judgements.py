import pytest
from helpers import TREE, WORDS, forms_of, notes, write, write_cldf

import lingpy_soundchange as sc
from lingpy_soundchange.io.alignment_text import written_alignments
from lingpy_soundchange.io.source import open_source

COMPOUNDS = {"sun": ["m a + t i", "t i + k u + m a"], "eye": ["p o + l e", "l e"]}
MORPHEMES = [("A-sun", "ma"), ("A-sun", "ti"), ("B-sun", "ti"), ("B-sun", "ku"), ("B-sun", "ma")]
MORPHEMES += [("A-eye", "po"), ("A-eye", "le"), ("B-eye", "le")]
PARTIAL = {"ma": ["ma", "ma"], "ti": ["ti", "ti"], "ku": ["ku"], "po": ["po"], "le": ["le", "le"]}


def members(source):
    sets, words = source.cognates, source.cognates.words(source.wordlist)
    spell = source.wordlist.inventory.spell
    return {
        key: ["".join(spell(words[m])) for m in sets.members(n)] for n, key in enumerate(sets.ids)
    }


def judged(folder, set_of, forms=None):
    forms = forms or forms_of()
    cognates = [{"Form_ID": form["ID"], "Cognateset_ID": set_of(form)} for form in forms]
    return open_source(write_cldf(folder, forms, cognates))


@pytest.mark.parametrize(
    "placeholder", ["", "0", "-NA", "fish-NA", "--", "fish--", "-3", "11--1", "n/a", "#REF!"]
)
def test_placeholders_are_never_a_set(tmp_path, placeholder):
    source = judged(tmp_path, lambda f: "120" if f["Parameter_ID"] == "fire" else placeholder)
    assert list(source.cognates.ids) == ["120"]
    assert "no judgement" in notes(source)


@pytest.mark.parametrize("zeros", [WORDS, ["fish", "moon"]])
def test_sets_numbered_from_zero_are_real_if_their_words_are_alike(tmp_path, zeros):
    def set_of(form):
        return f"{form['Parameter_ID']}-{int(form['Parameter_ID'] not in zeros)}"

    assert len(judged(tmp_path, set_of).cognates) == len(WORDS)


def test_zero_under_every_concept_is_no_set_if_its_words_are_strangers(tmp_path):
    odd = ["s e w", "d o ŋ g o", "b ɛ r", "j y z", "x ɔ f", "ʃ ɪ m", "v ø", "g ɯ n d"]
    words = {key: [*row, *(odd * 2)[at : at + 2]] for at, (key, row) in enumerate(WORDS.items())}

    def set_of(form):
        return f"{form['Parameter_ID']}-{int(form['Language_ID'] < 'E')}"

    source = judged(tmp_path, set_of, forms_of(words, "ABCDEF"))
    assert {key[-1] for key in source.cognates.ids} == {"1"}


def test_an_id_reused_under_many_concepts_is_one_set_per_concept(tmp_path):
    assert set(judged(tmp_path, lambda form: "1").cognates.ids) == {f"{key}-1" for key in WORDS}


def test_a_true_set_across_concepts_stays_one(tmp_path):
    source = judged(tmp_path, lambda form: form["Parameter_ID"].replace("moon", "stone"))
    assert len(members(source)["stone"]) == 8


def test_ids_are_text(tmp_path):
    ids = dict(
        zip(WORDS, ["007", "7", "12345678901234567890", "above-14", "1e3", "1000", "a", "A"])
    )
    found = judged(tmp_path, lambda form: ids[form["Parameter_ID"]]).cognates.ids
    assert sorted(found) == sorted(ids.values())


def test_cognacy_is_read_unless_there_is_a_cognate_table(tmp_path):
    forms = [form | {"Cognacy": "c-" + form["Parameter_ID"]} for form in forms_of()]
    assert "c-fish" in open_source(write_cldf(tmp_path / "a", forms, [])).cognates.ids
    assert "fish" in open_source(write_cldf(tmp_path / "b", forms)).cognates.ids


@pytest.mark.parametrize("column", ["Partial_Cognacy", "Cognacy"])
def test_partial_cognacy_in_the_form_table(tmp_path, column):
    forms = [
        form | {column: " ".join(key for form_id, key in MORPHEMES if form_id == form["ID"])}
        for form in forms_of(COMPOUNDS)
    ]
    assert members(open_source(write_cldf(tmp_path, forms, []))) == PARTIAL


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("Segment_Slice", "1 2 1 2 3 1 2 1"),
        ("Segment_Slice", "1:2 4:5 1:2 4:5 7:8 1:2 4:5 1:2"),
        ("Morpheme_Index", "1 2 1 2 3 1 2 1"),
        ("Morpheme_Index", "0 1 0 1 2 0 1 0"),
        ("Morpheme_Index", "52 53 53 54 52 55 56 56"),
    ],
)
def test_the_data_show_which_morpheme_is_meant(tmp_path, column, values):
    cognates = [
        {"Form_ID": form_id, "Cognateset_ID": key, column: value}
        for (form_id, key), value in zip(MORPHEMES, values.split())
    ]
    assert members(open_source(write_cldf(tmp_path, forms_of(COMPOUNDS), cognates))) == PARTIAL


def test_an_index_that_shows_no_morpheme_is_an_error(tmp_path):
    cognates = [
        {"Form_ID": key, "Cognateset_ID": "x", "Morpheme_Index": "52"} for key in ("A-sun", "B-sun")
    ]
    with pytest.raises(sc.SoundChangeError, match="which morpheme"):
        sc.reconstruct(write_cldf(tmp_path, forms_of(COMPOUNDS), cognates))


def test_a_form_counts_once_in_each_of_its_sets(tmp_path):
    cognates = [{"Form_ID": "A-fish", "Cognateset_ID": key} for key in "xyx"]
    source = open_source(write_cldf(tmp_path, cognates=cognates))
    assert members(source) == {"x": ["ika"], "y": ["ika"]}
    assert "twice" in notes(source)


def test_a_language_counts_once_however_many_forms_it_has(tmp_path):
    forms = forms_of({"one": ["t a", "t a", "k a"]})
    forms += [forms[2] | {"ID": f"again{n}"} for n in range(3)]
    tree = write(tmp_path / "tree", "(A,B,C);")
    result = sc.reconstruct(write_cldf(tmp_path, forms), tree=tree, method="parsimony")
    assert str(result.at()["one"]) == "*ta"
    assert len(result.evidence.sets.form) == 6


def test_loans_and_forms_without_segments_are_no_evidence(tmp_path):
    forms = forms_of({"one": ["t a", "k o", "k o", ""]})
    forms = [form | {"Loan": loan} for form, loan in zip(forms, ["", "true", "true", "false"])]
    result = sc.reconstruct(
        write_cldf(tmp_path, forms), tree=write(tmp_path / "t", TREE), nodes="Root"
    )
    assert str(result.at()["one"]) == "*ta"
    assert "no evidence for a proto-form: 2" in result.summary()
    assert "no segments: 1" in result.summary()


def test_sound_expert_alignments_are_used_and_others_made_anew(tmp_path):
    words = {
        "odd": ["t a", "t a"],
        "ragged": ["m a", "m a n"],
        "unlike": ["p i", "p i"],
        "group": ["l o.ŋ", "l o"],
    }
    cells = ["t a ( - - )", "- - ( t a )", "m a", "m a n", "p i", "p u", "l o.ŋ", "l o"]
    forms = forms_of(words)
    cognates = [
        {"Form_ID": form["ID"], "Cognateset_ID": form["Parameter_ID"], "Alignment": cell}
        for form, cell in zip(forms, cells)
    ]
    result = sc.reconstruct(write_cldf(tmp_path, forms, cognates))
    aligned = written_alignments(
        result.source.wordlist, result.evidence.sets, result.outcome.history.alignments
    )
    assert aligned == ["l o.ŋ -", "l o -", "t a - -", "- - t a", "m a -", "m a n", "p i", "p i"]
    assert "made anew: 2" in result.summary()


def test_columns_are_found_by_property(tmp_path):
    names = {
        "Segments": "Sounds",
        "Language_ID": "Lect",
        "Cognateset_ID": "Root",
        "Form_ID": "Word",
    }
    assert members(open_source(write_cldf(tmp_path / "a", rename=names))) == members(
        open_source(write_cldf(tmp_path / "b"))
    )


def test_judgements_only_in_the_column_that_is_not_read_are_counted(tmp_path):
    forms = [
        form
        | {"Cognacy" if form["Language_ID"] == "D" else "Partial_Cognacy": form["Parameter_ID"]}
        for form in forms_of()
    ]
    dataset = write_cldf(tmp_path, forms, cognates=[])
    source = open_source(dataset)
    assert len(source.cognates.form) == 24
    assert "only in Cognacy, which --column cognates=Cognacy would read: 8" in notes(source)
    assert len(open_source(dataset, columns={"cognates": "Cognacy"}).cognates.form) == 8
