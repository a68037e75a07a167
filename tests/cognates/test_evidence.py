import numpy as np
import pytest
from wordlists import random_words, wordlist

from lingpy_soundchange.cognates import comparisons as C
from lingpy_soundchange.cognates import regularity as R
from lingpy_soundchange.cognates.neighbourhood import MEASURES, measure_neighbourhoods
from lingpy_soundchange.cognates.scorer import PairEvidence, quick_lexicon
from lingpy_soundchange.errors import SoundChangeError
from lingpy_soundchange.learning.weights import shipped


def test_all_forms_of_a_concept_that_have_sounds_are_compared():
    compared = C.Comparisons.of(wordlist(["a", "e", "", "i", "o"], list("xyzxy"), list("11112")))
    assert set(zip(compared.first.tolist(), compared.second.tolist())) == {(0, 3), (0, 1), (3, 1)}
    assert compared.by_block.lengths.sum() == 3


def test_among_very_many_languages_each_meets_its_kin_and_few_others():
    families = [random_words(20, seed) for seed in range(100)]
    words = [word for family in families for _ in range(5) for word in family]
    listed = wordlist(words, list(np.repeat(np.arange(500), 20)), list(range(20)) * 500)
    one, other = C.Comparisons.of(listed).languages.T
    assert (one // 5 == other // 5).sum() == 100 * 15
    assert len(one) <= 500 * (C.NEAREST + C.LANDMARKS + 1)


def test_a_concept_past_the_limit_is_refused():
    count = C.MAX_CONCEPT_FORMS + 1
    with pytest.raises(SoundChangeError, match="at most 6,000"):
        C.Comparisons.of(wordlist(["a"] * count, [0] * count))


def test_neighbourhood_measures_equal_their_matrix_forms():
    random, language = np.random.default_rng(1), np.array([0, 0, 1, 2, 3, 4, 4, 5, 6], np.int32)
    listed = wordlist(["a"] * 9, language.tolist())
    compared, kinship = C.Comparisons.of(listed), np.full((7, 7), 0.5, np.float32)
    log_odds = random.uniform(-1.5, 3, len(compared)).astype(np.float32)
    found = np.zeros((len(compared), len(MEASURES)), np.float32)
    forms = compared.forms.values, compared.forms.offsets, compared.place
    pairs = compared.offsets, compared.first, compared.second, log_odds
    measure_neighbourhoods(forms, pairs, language, kinship, found)

    likely = np.nan_to_num(1 / (1 + np.exp(-compared.matrix(0, log_odds))))
    circle, others = likely**2 + np.eye(9), 1 - np.eye(9)
    for row, i, j in zip(found, compared.first, compared.second):
        i, j = sorted((i, j), key=lambda word: circle[word].sum())
        synonyms = [k for k in range(9) if language[k] == language[j] and k != j]
        expected = {
            "circles' probability": circle[i]
            @ likely
            @ circle[j]
            / (circle[i] @ others @ circle[j]),
            "probability": likely[i, j],
            "same language": float(language[i] == language[j]),
            "bridge": np.minimum(likely[i], likely[j]).max(),
            "smaller fit to circle": likely[i] ** 2
            @ likely[j]
            / (likely[i] ** 2 @ others[j] + 0.3),
            "smaller synonym": likely[i, synonyms].max(initial=0),
            "smaller isolation": circle[i].sum() ** -0.5,
        }
        assert {name: row[MEASURES.index(name)] for name in expected} == pytest.approx(
            expected, abs=1e-4
        )


def test_a_correspondence_counts_if_other_concepts_show_it():
    words = random_words(80, 1, "ptmnlr")
    first = [*words, "t a m i", "s a m i"]
    second = [*(word.replace("t", "k") for word in words), "k a m i", "h a m i"]
    listed = wordlist(first + second, [0] * 82 + [1] * 82, list(range(82)) * 2)
    compared, lexicon = C.Comparisons.of(listed), quick_lexicon(listed, 1)
    trellis = PairEvidence(lexicon, compared, shipped("cognates")).trellis
    rows = R.regularity(lexicon, trellis, compared, np.ones(82, np.float32))[-2:]
    regular, lone = (dict(zip(R.MEASURES, row)) for row in rows)
    assert regular["first"] > 1
    assert regular["recurrent"] > 1.5 * lone["recurrent"] > 0
    unlikely = R.regularity(lexicon, trellis, compared, np.zeros(82, np.float32))
    assert not unlikely.any()
