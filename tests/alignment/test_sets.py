import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordlists import MIXE_ZOQUE, one_set, random_words, wordlist

from lingpy_soundchange.alignment import align_sets
from lingpy_soundchange.alignment.multiple import CORE_WORDS
from lingpy_soundchange.alignment.shuffling import passed_on, word_hashes
from lingpy_soundchange.alignment.tcoffee import CONSISTENCY, extended_library
from lingpy_soundchange.errors import SoundChangeError
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.sounds import TONE

SEGMENTS = st.sampled_from(["p", "t", "a", "i", "n", "⁵⁵", "²¹", "+", "o.ŋ", "?!"])
WORD = st.lists(SEGMENTS, max_size=6).map(" ".join)


def rows(*words):
    listed = wordlist(words)
    matrix = align_sets(listed, one_set(listed)).matrix(0)
    return [" ".join(listed.inventory.spell(row)) for row in matrix]


def test_gaps_go_where_a_sound_is_missing():
    assert rows("t a ŋ i s", "t a ŋ i", "a n i", "t a i s") == [
        "t a ŋ i s",
        "t a ŋ i -",
        "- a n i -",
        "t a - i s",
    ]


def test_a_liquid_anchors_a_metathesis():
    assert rows("g o r d", "g r a d", "g o r o d") == ["g o r - d", "g - r a d", "g o r o d"]


def test_a_tone_stays_with_its_syllable():
    assert rows("m a ⁵⁵ k u ²¹", "m a ²¹", "k u ⁵⁵")[1:] == ["m a ²¹ - - -", "- - - k u ⁵⁵"]


@given(st.lists(WORD, min_size=1, max_size=5), st.booleans())
def test_any_words_give_a_valid_alignment(words, many):
    if many:  # the words given come after those of the core
        words = random_words(CORE_WORDS, 1) * 2 + words
    listed = wordlist(words)
    matrix = align_sets(listed, one_set(listed)).matrix(0)
    assert [row[row > 0].tolist() for row in matrix] == [
        listed.sounds[form].tolist() for form in range(len(words))
    ]
    tones = listed.inventory.kinds[matrix] == TONE
    assert matrix.any(0).all()
    assert not (tones.any(0) & ((matrix > 0) & ~tones).any(0)).any()
    assert all((matrix[words.index(word)] == row).all() for word, row in zip(words, matrix))


def test_stems_keep_their_columns_among_1500_affixed_words():
    random = np.random.default_rng(1)
    prefixes, suffixes = ["", "", "k a", "ʔ e", "s o", "t e"], ["", "", "n", "k u", "ŋ", "t o"]
    parts = (prefixes, list("lrɾ"), list("ie"), ["m"], list("aə"), suffixes)
    chosen = [[random.choice(part) for part in parts] for _ in range(1500)]
    listed = wordlist([" ".join(word) for word in chosen])
    aligned = align_sets(listed, one_set(listed))
    stem = listed.sounds.offsets[:-1] + [len(word[0].split()) for word in chosen]
    columns = aligned.columns[stem[:, None] + np.arange(4)]
    assert (columns == np.median(columns, axis=0)).all(1).mean() > 0.98
    assert aligned.widths[0] <= 14


def test_very_long_words_align():
    word = random_words(1, 1, syllables=50)[0]
    first, second = rows(word, f"{word} ʃ")
    assert (first, second) == (f"{word} -", f"{word} ʃ")


def test_the_library_is_extended_through_third_words():
    library = np.random.default_rng(1).uniform(0.1, 1, (4, 4)).astype(np.float32)
    np.fill_diagonal(library, 0)
    expected = (1 - CONSISTENCY) * library + CONSISTENCY * library @ library / 2
    assert extended_library(library, 4) == pytest.approx(np.tril(expected, -1), abs=1e-5)


def test_threads_do_not_change_the_result(monkeypatch):
    source, found = open_source(MIXE_ZOQUE), []
    for threads in ("1", "3"):
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        found.append(align_sets(source.wordlist, source.cognates).columns.tolist())
    assert found[0] == found[1]


def test_a_set_past_the_limit_is_refused():
    listed = wordlist(["a"] * 20_001, [0] * 20_001)
    with pytest.raises(SoundChangeError, match="the limit is 20,000"):
        align_sets(listed, one_set(listed))


def test_a_pair_less_changes_few_of_the_shuffled_pairs():
    listed = wordlist(random_words(400, seed=1))
    hashes, (first, second) = (
        word_hashes(listed.sounds, listed.inventory),
        np.arange(400).reshape(2, -1),
    )
    whole = passed_on(hashes[first], hashes[second], second, 3)
    less = passed_on(hashes[first[1:]], hashes[second[1:]], second[1:], 3)
    assert (np.sort(whole) == second).all() and (whole != second).all()
    assert (whole[:, 1:] != less).sum(axis=1).tolist() == [1, 1, 1]
