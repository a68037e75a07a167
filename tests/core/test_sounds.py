import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from soundvectors import FeatureBundle, SoundVectors

from lingpy_soundchange import SoundChangeError
from lingpy_soundchange.io.catalogs import clts_resolver
from lingpy_soundchange.learning.weights import shipped
from lingpy_soundchange.notes import Notes
from lingpy_soundchange.sounds import (
    CONSONANT,
    FEATURES,
    TONE,
    UNKNOWN,
    VOWEL,
    Inventory,
    encode,
    sounds_of,
)
from lingpy_soundchange.sounds.distance import feature_distances
from lingpy_soundchange.sounds.segments import is_boundary


def spelled(word):
    encoded = encode([word])
    return encoded.inventory.spell(encoded.sounds)


@pytest.mark.parametrize(
    ("written", "sounds"),
    [
        ("a/b !c/d", "b d"),
        ("p x/∅ a x/", "p a"),
        ("+ p e + + a _ b +", "p e a b"),
        ("l o.ŋ", "l o ŋ"),
        ("p o./o k", "p o k"),
        ("x/o.ŋ a/b.c/d", "o ŋ b d"),
    ],
)
def test_segments_are_read_as_their_sounds(written, sounds):
    assert spelled(written) == sounds.split()


def test_no_morpheme_is_empty():
    assert encode(["+ p e + + a _ b +", "+ t"]).morpheme.tolist() == [0, 0, 1, 2, 0]


def test_tones_diphthongs_and_clusters_are_sounds():
    assert Inventory.of(["⁵⁵", "ai", "kp", "iau"]).kinds[1:].tolist() == [
        TONE,
        VOWEL,
        CONSONANT,
        VOWEL,
    ]


def test_one_sound_however_spelled_and_in_its_commonest_spelling():
    decomposed = unicodedata.normalize("NFD", "ã")
    assert (
        spelled(f"ã ã {decomposed} ˈa a a ʧ ʧ t͡ʃ a: aː aː") == "ã ã ã a a a ʧ ʧ ʧ aː aː aː".split()
    )


def test_unknown_symbols_are_reported_and_equal_only_themselves():
    notes = Notes()
    encoded = encode(["<?> st ∼ <<x>> <?> s"], notes=notes)
    assert len(set(encoded.sounds)) == 5
    assert encoded.inventory.kinds[encoded.inventory.index("<<x>>")] == UNKNOWN
    assert "Unknown symbols" in str(next(iter(notes)))


def test_an_accented_vowel_has_the_features_of_its_base_but_stays_apart():
    inventory = Inventory.of(["a", "á"])
    assert len(inventory) == 3
    assert (inventory.features[1] == inventory.features[2]).all()


def test_a_change_never_costs_nothing():
    distances = feature_distances(Inventory.of(["ə", "ɜ", "⁵¹", "⁵³", "p", "b"]))
    assert (distances + np.eye(7) > 0).all()
    assert (distances == distances.T).all()


def test_clts_resolves_what_the_shipped_table_lacks(data):
    notes = Notes()
    encoded = encode(["gʷʱ"], resolver=clts_resolver(data / "clts"), notes=notes)
    assert {"labialized", "breathy"} <= set(encoded.inventory.names[1].split())
    assert not list(notes)


def test_too_many_symbols_are_refused():
    with pytest.raises(SoundChangeError, match="separated by spaces"):
        encode([f"word{n}" for n in range(5000)])


@given(st.lists(st.text("ab+_/.∅ -", max_size=14), max_size=5))
def test_encoding_agrees_with_a_plain_loop(words):
    encoded = encode(words)
    for word, start, stop in zip(words, encoded.offsets, encoded.offsets[1:]):
        expected, morpheme, pending = [], 0, False
        for token, segment in enumerate(word.split()):
            pending |= is_boundary(segment)
            for sound in sounds_of(segment):
                morpheme, pending = morpheme + (pending and bool(expected)), False
                expected.append((encoded.inventory.index(sound), morpheme, token))
        found = zip(
            *(
                each[start:stop].tolist()
                for each in (encoded.sounds, encoded.morpheme, encoded.token)
            )
        )
        assert list(found) == expected


def test_the_shipped_vectors_are_those_of_soundvectors():
    assert tuple(field.name for field in FeatureBundle.fields()) == FEATURES
    usual = shipped("vectors")["sounds"]
    for name, vector in list(zip(usual.inputs, usual.weights["vectors"]))[::3]:
        assert tuple(vector) == SoundVectors().get_vec(name), name
    rare = Inventory.of(["ʙ̥ː"])
    assert rare.names[1] not in usual.inputs
    assert tuple(rare.features[1]) == SoundVectors().get_vec(rare.names[1])
