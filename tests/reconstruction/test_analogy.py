"""What known words teach, against naive twins."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from wordlists import MIXE_ZOQUE

import lingpy_soundchange as sc
from lingpy_soundchange.reconstruction.comparative import lesson as lessons
from lingpy_soundchange.reconstruction.comparative.analogy import pooled
from lingpy_soundchange.reconstruction.comparative.clues import numbered
from lingpy_soundchange.reconstruction.comparative.known import Known, known_words


@pytest.fixture(scope="module")
def family():
    [settlement] = sc.reconstruct(MIXE_ZOQUE).outcome.analysis.settlements
    return settlement.family


@pytest.mark.parametrize("largest", [3, 10_000])
def test_numbers_follow_the_order_of_the_keys(largest):
    parts = np.random.default_rng(largest).integers(largest, size=(3, 200))
    keys = list(map(tuple, parts.T))
    assert numbered(*parts).tolist() == list(map(sorted(set(keys)).index, keys))


def test_pooling_is_a_weighted_mean_and_a_sum():
    said, owner = np.random.default_rng(0).normal(size=(6, 2, 4)), np.array([0, 0, 0, 1, 2, 2])
    mean, total = pooled(said, sparse.csr_array(np.eye(3)[owner].T))
    for column, state in np.ndindex(3, 2):
        own = said[owner == column, state]
        signs = np.maximum(own[:, 1:], 0)
        assert mean[column, state] == pytest.approx(np.average(signs, 0, 2 ** own[:, 0]))
        assert total[column, state] == pytest.approx(signs.sum(axis=0) / 3)


def test_a_lesson_counts_what_the_other_languages_have_beside_each_sound(family, monkeypatch):
    monkeypatch.setattr(lessons, "_credit", lambda _, known: np.ones(len(known.rows)))
    columns, clues = family.survey.columns, family.analogy.clues
    known = known_words(columns, 2)
    lesson, answers = family.analogy.lesson(known, 2), dict(zip(known.rows, known.labels))
    expected = Counter(
        (language, sound, answers[column])
        for column, language, sound in zip(columns.column, columns.language, columns.sound)
        if column in answers and language != 2
    )
    assert expected == {
        (clues.witness[reflex], clues.sound[reflex], lesson.labels[label]): count
        for (reflex, label), count in np.ndenumerate(lesson.plain)
        if count and clues.witness[reflex] != clues.draft
    }


def test_the_draft_and_the_best_guides_are_heard(family):
    columns, clues = family.survey.columns, family.analogy.clues
    lesson, rows = family.analogy.lesson(known_words(columns, 2), 2), np.arange(len(columns))
    cells, row = lesson.heard(rows)
    for column in rows[::7]:
        present = columns.language[(columns.column == column) & (columns.language != 2)]
        best = sorted(present, key=lambda each: -lesson.guide[each])[: lesson.effort.witnesses - 1]
        heard = clues.witness[clues.of_cell[0, cells[row == column]]]
        assert heard.tolist() == [clues.draft, *best]


@pytest.mark.parametrize("seed", range(5))
def test_a_few_forms_that_agree_with_the_draft_leave_it_alone(family, seed):
    columns, labels = family.survey.columns, family.guess.decided(family.survey)
    given = np.isin(columns.set_of, np.random.default_rng(seed).choice(len(columns.sets), 4))
    known, rows = Known(np.flatnonzero(given), labels[given]), np.flatnonzero(~given)
    guess = family.analogy.revised(family.analogy.lesson(known), rows, labels)
    best = guess.states[np.arange(len(rows)), guess.chances.argmax(axis=1)]
    assert np.mean(best != labels[rows]) < 0.005


def test_an_alternative_differs_from_its_prediction_in_one_sound():
    def without_one(word):
        return {word} | {word[:at] + word[at + 1 :] for at in range(len(word))}

    pairs = [(p.segments, a) for p in sc.predict(MIXE_ZOQUE).predictions for a in p.alternatives]
    assert len(pairs) > 100
    assert all(word != other and without_one(word) & without_one(other) for word, other in pairs)
