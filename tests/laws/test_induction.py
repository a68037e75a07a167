"""Laws are found from words and their reflexes, and then hold for words that were not seen."""

import numpy as np
import pytest

from lingpy_soundchange.data import Ragged
from lingpy_soundchange.laws.application import derive
from lingpy_soundchange.laws.induction import LawFinder
from lingpy_soundchange.laws.notation import parse_rule
from lingpy_soundchange.laws.stages import Branch
from lingpy_soundchange.reconstruction.stress import with_stressed
from lingpy_soundchange.sounds import Inventory

PLAIN = Inventory.of("a i u e o p t k b d g s m n l ʔ y tʃ ⁵⁵ ²¹".split())
INVENTORY = with_stressed(PLAIN, [("ˈ", vowel) for vowel in range(1, 6)])
FINDER = LawFinder(INVENTORY)


def words(shape, seed):
    random = np.random.default_rng(seed)
    kinds = {"C": "p t k b d g s m n l", "V": "a i u e o", "S": "ˈa ˈi ˈu ˈe ˈo", "T": "⁵⁵"}
    shapes = random.choice(shape.split(), 250)
    return Ragged.from_rows(
        [INVENTORY.index(random.choice(kinds[each].split())) for each in own] for own in shapes
    )


def found_from(laws, shape, **constraints):
    old = words(shape, 0)
    new = derive(laws, old, len(INVENTORY))
    partner = np.where(new.place % 2, new.place // 2, -1)
    return FINDER.find(
        Branch(old, new.words, partner, np.ones(len(old)), len(INVENTORY)), **constraints
    )[0]


def parsed(*texts):
    return [parse_rule(text, FINDER.classes) for text in texts]


def spelled(rules):
    return [rule.spell(INVENTORY.symbols, by_name=True) for rule in rules]


@pytest.mark.parametrize(
    ("shape", "laws"),
    [
        ("CVCV", ["k > ʔ", "t > k"]),
        ("CVCV CVCVC", ["{p t k} > {b d g} / vowel _ vowel"]),
        ("CVCV CVVCV", ["a i > e"]),
        ("CVCV CVCCV", ["u > y / _ consonant* i", "vowel > ∅ / _ #"]),
        ("CVCV CVC", ["k > tʃ / _ front vowel", "{e o} > a"]),
        ("CSCV CVCS", ["ˈe > i e"]),
        ("CSCVCV CVCSCV", ["unstressed vowel > ∅ / stressed vowel consonant _ consonant"]),
        ("CVT CVCT", ["⁵⁵ > ²¹ / # voiced stop V C* _", "{b d g} > {p t k}"]),
        ("CV CVC", ["∅ > ⁵⁵ / _ #", "⁵⁵ > ²¹ / stop _", "stop > ∅ / _ tone"]),
        ("CVC CCVC", ["∅ > e / # _ s consonant"]),
    ],
)
def test_the_laws_derive_new_words(shape, laws):
    true, unseen = parsed(*laws), words(shape, 1)
    found = found_from(true, shape)
    ours, theirs = (derive(rules, unseen, len(INVENTORY)).words for rules in (found, true))
    assert np.mean([np.array_equal(ours[at], theirs[at]) for at in range(len(unseen))]) > 0.97
    assert len(found) <= len(true) + 1


def test_a_chain_shift_is_ordered_and_a_class_is_named():
    laws = ["k > ʔ", "t > k", "s > tʃ / _ front vowel"]
    found = spelled(found_from(parsed(*laws), "CVCV"))
    assert set(found) == set(laws) and found.index(laws[0]) < found.index(laws[1])


def test_given_laws_stay_and_barred_ones_go():
    true, [useless] = parsed("k > ʔ", "p > b"), parsed("y > i")
    found = found_from(true, "CVCV", given=[useless, true[1]], barred=true[:1])
    assert spelled(found) == ["y > i", "p > b"]


def test_noise_gives_no_law():
    old, random = words("CVCV", 0), np.random.default_rng(1)
    new = old.with_values(np.where(random.random(1000) < 0.1, words("CVCV", 2).values, old.values))
    assert not FINDER.find(
        Branch(old, new, np.tile(np.arange(4), 250), np.ones(250), len(INVENTORY))
    )[0]
