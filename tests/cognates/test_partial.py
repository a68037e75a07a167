"""Sets of morphemes, and experts' sets that grow."""

import numpy as np
import pytest
from helpers import CASES, forms_of, is_valid, rows, write_cldf
from wordlists import MIXE_ZOQUE, judge, random_words, write_tsv

import lingpy_soundchange as sc
from lingpy_soundchange.cognates.morphemes import _stretches

HEADER = ["ID", "DOCULECT", "CONCEPT", "TOKENS"]
STEMS = list(dict.fromkeys(random_words(130, 1, "ptkmnslrwj", "aiueo", syllables=2)))


def compounds(path, joint=" + ", tone=""):
    """Each concept has a stem. Half of the languages add another before it, or after it.

    The stem of concept 0 is also what is added in concept 1."""
    lines, truth = [], {}
    for concept in range(60):
        stem, added = concept, 0 if concept == 1 else 60 + concept
        for language in range(6):
            parts = [stem] if language < 3 else [stem, added][:: 1 if concept % 2 else -1]
            word = joint.join(STEMS[each][: 5 if tone else None] + tone for each in parts)
            lines.append(
                [
                    len(lines) + 1,
                    f"L{language}",
                    concept,
                    word.replace("k", "g" if language % 2 else "k"),
                ]
            )
            truth[str(len(lines))] = parts
    return write_tsv(path, HEADER, lines), truth


def agreement(found, truth):
    """The share of words with the right parts, each in the set that most of its kind are in."""
    pairs = [(part, key) for form in truth for part, key in zip(truth[form], found[form].split())]
    usual = {
        part: max((k for p, k in pairs if p == part), key=lambda k: pairs.count((part, k)))
        for part, _ in pairs
    }
    return np.mean(
        [[usual.get(part) for part in truth[form]] == found[form].split() for form in truth]
    )


@pytest.mark.parametrize(("joint", "tone"), [(" + ", ""), (" ", " ⁵⁵")])
def test_morphemes_end_at_boundaries_or_tones_and_are_linked_across_concepts(tmp_path, joint, tone):
    path, truth = compounds(tmp_path / "words.tsv", joint, tone)
    found = sc.detect_cognates(path, partial=True).by_form()
    assert agreement(found, truth) > 0.95
    assert found["1"] == found["10"].split()[1]


def test_unmarked_parts_are_found_where_they_recur(tmp_path):
    path, truth = compounds(tmp_path / "words.tsv", " ")
    assert agreement(sc.detect_cognates(path, partial=True).by_form(), truth) > 0.8


def test_words_of_two_syllables_stay_whole_though_their_syllables_recur(tmp_path):
    lines = [
        [6 * c + n + 1, f"L{n}", c, STEMS[c + 60 * (n > 3)]] for c in range(60) for n in range(6)
    ]
    found = sc.detect_cognates(write_tsv(tmp_path / "words.tsv", HEADER, lines), partial=True)
    assert len(found.sets.form) < 1.05 * len(lines)


def test_many_words_of_one_syllable_do_not_make_compounds_of_the_others(tmp_path):
    random, lines = np.random.default_rng(1), []
    for concept in range(200):
        shape = ("ptkbsj", "aiueo", "tkmnrlz", "aiueo", "tkmnrlz")[: 3 if concept % 2 else 5]
        word = " ".join(random.choice(list(sounds)) for sounds in shape)
        lines += [[6 * concept + n + 1, f"L{n}", concept, word] for n in range(6)]
    found = sc.detect_cognates(write_tsv(tmp_path / "words.tsv", HEADER, lines), partial=True)
    assert len(found.sets.form) < 1.1 * len(lines)


