from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordlists import random_words, wordlist

from lingpy_soundchange.alignment.counting import identify, identify_words, others_like
from lingpy_soundchange.alignment.information import information_content
from lingpy_soundchange.data import Concept, Ragged

WORDS = st.lists(st.text("ptai", min_size=1, max_size=6), min_size=1, max_size=12)


def naive_information(words):
    padded = [f"##{word}##" for word in words]
    windows = [word[at : at + 5] for word in padded for at in range(len(word) - 4)]
    values = []
    for window in windows:
        shares = []
        for context in ((0, 1), (1, 3), (3, 4)):
            alike = [w for w in windows if all(w[at] == window[at] for at in context)]
            shares.append(sum(w[2] == window[2] for w in alike) / len(alike))
        values.append(max(1 - max(shares), 0.02))
    return values


@given(WORDS)
def test_without_smoothing_it_is_the_books_formula(words):
    listed = wordlist([" ".join(word) for word in words], ["one"] * len(words))
    assert information_content(listed, smoothing=0) == pytest.approx(naive_information(words))


def test_a_list_of_100_words_shows_its_ending_and_keeps_its_stems():
    words = [f"{stem} ə n" for stem in random_words(100, 1, syllables=2)]
    listed = wordlist(words, ["one"] * 100)
    smoothed, plain = (information_content(listed, smoothing=k).reshape(100, 6) for k in (2, 0))
    assert smoothed[:, 4:].max() < 0.1
    assert smoothed[:, 0].mean() > 0.7
    assert smoothed[:, 0].mean() > plain[:, 0].mean()


def test_an_ending_is_predictable_in_its_word_class_and_language_only():
    stems = random_words(90, 2, syllables=1)
    words = [f"{stem} {end}" for stem, end in zip(stems, "n" * 30 + "ptkmn" * 12)]
    by_language = wordlist(words, ["one"] * 30 + ["other"] * 60)
    by_class = replace(
        wordlist(words, ["one"] * 90, ["verb"] * 30 + ["noun"] * 60),
        concepts=(Concept("verb", word_class="V"), Concept("noun", word_class="N")),
    )
    for listed in (by_language, by_class):
        last = information_content(listed).reshape(90, 3)[:, 2]
        assert last[:30].max() < 0.2 < 0.5 < last[34::5].mean()


@given(st.lists(st.tuples(st.integers(0, 2**40), st.integers(0, 3), st.integers(0, 2**30))))
def test_rows_are_numbered_by_first_occurrence(rows):
    rows += rows[::2]
    columns = np.array(rows, np.int64).reshape(-1, 3).T
    distinct = list(dict.fromkeys(rows))
    assert identify(*columns).tolist() == [distinct.index(row) for row in rows]
    assert others_like(*columns).tolist() == [Counter(rows)[row] - 1 for row in rows]


@given(WORDS)
def test_words_are_equal_only_within_their_group(words):
    keys = [(number % 2, word) for number, word in enumerate(words)]
    ragged = Ragged.from_rows([list(word.encode()) for word in words])
    found = identify_words(ragged, np.arange(len(words)) % 2)
    assert found.tolist() == [list(dict.fromkeys(keys)).index(key) for key in keys]
