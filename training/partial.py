"""Where morphemes end, fitted to experts' boundaries and to compounds made of their words."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_soundchange.alignment.context import marked_starts
from lingpy_soundchange.cognates.morphemes import (
    best_places,
    boundary_features,
    gap_of,
    tone_starts,
    with_habits,
)
from lingpy_soundchange.data import Wordlist
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.weights import weight_bytes
from lingpy_soundchange.sounds import TONE, VOWEL

from .cognates import fit_stage
from .families import credit, families

SEGMENTED = """baf2 bodtkhobwa carvalhopurus deepadungpalaung dhakalsouthwesttibetic gaotb
girardprototakanan hsiuhmongmien lieberherrkhobwa liusinitic northperulex panobodyparts sagartst
starostinhmongmien tuled utoaztecan walworthpolynesian""".split()
# These mark few boundaries or just the endings. They show long words that are to stay whole.
SPARSE = """birchallchapacuran bowernpny crossandean gravinachadic leeainu nagarajakhasian
oskolskayatungusic pharaocoracholaztecan saenkoromance sidwellbahnaric""".split()
_SPARSE_WEIGHT, _SPARSE_LANGUAGES = 6, 30
_HIDDEN = (32, 16)
_FEW = 300  # cases. A lesson with fewer weighs less.
_BOUNDARY = -1
Words = dict[int, list[int]]  # by form: its sounds and boundaries


class Cases(NamedTuple):
    """The arrays are per place at which a morpheme might end."""

    wordlist: Wordlist
    form: np.ndarray
    rows: np.ndarray
    gap: np.ndarray
    is_cut: np.ndarray
    in_cut_gap: np.ndarray
    weight: float


def lessons(whole: Wordlist, random: np.random.Generator) -> Iterator[tuple[float, Wordlist]]:
    """Each with its weight. Tones are dropped, as they would give the boundaries away.

    After the words as they are come the simple ones, whose syllables recur by chance, and
    compounds of them; then the same for stems of just one syllable, of just two, and of either.
    """
    sounds, kinds = whole.sounds, whole.inventory.kinds
    opens = (marked_starts(whole) | tone_starts(whole)).tolist()
    words: Words = {}
    for form, sound, is_first in zip(sounds.row_of_value.tolist(), sounds.values.tolist(), opens):
        if kinds[sound] != TONE:
            words[form] = (
                [*words[form], *[_BOUNDARY] * is_first, sound] if form in words else [sound]
            )
    yield 4, _wordlist(whole, words)
    simple = {at: word for at, word in words.items() if _BOUNDARY not in word}
    one, two = (_clipped(simple, kinds, syllables) for syllables in (1, 2))
    is_long = random.random(len(whole.concepts)) < random.uniform(0.2, 0.7)
    mixed = one | {form: word for form, word in two.items() if is_long[whole.concept[form]]}
    for stems in (simple, one, two, mixed):
        for share in (0, 0.5, 1)[stems is one or stems is two :]:
            yield 1, _wordlist(whole, _compounded(whole, stems, share, random))


def _clipped(words: Words, kinds: np.ndarray, syllables: int) -> Words:
    """The first syllables of the words that have so many."""
    clipped = {}
    for form, word in words.items():
        shape = "".join("V" if kinds[sound] == VOWEL else "C" for sound in word)
        if found := re.match(f"(C*V){{{syllables}}}(C(?!V))?", shape):
            clipped[form] = word[: found.end()]
    return clipped


def _compounded(whole: Wordlist, stems: Words, share: float, random: np.random.Generator) -> Words:
    """In a few languages. A `share` of the concepts take a modifier, each in some languages.

    Half of the modifiers are bound, and so no word of the list.
    """
    languages = random.permutation(np.unique(whole.language))[: random.integers(4, 16)]
    cells = {at: (whole.language[at], whole.concept[at]) for at in stems}
    stem_for, size = {cell: stems[at] for at, cell in cells.items()}, len(whole.concepts)
    modifier, side = random.permutation(size), random.choice([-1, 1], size)
    usual = random.random(size) * (random.random(size) < share)
    bound, words = set(modifier[(usual > 0) & (modifier % 2 == 0)].tolist()), {}
    for at, (language, concept) in cells.items():
        if language in languages and concept not in bound:
            words[at], added = stems[at], stem_for.get((language, modifier[concept]))
            if added and random.random() < usual[concept]:
                one, other = (stems[at], added)[:: side[concept]]
                words[at] = [*one, _BOUNDARY, *other]
    return words


def _wordlist(whole: Wordlist, words: Words) -> Wordlist:
    forms, symbols = list(words), (*whole.inventory.symbols, "+")
    return Wordlist.build(
        whole.languages,
        whole.concepts,
        [whole.form_ids[form] for form in forms],
        whole.language[forms],
        whole.concept[forms],
        [" ".join(symbols[sound] for sound in word) for word in words.values()],
    )


def _cases(weight: float, wordlist: Wordlist, sparse: bool = False) -> tuple[list[str], Cases]:
    """Where marks are `sparse`, a long part that is the whole word elsewhere may well lack one."""
    places, features = boundary_features(replace(wordlist, morpheme=0 * wordlist.morpheme))
    rows = np.column_stack(list(features.values())).astype(np.float32)
    gap, is_cut = gap_of(wordlist)[places], marked_starts(wordlist)[places]
    doubtful = np.zeros(len(places), bool)
    for part, side in (("left", "before"), ("right", "after")) if sparse else ():
        is_long = features[f"syllables {side}"] > 0
        doubtful |= is_long & (features[f"{part} a word of the meaning"] > 0)
    form, in_cut_gap = wordlist.sounds.row_of_value[places], np.isin(gap, gap[is_cut])
    at = in_cut_gap | ~np.isin(gap, gap[doubtful])
    cases = Cases(wordlist, form[at], rows[at], gap[at], is_cut[at], in_cut_gap[at], weight)
    return list(features), cases


def _all_cases(data: Path, without: Collection[str]) -> Iterator[tuple[list[str], Cases]]:
    random = np.random.default_rng(1)
    for name in SEGMENTED + SPARSE:
        whole = open_source(data / "lexibank" / name, use_config=False).wordlist
        if not families(whole, data).isdisjoint(without):
            continue
        if name in SEGMENTED:
            yield from (_cases(*lesson) for lesson in lessons(whole, random))
        else:
            languages = random.permutation(len(whole.languages))[:_SPARSE_LANGUAGES]
            sample = whole.take(np.flatnonzero(np.isin(whole.language, languages)))
            yield _cases(_SPARSE_WEIGHT, next(lessons(sample, random))[1], sparse=True)


def _fit(
    inputs: Sequence[str], parts: Iterable[tuple[np.ndarray, np.ndarray, float]], *hidden: int
) -> Network:
    """Each part has rows, their truth, and a weight for them all."""
    weighed = [(x, y, np.full(len(y), weight / max(len(y), _FEW))) for x, y, weight in parts]
    return fit_stage(inputs, *map(np.concatenate, zip(*weighed)), hidden)


def fit_boundaries(data: Path, without: Collection[str] = ()) -> dict[str, Network]:
    """`without` names families to leave out."""
    found = list(_all_cases(data, without))
    inputs, cases = found[0][0], [each for _, each in found if len(each.rows)]
    parts = [(c.rows[c.in_cut_gap], c.is_cut[c.in_cut_gap], c.weight) for c in cases]
    where = _fit(inputs, parts, *_HIDDEN)
    chosen = [(each, best_places(each.rows, each.gap, where)) for each in cases]
    whether = _fit(inputs, [(c.rows[at], c.in_cut_gap[at], c.weight) for c, at in chosen], *_HIDDEN)
    parts = []
    for each, at in chosen:
        seen = with_habits(
            each.wordlist, each.form[at], dict(zip(inputs, each.rows[at].T)), whether
        )
        rows = np.column_stack(list(seen.values())).astype(np.float32)
        parts.append((rows, each.in_cut_gap[at], each.weight))
    return {"where": where, "whether": whether, "habits": _fit(list(seen), parts)}


def rebuild(data: Path) -> bytes:
    return weight_bytes(fit_boundaries(data), credit(*SEGMENTED, *SPARSE))
