"""The notation of rules, and the kernels that apply them against naive twins."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordlists import judge_module

from lingpy_soundchange import SoundChangeError
from lingpy_soundchange.data import Ragged
from lingpy_soundchange.laws.application import Cascade, derive
from lingpy_soundchange.laws.classes import SoundClasses
from lingpy_soundchange.laws.environments import SLOTS, Environments
from lingpy_soundchange.laws.gains import MISSING, SPARE, SPOILT, WRONG, site_gains
from lingpy_soundchange.laws.notation import Item, Rule, parse_rule, sequence
from lingpy_soundchange.laws.ordering import gains_by_position
from lingpy_soundchange.laws.stages import Branch
from lingpy_soundchange.sounds import Inventory

INVENTORY = Inventory.of("a i t k u e y p b d g s n ¹ ²".split())
CLASSES, SIZE = SoundClasses(INVENTORY), len(INVENTORY)
SOUND = st.integers(1, 4)
WORD = st.lists(SOUND, min_size=1, max_size=7)
CONTEXT = st.lists(
    st.builds(
        Item,
        st.sets(st.integers(0, 4), min_size=1).map(sorted).map(tuple),
        st.booleans(),
        st.just(""),
    ),
    max_size=3,
).map(tuple)


@st.composite
def rules(draw):
    source = tuple(
        Item(tuple(each))
        for each in draw(st.lists(st.lists(SOUND, min_size=1, unique=True), max_size=2))
    )
    target = list(sequence(draw(st.lists(SOUND, min_size=not source, max_size=3))))
    if source and target and draw(st.booleans()):
        target[0] = Item(tuple(draw(SOUND) for _ in source[0].sounds))
    return Rule(source, tuple(target), draw(CONTEXT), draw(CONTEXT))


def begins_with(items, sounds):
    if not items:
        return True
    first, fits = items[0], bool(sounds) and sounds[0] in items[0].sounds
    if first.repeated:
        return begins_with(items[1:], sounds) or (fits and begins_with(items, sounds[1:]))
    return fits and begins_with(items[1:], sounds[1:])


def naively(rule, word):
    word, result, at = [0, *word, 0], [], 1
    while at < len(word):
        applies = begins_with(rule.source + rule.right, word[at:]) and begins_with(
            rule.left[::-1], word[:at][::-1]
        )
        result += rule.outcome(word[at:]) if applies else ()
        result += [] if applies and rule.source else [word[at]]
        at += len(rule.source) if applies and rule.source else 1
    return result[:-1]


def applied(text, word):
    words = Ragged.from_rows([list(map(INVENTORY.index, word.split()))])
    return " ".join(INVENTORY.spell(derive([parse_rule(text, CLASSES)], words, SIZE).words[0]))


@pytest.mark.parametrize(
    ("rule", "word", "result"),
    [
        ("a i > e", "k a i t a", "k e t a"),
        ("∅ > e / # _ s", "s t a s", "e s t a s"),
        ("{p t k} > {b d g} / {a i} _ {a i}", "p a t a k i t", "p a d a g i t"),
        ("u > y / _ {s t}* i", "u s t i u n i", "y s t i u n i"),
        ("¹ > ² / # {b d} {a i n}* _", "b a n ¹", "b a n ²"),
        ("a > i / i _", "i a a", "i i a"),
        ("k→t/_front vowel", "k i k a", "t i k a"),
        ("voiceless stop -> ∅ / V _ {C #}", "a k t a p", "a t a"),
        ("a > e / _ not nasal", "a n a t a", "a n e t e"),
        ("V > ∅ / V C* _ #", "t a n u", "t a n"),
    ],
)
def test_examples(rule, word, result):
    assert applied(rule, word) == result


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("a e", "shape"),
        ("a > e > i", "shape"),
        ("a > e / i", "one _"),
        ("a > ", "write ∅"),
        ("∅ > ∅", "nothing"),
        ("{p t} > {b d g}", "same size"),
        ("a > {e i}", "same size"),
        ("{p t > b", "not closed"),
        ("{p t}* > b", "belong in the context"),
        ("ai > e", "put spaces"),
        ("a > e / _ liquid", "no liquid"),
        ("a > e / _" + " C*" * 50, "more than"),
    ],
)
def test_a_bad_rule_names_its_cause(rule, cause):
    with pytest.raises(SoundChangeError, match=cause):
        parse_rule(rule, CLASSES)


@given(st.lists(st.sampled_from([*"aik{}*_#∅>/VC ", " front ", "vowel", " > ", "\n"]), max_size=14))
def test_any_text_is_a_rule_or_a_message(parts):
    try:
        rule = parse_rule("".join(parts), CLASSES)
    except SoundChangeError as error:
        assert str(error)
    else:
        assert derive([rule], Ragged.from_rows([[1, 4, 2]]), SIZE).words.values.all()


@given(rules())
def test_a_written_rule_reads_back(rule):
    assert parse_rule(rule.spell(INVENTORY.symbols), CLASSES) == rule


@given(st.lists(rules(), max_size=3), WORD)
def test_rules_apply_as_their_naive_twin_does(cascade, word):
    derived = derive(cascade, Ragged.from_rows([word]), SIZE).words[0].tolist()
    for rule in cascade:
        word = naively(rule, word)
    assert derived == word


@given(rule=rules(), word=WORD)
def test_an_independent_scorer_reads_the_rules_alike(data, rule, word):
    theirs = judge_module(data).compile_rule(rule.spell(INVENTORY.symbols))
    assert theirs(INVENTORY.spell(word)) == INVENTORY.spell(naively(rule, word))


def test_no_rule_hangs_or_fills_the_memory():
    words = Ragged.from_rows([[1] * 250])
    assert not len(derive([parse_rule("a > e / _" + " V*" * 35 + " k", CLASSES)], words, SIZE).word)
    with pytest.raises(SoundChangeError, match="longer than"):
        derive([parse_rule("a > a a", CLASSES)] * 60, words, SIZE)


def branch_of(pairs):
    old, new = map(Ragged.from_rows, zip(*pairs))
    partner = [at if at < len(word) else -1 for word, reflex in pairs for at in range(len(reflex))]
    return Branch(old, new, np.array(partner), np.ones(len(pairs)), SIZE)


def distance(branch, cascade):
    """The edit distance of `gains`, by recursion."""
    derived, total = derive(cascade, branch.old, SIZE), 0

    def between(old, new):
        if not old or not new:
            return SPARE * len(old) + MISSING * len(new)
        (sound, place, changed), (reflex, partner) = old[0], new[0]
        step = 0 if sound == reflex else WRONG + SPOILT * changed if place == 2 * partner + 1 else 9
        return min(
            step + between(old[1:], new[1:]),
            SPARE + between(old[1:], new),
            MISSING + between(old, new[1:]),
        )

    olds = list(zip(derived.words.values, derived.place, derived.packed >> 15 & 1))
    news = list(zip(branch.new.values, branch.partner))
    for word in range(len(branch.old)):
        total += between(
            olds[slice(*derived.words.offsets[word : word + 2])],
            news[slice(*branch.new.offsets[word : word + 2])],
        )
    return total


SHORT = st.lists(SOUND, min_size=1, max_size=3)
TAME = rules().filter(lambda rule: rule.source and len(rule.target) <= len(rule.source))


@given(
    st.lists(TAME, min_size=1, max_size=4),
    st.lists(st.tuples(SHORT, SHORT), min_size=1, max_size=3),
)
def test_the_gain_of_each_position_is_that_of_trying_it(cascade, pairs):
    (*others, rule), branch, gains = cascade, branch_of(pairs), np.zeros(len(cascade))
    known = Cascade.of(cascade, SIZE), np.arange(len(others)), len(others)
    gains_by_position(*known, branch.start().pairs, branch.scratch, gains)
    tried = [distance(branch, [*others[:at], rule, *others[at:]]) for at in range(len(cascade))]
    assert gains == pytest.approx(distance(branch, others) - np.array(tried))


@given(SHORT.filter(lambda word: len(set(word)) == len(word)), SHORT, st.integers(0, 4))
def test_the_gain_of_a_site_is_that_of_changing_it(word, reflex, target):
    branch, changes = branch_of([(word, reflex)]), np.array([[word[0], 0, target, 0]])
    found = np.zeros(1, np.int64), np.zeros(1, np.int32), np.zeros(1, np.float32)
    by_sound = changes, changes[:, 0].searchsorted(np.arange(SIZE + 1))
    site_gains(
        Cascade.of([], SIZE), np.arange(0), branch.start().pairs, branch.scratch, by_sound, found
    )
    rule = Rule(sequence(word[:1]), sequence(filter(None, [target])))
    assert found[2][0] == pytest.approx(distance(branch, []) - distance(branch, [rule]), abs=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_a_found_environment_holds_just_where_its_rule_applies(seed):
    slot = [0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 7][seed % 13]
    random, environments = np.random.default_rng(seed), Environments(CLASSES)
    words = Ragged.from_rows(random.integers(1, SIZE, size) for size in random.integers(2, 8, 150))
    sites = np.flatnonzero(words.values == (source := SIZE - 1 if seed % 3 or slot == 7 else 1))
    junctions, slots = (
        (sites + words.row_of_value[sites]).astype(np.int32),
        environments.around(words, True),
    )
    gains = np.where(slots[junctions + (slot >= SLOTS), slot] % 3 == 1, 3, -3).astype("f4")
    best = environments.best(slots, (junctions, gains), 1, np.arange(SIZE))[1]
    events = derive(
        [Rule(sequence([source]), (), *environments.items(best, CLASSES.writable))], words, SIZE
    )
    changed = words.offsets[events.word] + events.event_place // 2
    assert changed.tolist() == sites[environments.within(slots, junctions, 1, best)].tolist()