def test_like_morphemes_of_one_word_are_kept_apart_but_copies_are_not(tmp_path):
    path, _ = compounds(tmp_path / "words.tsv")
    words = ["t a p u", "t a p u + t a b i", "t a p u + t a b i", "t a p u + t a p u"]
    with path.open("a", encoding="utf-8") as file:
        file.writelines(f"\n{900 + n}\tL{n}\tnew\t{word}" for n, word in enumerate(words))
    found = sc.detect_cognates(path, partial=True).by_form()
    stem, ending = found["901"].split()
    assert stem != ending and found["902"] == found["901"]
    assert (found["900"], found["903"]) == (stem, f"{stem} {stem}")


def test_slices_are_ranges_of_segments_and_an_export_has_cogids(cli, tmp_path):
    path, _ = compounds(tmp_path / "words.tsv")
    assert cli("cognates", path, "--partial", "--output", tmp_path / "out").code == 0
    assert is_valid(tmp_path / "out")
    slices = [
        row["Segment_Slice"]
        for row in rows(tmp_path / "out" / "cognates.csv")
        if row["Form_ID"] == "4"
    ]
    assert sorted(slices) == ["1:4", "6:9"]
    table = sc.export(tmp_path / "out", tmp_path / "out.tsv").table
    assert len(table.required("COGIDS")[3].split()) == 2
    assert sc.evaluate_cognates(tmp_path / "out", tmp_path / "out.tsv")["b_cubed_f"] == 1
    whole = sc.detect_cognates(path).write(tmp_path / "whole")
    assert sc.evaluate_cognates(whole, tmp_path / "out.tsv")["b_cubed_f"] < 0.9


def test_reconstruction_chooses_morphemes_where_compounds_are_common(tmp_path):
    result = sc.reconstruct(compounds(tmp_path / "words.tsv")[0])
    assert "partial cognates were detected" in result.summary()
    assert max(len(form.segments) for form in result.protoforms) == 4


def test_the_drop_in_gives_an_id_to_each_of_lingpys_morphemes(tmp_path):
    path, truth = compounds(tmp_path / "words.tsv")
    partial = sc.Partial(str(path))
    partial.get_partial_scorer()
    partial.partial_cluster(method="lexstat", cluster_method="infomap", ref="cogids")
    partial.add_cognate_ids("cogids", "strict")
    assert (
        agreement({str(key): " ".join(map(str, partial[key, "cogids"])) for key in partial}, truth)
        > 0.95
    )
    assert partial[1, "strict"] == partial[2, "strict"] != partial[4, "strict"]
    partial.partial_cluster(method="sca", cluster_method="upgma", ref="theirs")
    assert len(partial[4, "theirs"]) == 2


def test_stretches_have_equal_hashes_just_if_they_are_equal():
    values = np.random.default_rng(1).integers(0, 4, 60)
    start, stop = np.triu_indices(61)
    texts = [tuple(filter(None, values[a:b])) for a, b in zip(start, stop)]
    hashes = _stretches(values, start, stop).tolist()
    assert len(set(texts)) == len(set(hashes)) == len(set(zip(texts, hashes)))


def test_an_unjudged_language_joins_the_experts_sets_in_place(cli, tmp_path):
    folder = sc.align(CASES / "tables" / "unjudged-language.tsv").write(tmp_path).parent
    before = rows(folder / "cognates.csv")
    for _ in range(2):
        assert cli("cognates", folder, "--extend", "--in-place").code == 0
        after = rows(folder / "cognates.csv")
        assert after[: len(before)] == before and is_valid(folder)
        assert sorted(row["Form_ID"] for row in after) == sorted(
            row["ID"] for row in rows(folder / "forms.csv")
        )
    assert {row["Cognateset_ID"] for row in after} == {row["Cognateset_ID"] for row in before}
    assert "left out" not in sc.reconstruct(folder).summary()


