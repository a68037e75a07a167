import numpy as np
import pytest

from lingpy_soundchange.simulation.phonology import (
    CLASSES,
    LAWS,
    Phonology,
    SimulatedLaw,
    random_law,
)
from lingpy_soundchange.sounds import CONSONANT, VOWEL, Inventory


@pytest.mark.parametrize(
    ("law", "before", "after"),
    [
        (SimulatedLaw("k", "tʃ", right="front vowel"), "k i k a", "tʃ i k a"),
        (SimulatedLaw("t", "d", "vowel", "vowel"), "t a t a t a t", "t a d a d a t"),
        (SimulatedLaw("h", "", "#"), "h a h", "a h"),
        (SimulatedLaw("a", "", "consonant", "#"), "m a", "m a"),
        (SimulatedLaw("p", "f"), "p a p", "f a f"),
    ],
)
def test_laws_apply_in_their_context(law, before, after):
    assert law.apply(tuple(before.split())) == tuple(after.split())


def test_all_sounds_are_ipa_of_the_right_kind():
    for name, kind in (("vowel", VOWEL), ("consonant", CONSONANT)):
        assert set(Inventory.of(CLASSES[name]).kinds[1:]) == {kind}
    used = {sound for law in LAWS for sound in (law.source, law.target)} - {""}
    assert used <= CLASSES["vowel"] | CLASSES["consonant"]


def test_words_and_laws_keep_to_the_inventory():
    rng = np.random.default_rng(1)
    for phonology in (Phonology.random(rng) for _ in range(30)):
        word = set(phonology.random_word(rng))
        assert word <= phonology.sounds and word & set(phonology.vowels)
        assert random_law(rng, phonology.sounds).source in phonology.sounds
