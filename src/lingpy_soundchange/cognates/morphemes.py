"""Words cut into morphemes: at the marked boundaries, or else where the data suggest them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..alignment.counting import identify
from ..data import Ragged, Wordlist
from ..learning.network import Network
from ..sounds import FEATURES, TONE, VOWEL

_MARKED = 0.03  # the share of words with a boundary from which the dataset is taken to mark them
_COMPOUNDS = 0.3  # the share of words from which they are common
_ALONE = np.log1p(2)  # a part of three sounds that a fifth of the languages have as the whole word
_FEW_SHORT = 0.05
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


def marked_starts(wordlist: Wordlist) -> np.ndarray:
    words = wordlist.sounds
    return (np.diff(words.row_of_value, prepend=-1) != 0) | (
        np.diff(wordlist.morpheme, prepend=0) != 0
    )


def _mostly(wordlist: Wordlist, per_form: np.ndarray) -> float:
    return float(per_form[wordlist.sounds.lengths > 0].mean())


def _by_tones(wordlist: Wordlist) -> np.ndarray:
    """Per language: many of its words have just one tone. Where all have two, as in Mixtec, a tone
    ends no morpheme."""
    words, size = wordlist.sounds, len(wordlist.languages)
    counts = np.bincount(
        words.row_of_value, wordlist.inventory.kinds[words.values] == TONE, len(words)
    )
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
    parts = morphemes.wordlist.sounds
    vowels = np.bincount(
        parts.row_of_value, wordlist.inventory.kinds[parts.values] == VOWEL, len(parts)
    )
    stems = np.bincount(morphemes.form, (vowels > 0) & (parts.lengths > 1), len(wordlist))
    return _mostly(wordlist, stems > 1) >= _COMPOUNDS


def cut(wordlist: Wordlist, network: Network) -> Morphemes:
    opens, owner = marked_starts(wordlist), wordlist.sounds.row_of_value
    if _mostly(wordlist, np.bincount(owner, opens, len(wordlist)) > 1) >= _MARKED:
        return Morphemes(wordlist, opens)
    by_tone = tone_starts(wordlist)
    places, features = boundary_features(wordlist)
    if len(places):
        odds = network.taking(features)(np.column_stack(list(features.values())))[:, 0]
        # Without words of one syllable, syllables recur by chance: a part must be a word somewhere.
        is_word = np.any([each > 0 for name, each in features.items() if " a word " in name], 0)
        odds[(features["monosyllables"] < _FEW_SHORT) & ~is_word] = -10
        for side, other in (("left", "right"), ("right", "left")):
            stands_alone = features[f"{side} a word of the meaning"] > _ALONE
            long = np.minimum(features[f"{side} is long"], features[f"{other} is long"]) > 1
            odds[stands_alone & long] = np.maximum(odds[stands_alone & long], 0) + 2
        gap, vowel = (
            _gap_of(wordlist)[places],
            features["after a vowel"] & features["before a vowel"],
        )
        order = np.lexsort((-odds, gap))
        best = order[np.diff(gap[order], prepend=-1) != 0]  # of the places between two vowels
        # Where most words have one syllable, a syllable is a morpheme.
        likely = (np.bincount(gap, 1 / (1 + np.exp(-odds)))[gap] > 0.5) | (
            (features["monosyllables"] > 0.5) & ~vowel
        )
        chosen = places[best[likely[best]]]
        toned = np.bincount(owner, wordlist.inventory.kinds[wordlist.sounds.values] == TONE) > 0
        opens[
            chosen[~(toned[owner[chosen]] & _by_tones(wordlist)[wordlist.language[owner[chosen]]])]
        ] = True
    return Morphemes(wordlist, opens | by_tone)


def _gap_of(wordlist: Wordlist) -> np.ndarray:
    """Per sound: a number for the stretch between two vowels that the place before it lies in."""
    vowel = wordlist.inventory.features[wordlist.sounds.values, FEATURES.index("syl")] > 0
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


def boundary_features(wordlist: Wordlist) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The sounds before which a morpheme might end, and the signs that one does."""
    words, inventory = wordlist.sounds, wordlist.inventory
    owner, has = words.row_of_value, dict(zip(FEATURES, inventory.features.T > 0))
    vowel, tone = has["syl"][words.values], inventory.kinds[words.values] == TONE
    vowels = np.append(0, np.cumsum(vowel))
    first, end, every = words.offsets[owner], words.offsets[owner + 1], np.arange(len(owner))
    at = np.flatnonzero((vowels[every] > vowels[first]) & (vowels[end] > vowels[every]) & ~tone)
    form, first, end = owner[at], first[at], end[at]
    language, concept = wordlist.language.astype(np.uint64), wordlist.concept.astype(np.uint64)
    speakers = np.bincount(wordlist.concept)[wordlist.concept[form]]
    syllables = np.diff(vowels[words.offsets])
    sizes = np.bincount(wordlist.language)

    def of_language(values: np.ndarray) -> np.ndarray:
        return (np.bincount(wordlist.language, values) / sizes.clip(1))[wordlist.language[form]]

    features = {
        "monosyllables": of_language(syllables == 1),
        "long words": of_language(syllables > 2),
        "syllables before": np.log(vowels[at] - vowels[first]),
        "syllables after": np.log(vowels[end] - vowels[at]),
        "after a tone": tone[at - 1],
        "after a vowel": vowel[at - 1],
        "before a vowel": vowel[at],
        "before a cluster": ~vowel[at] & ~vowel[np.minimum(at + 1, end - 1)],
        "between like sounds": words.values[at] == words.values[at - 1],
    }
    rough = identify(*(has[name] for name in ("lab", "cor", "nas", "son"))) + 2
    rough = np.where(has["syl"], 1, rough) * (inventory.kinds != TONE)
    whole = words.offsets[:-1], words.offsets[1:]
    scopes = ("language", words.values, language), ("meaning", rough[words.values], concept)
    for scope, values, group in scopes:
        entire, scale = (
            _stretches(values, *whole) + group,
            1 if scope == "language" else 10 / speakers,
        )
        left, right = (_stretches(values, *ends) + group[form] for ends in ((first, at), (at, end)))
        same = _count(entire[form], entire)
        features[f"a copy, by {scope}"] = left == right
        features[f"whole in the {scope}"] = np.log1p((same - 1) * scale)
        for side, own, other in (("left", left, right), ("right", right, left)):
            features[f"{side} a word of the {scope}"] = np.log1p(_count(own, entire) * scale)
            features[f"{side} recurs in the {scope}"] = np.log1p(
                (_count(own, own) - same).clip(0) * scale
            )
            features[f"{side} on the other side in the {scope}"] = np.log1p(
                _count(own, other) * scale
            )
    for name, start, stop, edge in (
        ("ends words", at - 1, at, (whole[1] - 1, whole[1])),
        (
            "rhyme ends words",
            np.maximum(at - 2, first),
            at,
            (np.maximum(whole[1] - 2, whole[0]), whole[1]),
        ),
        ("opens words", at, at + 1, (whole[0], np.minimum(whole[0] + 1, whole[1]))),
        (
            "onset opens words",
            at,
            np.minimum(at + 2, end),
            (whole[0], np.minimum(whole[0] + 2, whole[1])),
        ),
    ):
        own = _stretches(words.values, start, stop) + language[form]
        at_edges = _count(own, _stretches(words.values, edge[0].clip(0), edge[1]) + language)
        features[name] = np.log((at_edges + 0.5) / (_count(own, own) + 0.5)) / 2
    features["left is long"], features["right is long"] = np.log(at - first), np.log(end - at)
    return at, features
