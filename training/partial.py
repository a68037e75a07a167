"""Where morphemes end, fitted to experts' boundaries and to compounds made of their words."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingpy_soundchange.cognates.morphemes import (
    best_places,
    boundary_features,
    gap_of,
    marked_starts,
    tone_starts,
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
_HIDDEN = (32, 16)
_FEW = 300  # cases. A lesson with fewer weighs less.
_BOUNDARY = -1
Words = dict[int, list[int]]  # by form: its sounds and boundaries


class Cases(NamedTuple):
    """The arrays are per place at which a morpheme might end."""

    rows: np.ndarray
    gap: np.ndarray
    is_cut: np.ndarray
    in_cut_gap: np.ndarray
    weight: float


def lessons(whole: Wordlist, random: np.random.Generator) -> Iterator[tuple[float, Wordlist]]:
    """Each with its weight. Tones are dropped, as they would give the boundaries away.

    After the words as they are come the simple ones, whose syllables recur by chance, and
    compounds of them; then the same for stems of just one syllable, and of just two.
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
    for stems, shares in ((simple, (0, 0.5, 1)), (one, (0.5, 1)), (two, (0.5, 1))):
        for share in shares:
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


def _cases(wordlist: Wordlist, weight: float) -> tuple[list[str], Cases]:
    places, features = boundary_features(replace(wordlist, morpheme=0 * wordlist.morpheme))
    rows = np.column_stack(list(features.values())).astype(np.float32)
    gap, is_cut = gap_of(wordlist)[places], marked_starts(wordlist)[places]
    return list(features), Cases(rows, gap, is_cut, np.isin(gap, gap[is_cut]), weight)


def fit_boundaries(data: Path, without: Collection[str] = ()) -> dict[str, Network]:
    """Each dataset weighs the same. `without` names families to leave out."""
    random, cases = np.random.default_rng(1), []
    for name in SEGMENTED:
        whole = open_source(data / "lexibank" / name, use_config=False).wordlist
        if families(whole, data).isdisjoint(without):
            for weight, wordlist in lessons(whole, random):
                inputs, found = _cases(wordlist, weight)
                cases.append(found)

    def fit(select: Callable[[Cases], tuple[np.ndarray, np.ndarray]]) -> Network:
        parts = []
        for each in cases:
            chosen, truth = select(each)
            weights = np.full(len(chosen), each.weight / max(len(chosen), _FEW))
            parts.append((each.rows[chosen], truth[chosen], weights))
        return fit_stage(inputs, *map(np.concatenate, zip(*parts)), _HIDDEN)

    where = fit(lambda each: (np.flatnonzero(each.in_cut_gap), each.is_cut))
    whether = fit(lambda each: (best_places(each.rows, each.gap, where), each.in_cut_gap))
    return {"where": where, "whether": whether}


def rebuild(data: Path) -> bytes:
    return weight_bytes(fit_boundaries(data), credit(*SEGMENTED))
