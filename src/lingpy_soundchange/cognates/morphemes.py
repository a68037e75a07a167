"""Words cut into morphemes: at the marked boundaries, or else where the data suggest them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..alignment.context import marked_starts
from ..alignment.counting import identify
from ..data import Ragged, Wordlist
from ..learning.network import Features, Network, Networks
from ..sounds import FEATURES, TONE, VOWEL
from .comparisons import skeletons
from .scorer import logistic

_MARKED = 0.03  # the share of words with a boundary from which the dataset is taken to mark them
_COMPOUNDS = 0.3  # the share of words from which they are common
_PRIOR_GAPS = 10  # what the whole dataset counts for in the habits of one language
_HASH = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Morphemes:
    whole: Wordlist
    opens: np.ndarray  # per sound of the wordlist: a morpheme starts there

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.flatnonzero(self.opens)

    @cached_property
    def form(self) -> np.ndarray:
        """Per morpheme, as are `start` and `stop`, which count the sounds of the form."""
        return self.whole.sounds.row_of_value[self._starts]

    @cached_property
    def start(self) -> np.ndarray:
        return self._starts - self.whole.sounds.offsets[self.form]

    @cached_property
    def stop(self) -> np.ndarray:
        return self.start + self.wordlist.sounds.lengths

    @cached_property
    def wordlist(self) -> Wordlist:
        """Each morpheme as a word of its own, with the meaning of the whole."""
        whole, sounds = self.whole, self.whole.sounds.values
        return replace(
            whole.take(self.form),
            sounds=Ragged(sounds, np.append(self._starts, len(sounds))),
            morpheme=whole.morpheme - whole.morpheme[self._starts][np.cumsum(self.opens) - 1],
            token=whole.token,
        )


def _mostly(wordlist: Wordlist, values: np.ndarray) -> float:
    return float(values[wordlist.sounds.lengths > 0].mean())


def _per_form(wordlist: Wordlist, wanted: np.ndarray) -> np.ndarray:
    """Per form: how many of its sounds are `wanted`, which is per sound of the inventory."""
    return np.bincount(wordlist.sounds.row_of_value, wanted[wordlist.sounds.values], len(wordlist))


def _tones(wordlist: Wordlist) -> np.ndarray:
    return _per_form(wordlist, wordlist.inventory.kinds == TONE)


def _syllabic(wordlist: Wordlist) -> np.ndarray:
    return wordlist.inventory.features[:, FEATURES.index("syl")] > 0


def _by_tones(wordlist: Wordlist) -> np.ndarray:
    """Per language: many of its words have just one tone. Where all have two, as in Mixtec, a tone
    ends no morpheme."""
    counts, size = _tones(wordlist), len(wordlist.languages)
    single, toned = (
        np.bincount(wordlist.language, each, size) for each in (counts == 1, counts > 0)
    )
    return single > 0.15 * toned


def tone_starts(wordlist: Wordlist) -> np.ndarray:
    tone = wordlist.inventory.kinds[wordlist.sounds.values] == TONE
    return (
        np.roll(tone, 1)
        & ~tone
        & _by_tones(wordlist)[wordlist.language[wordlist.sounds.row_of_value]]
    )


def compounds_are_common(wordlist: Wordlist) -> bool:
    """By boundaries and tones alone. An ending of one sound makes no compound."""
    morphemes = Morphemes(wordlist, marked_starts(wordlist) | tone_starts(wordlist))
    parts = morphemes.wordlist
    is_stem = (_per_form(parts, parts.inventory.kinds == VOWEL) > 0) & (parts.sounds.lengths > 1)
    stems = np.bincount(morphemes.form, is_stem, len(wordlist))
    return _mostly(wordlist, stems > 1) >= _COMPOUNDS


def cut(wordlist: Wordlist, networks: Networks) -> Morphemes:
    """Between each two vowels, one network picks a place, and two others whether to cut there."""
    opens, owner = marked_starts(wordlist), wordlist.sounds.row_of_value
    if _mostly(wordlist, np.bincount(owner, opens, len(wordlist)) > 1) >= _MARKED:
        return Morphemes(wordlist, opens)
    places, features = boundary_features(wordlist)
    if len(places):
        rows = np.column_stack(list(features.values()))
        best = best_places(rows, gap_of(wordlist)[places], networks["where"].taking(features))
        places, form = places[best], owner[places[best]]
        signs = dict(zip(features, rows[best].T))
        habits = with_habits(wordlist, form, signs, networks["whether"])
        log_odds = networks["habits"].taking(habits)(np.column_stack(list(habits.values())))[:, 0]
        # Words that look alike are cut alike, or their parts would not match.
        before, after = (
            np.exp(signs[f"syllables {side}"]).round().astype(int) for side in ("before", "after")
        )
        alike = identify(wordlist.concept[form], skeletons(wordlist)[form], before, after)
        toned = (_tones(wordlist) > 0) & _by_tones(wordlist)[wordlist.language]
        opens[places[(np.bincount(alike, log_odds)[alike] > 0) & ~toned[form]]] = True
    return Morphemes(wordlist, opens | tone_starts(wordlist))


def with_habits(wordlist: Wordlist, form: np.ndarray, signs: Features, judge: Network) -> Features:
    """Per gap of a `form`: the log-odds of a cut by its own signs, and how its language behaves.

    Only a linear model sees the habits. A network would cut every syllable of any language that has
    many monosyllables, as those that it has learned from are compounding ones.
    """
    log_odds = judge.taking(signs)(np.column_stack(list(signs.values())))[:, 0]
    language, syllables = wordlist.language[form], _per_form(wordlist, _syllabic(wordlist))

    def usual(values: np.ndarray, of: np.ndarray = language) -> np.ndarray:
        totals = np.bincount(of, values) + _PRIOR_GAPS * values.mean()
        return (totals / (np.bincount(of) + _PRIOR_GAPS))[language]

    return {
        "log-odds": log_odds,
        "cuts": usual(logistic(log_odds)),
        "monosyllables": usual(syllables[syllables > 0] == 1, wordlist.language[syllables > 0]),
        "codas end words": usual(signs["coda ends words"]),
        "onsets open words": usual(signs["onset opens words"]),
    }


def best_places(rows: np.ndarray, gap: np.ndarray, network: Network) -> np.ndarray:
    """Per gap: the row that scores highest."""
    order = np.lexsort((-network(rows)[:, 0], gap))
    return order[np.diff(gap[order], prepend=-1) != 0]


def gap_of(wordlist: Wordlist) -> np.ndarray:
    """Per sound: a number for the stretch between two vowels that the place before it lies in."""
    vowel = _syllabic(wordlist)[wordlist.sounds.values]
    return np.cumsum(vowel) - vowel + wordlist.sounds.row_of_value


def _stretches(values: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """A hash of each stretch of `values`, in which zeros do not count."""
    count = np.append(0, np.cumsum(values > 0))
    powers = np.cumprod(np.full(len(values) + 1, _HASH))
    sums = np.append(np.uint64(0), np.cumsum(values.astype(np.uint64) * powers[count[:-1]]))
    return (sums[stop] - sums[start]) * powers[len(values) - count[start]]


def _count(keys: np.ndarray, among: np.ndarray) -> np.ndarray:
    ranked = np.sort(among)
    return ranked.searchsorted(keys, "right") - ranked.searchsorted(keys)


def boundary_features(wordlist: Wordlist) -> tuple[np.ndarray, Features]:
    """The sounds before which a morpheme might end, and the signs that one does, tones aside."""
    inventory, sounds = wordlist.inventory, wordlist.sounds
    kept = np.flatnonzero(inventory.kinds[sounds.values] != TONE)
    words = Ragged(sounds.values[kept], kept.searchsorted(sounds.offsets))
    owner, has = words.row_of_value, dict(zip(FEATURES, inventory.features.T > 0))
    vowel = has["syl"][words.values]
    vowels = np.append(0, np.cumsum(vowel))
    first, end, every = words.offsets[owner], words.offsets[owner + 1], np.arange(len(owner))
    at = np.flatnonzero((vowels[every] > vowels[first]) & (vowels[end] > vowels[every]))
    form, first, end = owner[at], first[at], end[at]
    language, concept = wordlist.language.astype(np.uint64), wordlist.concept.astype(np.uint64)
    speakers = np.bincount(wordlist.concept)[wordlist.concept[form]]
    syllables = np.diff(vowels[words.offsets])
    sizes = np.bincount(wordlist.language)
    features = {
        "syllables before": np.log(vowels[at] - vowels[first]),
        "syllables after": np.log(vowels[end] - vowels[at]),
        "after a vowel": vowel[at - 1],
        "before a vowel": vowel[at],
        "before a cluster": ~vowel[at] & ~vowel[np.minimum(at + 1, end - 1)],
        "between like sounds": words.values[at] == words.values[at - 1],
    }
    rough = identify(*(has[name] for name in ("lab", "cor", "nas", "son"))) + 2
    rough = np.where(has["syl"], 1, rough)
    whole = words.offsets[:-1], words.offsets[1:]
    nuclei = np.flatnonzero(vowel)
    before, after = nuclei[vowels[at] - 1], nuclei[vowels[at]]
    scopes = ("language", words.values, language), ("meaning", rough[words.values], concept)
    for scope, values, group in scopes:
        scale = 1 if scope == "language" else 10 / speakers
        entire = _stretches(values, *whole) + group
        left, right = (_stretches(values, *ends) + group[form] for ends in ((first, at), (at, end)))
        same = _count(entire[form], entire)
        features[f"a copy, by {scope}"] = left == right
        features[f"whole in the {scope}"] = np.log1p((same - 1) * scale)
        starts = _stretches(values, whole[0][owner], every + 1) + group[owner]
        ends = _stretches(values, every, whole[1][owner]) + group[owner]
        for side, own, other, longer, edges in (
            ("left", left, right, starts[after], starts),
            ("right", right, left, ends[before], ends),
        ):
            counts = {
                "a word of": _count(own, entire),
                "recurs in": _count(own, edges) - same,
                "recurs with the next vowel in": _count(longer, edges) - same,
                "on the other side in": _count(own, other),
            }
            for name, count in counts.items():
                features[f"{side} {name} the {scope}"] = np.log1p(count.clip(0) * scale)
    voiced = np.flatnonzero(syllables)
    opening, closing = nuclei[vowels[whole[0][voiced]]], nuclei[vowels[whole[1][voiced]] - 1]
    for name, own, at_edges in (
        ("coda ends words", (before + 1, at), (closing + 1, whole[1][voiced])),
        ("rhyme ends words", (before, at), (closing, whole[1][voiced])),
        ("onset opens words", (at, after), (whole[0][voiced], opening)),
        ("onset and vowel open words", (at, after + 1), (whole[0][voiced], opening + 1)),
    ):
        keys = _stretches(words.values, *own) + language[form]
        seen = _count(keys, _stretches(words.values, *at_edges) + language[voiced])
        features[name] = np.log((seen + 0.5) / (_count(keys, keys) + 0.5)) / 2
        features[f"{name}, how often"] = np.log((seen + 0.2) / sizes[wordlist.language[form]]) / 2
    features["left is long"], features["right is long"] = np.log(at - first), np.log(end - at)
    return kept[at], features
