import csv

import numpy as np
import pycldf
import pytest
from wordlists import MIXE_ZOQUE, random_words, wordlist

import lingpy_soundchange as sc
from lingpy_soundchange.alignment import correspondences as C
from lingpy_soundchange.alignment.counting import pairs_within
from lingpy_soundchange.alignment.lexicon import Lexicon
from lingpy_soundchange.alignment.pairwise import align_pairs
from lingpy_soundchange.data import Ragged
from lingpy_soundchange.io.source import open_source


def test_the_books_mapping_from_pmi_to_distance():
    assert C.distances_of(np.array([5, 2, 0.5, -1, -4])) == pytest.approx([0, 0, 0.5, 1, 1])


def test_counts_are_weighted_by_information():
    words, weights = Ragged.from_rows([[1, 2, 3], [4, 1, 3]]), np.arange(1, 7, dtype=np.float32)
    counts, pair = np.zeros((5, 5)), np.array([[0], [1]], np.int32)
    partner = np.array([1, -1, 2], np.int16)
    C._count((words.values, words.offsets, weights), (*pair, partner), counts)
    cells = {cell: counts[cell] for cell in zip(*counts.nonzero())}
    assert cells == pytest.approx({(0, 4): 4, (1, 1): 13**0.5, (2, 0): 2, (3, 3): 22.5**0.5})


@pytest.fixture(scope="module")
def shifted():
    """Four languages keep t, and the last turns it into k. One sound occurs only once."""
    words = random_words(150, 3, "ptmnslr")
    every = [*words * 4, *(word.replace("t", "k") for word in words), "ɸ a"]
    languages = [*np.repeat(np.arange(5), 150), 0]
    return Lexicon.of(wordlist(every, languages, [*list(range(150)) * 5, 150]))


def test_a_shift_is_found_between_the_languages_that_have_it(shifted):
    index, inventories = shifted.wordlist.inventory.index, shifted.inventories[0]

    def distance(one, a, other, b):
        row, column = (list(inventories[n]).index(index(s)) for n, s in ((one, a), (other, b)))
        return shifted.between(one, other).distances[row, column]

    assert distance(0, "t", 4, "k") < 0.25
    assert distance(4, "k", 0, "t") < 0.25
    assert distance(0, "p", 4, "k") > 0.7


def test_a_rare_sound_falls_back_on_its_features(shifted):
    index, distances = shifted.wordlist.inventory.index, shifted.overall.distances
    assert distances[index("ɸ"), index("p")] < 0.5 < 0.8 < distances[index("ɸ"), index("n")]


def test_pairs_come_from_one_group_and_two_languages():
    group, language = np.array([0, 1, 0, -1, 0, 1, -1]), np.array([0, 0, 1, 1, 1, 2, 2])
    for limit in (100, 3):
        pairs = set(
            map(frozenset, zip(*pairs_within(group, language, limit, np.random.default_rng(1))))
        )
        every = set(map(frozenset, [(0, 2), (0, 4), (1, 5)]))
        assert pairs == every if limit == 100 else pairs <= every


@pytest.mark.parametrize("pair", [[], ["--languages", "ChiapasZoque", "NorthHighlandMixe"]])
def test_the_command_writes_a_valid_table_that_follows_the_seed(cli, tmp_path, pair):
    tables = []
    for seed in (1, 1, 2):
        run = cli("correspondences", MIXE_ZOQUE, *pair, "--seed", seed, "--output", tmp_path)
        assert run.code == 0, run.err
        tables.append((tmp_path / "correspondences.csv").read_text(encoding="utf-8"))
    assert tables[0] == tables[1] != tables[2]
    assert next(pycldf.iter_datasets(tmp_path)).validate()
    row = next(
        r for r in csv.DictReader(tables[0].splitlines()) if r["Sound_A"] == r["Sound_B"] == "p"
    )
    assert float(row["Observed"]) > 2 * float(row["Expected"])
    assert row["Language_A_ID"] == ("ChiapasZoque" if pair else "")


@pytest.mark.parametrize(
    ("other", "message"),
    [("ChiapasZok", "such as ChiapasZoque"), ("NorthHighlandMixe", "one language")],
)
def test_bad_languages_get_a_message(cli, tmp_path, other, message):
    arguments = ["--languages", "NorthHighlandMixe", other, "--output", tmp_path / "out"]
    run = cli("correspondences", MIXE_ZOQUE, *arguments)
    assert run.code == 1
    assert message in run.err
    assert not (tmp_path / "out").exists()


@pytest.fixture(scope="module")
def source(data):
    return open_source(data / "northeuralex")


@pytest.fixture(scope="module")
def lexicon(source):
    return Lexicon.of(source.wordlist)


def language(lexicon, code):
    return [each.id for each in lexicon.wordlist.languages].index(code)


def verbs(lexicon, code):
    listed = lexicon.wordlist
    verb = np.array([each.word_class == "V" for each in listed.concepts])[listed.concept]
    return np.flatnonzero(verb & (listed.language == language(lexicon, code)))


def test_german_infinitives_and_arabic_vowels_tell_little(lexicon):
    words = lexicon.wordlist.sounds
    weights = words.with_values(lexicon.information)
    german = [weights[form] for form in verbs(lexicon, "deu")]
    assert np.mean([each[-2:] for each in german]) < 0.15
    assert np.mean([each[:-2].max() for each in german]) > 0.7
    arabic = verbs(lexicon, "arb")
    kinds = lexicon.wordlist.inventory.kinds[words.take(arabic).values]
    consonants, vowels = (weights.take(arabic).values[kinds == kind].mean() for kind in (1, 2))
    assert vowels < 0.35 < 0.7 < consonants


@pytest.mark.parametrize(("words", "sign"), [(("backen", "bake"), -1), (("reinigen", "clean"), 1)])
def test_weighting_moves_pairs(source, lexicon, words, sign):
    languages = language(lexicon, "deu"), language(lexicon, "eng")
    value = source.forms.required("Value")
    forms = next(
        p for p in zip(*lexicon.translations(*languages)) if tuple(value[f] for f in p) == words
    )
    pair, between = np.array(forms)[:, None], lexicon.between(*languages)
    ones = np.ones_like(lexicon.information)
    plain = align_pairs(lexicon.inventories[1], ones, *pair, between.distances)
    assert sign * (lexicon.align(*pair, between).distance - plain.distance) > 0.05


def test_the_high_german_shift_and_nothing_between_basque_and_nivkh(source):
    def arrows(*languages):
        rows = sc.correspondences(source, languages).rows
        return {(row.sound_a, row.sound_b) for row in rows if row.strengthened}

    shift = {("ð", "d"), ("θ", "d"), ("d", "t"), ("t", "ts"), ("p", "f"), ("v", "b")}
    assert shift <= arrows("eng", "deu")
    assert len(arrows("eus", "niv")) <= 3