@pytest.mark.parametrize("in_forms", [False, True])
def test_later_runs_into_the_folder_rest_on_the_extended_sets(cli, tmp_path, in_forms):
    forms, out = forms_of(), tmp_path / "out"
    judged = {form["ID"]: form["Parameter_ID"] for form in forms if form["Language_ID"] != "D"}
    cognates = [{"Form_ID": form, "Cognateset_ID": key} for form, key in judged.items()]
    if in_forms:
        forms, cognates = [form | {"Cognacy": judged.get(form["ID"], "")} for form in forms], []
    dataset = write_cldf(tmp_path / "in", forms, cognates)

    def reflexes():
        assert is_valid(out) and not sc.read(out).stale
        return len(rows(out / "alignments.csv"))

    cli("reconstruct", dataset, "--output", out)
    assert "protoforms.csv" in cli("cognates", dataset, "--extend", "--output", out).out
    assert not (out / "protoforms.csv").exists()
    for command in ("reconstruct", "align", "flow", "reconstruct"):
        assert "extended cognate judgements" in cli(command, dataset, "--output", out).out
        assert reflexes() == len(forms) and (out / "cognate-review.csv").exists()
    sc.reconstruct(dataset).write(out)
    assert reflexes() == len(judged) and not (out / "cognate-review.csv").exists()


def test_wrong_judgements_and_shifted_meanings_are_listed(tmp_path):
    words = random_words(41, 2)
    lines = [
        [language + 5 * concept + 1, f"L{language}", concept, words[concept], concept + 1]
        for concept in range(40)
        for language in range(5)
    ]
    lines[0][3], lines[5][3:] = words[40], (words[9], 99)
    lines.append([999, "L5", 3, words[20], ""])
    result = sc.detect_cognates(
        write_tsv(tmp_path / "words.tsv", [*HEADER, "COGID"], lines), extend=True
    )
    assert result.by_form()["999"] == "100"
    review = {
        (row["Kind"], row["Form_ID"], row["Other_Cognateset_ID"])
        for row in rows(result.write(tmp_path / "out").parent / "cognate-review.csv")
    }
    assert review >= {
        ("doubtful", "1", ""),
        ("other meaning", "6", "10"),
        ("other meaning", "999", "21"),
    }
    assert len(review) < 6


def test_a_new_set_never_takes_the_id_of_one_without_segments(tmp_path):
    words = random_words(21, 2)
    lines = [
        [language + 4 * concept + 1, f"L{language}", concept, words[concept], concept + 1]
        for concept in range(20)
        for language in range(4)
    ]
    lines += [[998, "L0", "mute", "", 99], [999, "L1", "new", words[20], ""]]
    path = write_tsv(tmp_path / "words.tsv", [*HEADER, "COGID"], lines)
    assert sc.detect_cognates(path, extend=True).by_form()["999"] == "100"


def test_the_guesses_in_an_export_are_not_up_for_review(tmp_path):
    sc.export(sc.reconstruct(MIXE_ZOQUE), tmp_path / "out.tsv")
    result = sc.detect_cognates(tmp_path / "out.tsv", extend=True)
    words = result.source.wordlist
    guesses = {key for key, attested in zip(words.form_ids, words.attested) if not attested}
    assert guesses and result.suggestions
    assert guesses.isdisjoint(each[1] for each in result.suggestions)


def test_there_must_be_something_to_extend(tmp_path):
    with pytest.raises(sc.SoundChangeError, match="no cognate judgements to extend"):
        sc.detect_cognates(compounds(tmp_path / "words.tsv")[0], extend=True)
    with pytest.raises(sc.SoundChangeError, match="takes no"):
        sc.detect_cognates(MIXE_ZOQUE, extend=True, partial=True)


def test_an_independent_scorer_agrees_on_real_morphemes(data, tmp_path):
    gold = data / "partial" / "liusinitic.tsv"
    sc.detect_cognates(gold, partial=True).write(tmp_path)
    scores = judge(data, "partial", tmp_path, gold)
    assert scores["b_cubed_f"] > 0.9
    assert sc.evaluate_cognates(tmp_path, gold) == pytest.approx(scores, abs=2e-3)
