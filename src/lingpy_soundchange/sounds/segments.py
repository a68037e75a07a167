"""Written segments to sounds: slashes, groups, boundaries and spelling variants."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..errors import SoundChangeError
from ..limits import MAX_SOUNDS
from ..notes import Notes
from .inventory import Inventory
from .lookup import Resolver, look_up

BOUNDARIES = frozenset("+_#")
_END = "\ud800"  # of a word; no decoded text holds a lone surrogate
_NO_SOUND = BOUNDARIES | {"", "∅", "Ø", "-", "(", ")", "ˈ", "ˌ"}


def _value(segment: str) -> str:
    return segment.rpartition("/")[2]


def is_boundary(segment: str) -> bool:
    return _value(segment) in BOUNDARIES


def is_unknown(segment: str) -> bool:
    """EDICTOR's mark for a sound that is to count as missing data, as in `!t/Ø`."""
    return _value(segment) == "Ø"


def morpheme_ranges(tokens: Sequence[str], count: int = 0) -> list[tuple[int, int]]:
    """The start and end of each morpheme. As in LingPy, a tone ends one too, if it takes that to
    reach `count` morphemes.

    >>> morpheme_ranges("t u ⁵⁵ p e ²¹ +".split(), 2)
    [(0, 3), (3, 6)]
    """
    ranges: list[tuple[int, int]] = []
    for after_tones in (False, True):
        if after_tones and len(ranges) >= count:
            break
        ranges, start = [], 0
        for at, token in enumerate([*tokens, "+"]):
            end = at + (after_tones and _is_tone(token))
            if end > at or is_boundary(token):
                ranges += [(start, end)] * (end > start)
                start = at + 1
    return ranges


@lru_cache(maxsize=2**12)
def _is_tone(segment: str) -> bool:
    return look_up(_value(segment)).name.endswith(" tone")


def sounds_of(segment: str) -> list[str]:
    """The sounds that one written segment stands for.

    >>> sounds_of("!a/b"), sounds_of("o.ŋ"), sounds_of("x/∅"), sounds_of("+")
    (['b'], ['o', 'ŋ'], [], [])
    """
    parts = segment.replace("./", "/").split(".")  # a dot before the slash is in the spelling
    if "/" in segment and not any("/" in part for part in parts[1:]):
        parts = _value(segment).split(".")  # a/b.c is the group b.c, but a/b.c/d is b.d
    return [_value(part) for part in parts if _value(part) not in _NO_SOUND]


@dataclass(frozen=True, eq=False)
class Encoded:
    inventory: Inventory
    sounds: np.ndarray
    offsets: np.ndarray
    morpheme: np.ndarray
    token: np.ndarray


def encode(
    words: Sequence[str],
    *,
    uncounted: np.ndarray | None = None,
    resolver: Resolver | None = None,
    notes: Notes | None = None,
) -> Encoded:
    """Words of space-separated segments as one array of sounds. No morpheme is empty.

    The words marked as `uncounted` have no say in the order and the spelling of the sounds.
    """
    tokens = f" {_END} ".join(["", *words, ""]).split()
    type_of = {token: index for index, token in enumerate(dict.fromkeys(tokens), -1)}
    types = np.fromiter(map(type_of.__getitem__, tokens), np.int32, len(tokens))
    word_sizes, types = np.diff(np.flatnonzero(types < 0)) - 1, types[types >= 0]
    counted = types if uncounted is None else types[~np.repeat(uncounted, word_sizes)]
    counts = dict(zip(list(type_of)[1:], np.bincount(counted, minlength=len(type_of)).tolist()))
    spelled = {token: sounds_of(token) for token in counts}
    spellings: Counter[str] = Counter()
    for token, parts in spelled.items():
        for part in parts:
            spellings[part] += counts[token]
    inventory, sound_of = _inventory(spellings, resolver, notes if notes is not None else Notes())

    type_sizes = np.array([len(parts) for parts in spelled.values()], np.int64)
    type_sounds = np.array([sound_of[p] for parts in spelled.values() for p in parts], np.int32)
    type_is_boundary = np.array([is_boundary(token) for token in counts], bool)

    sizes = type_sizes[types]
    source = np.repeat(np.arange(len(types)), sizes)  # per sound: its token
    within = np.arange(len(source)) - (np.cumsum(sizes) - sizes)[source]
    sounds = type_sounds[(np.cumsum(type_sizes) - type_sizes)[types[source]] + within]
    word = np.repeat(np.arange(len(words)), word_sizes)[source]
    offsets = np.searchsorted(word, np.arange(len(words) + 1))

    boundaries_before = np.cumsum(type_is_boundary[types])[source]
    morphemes_before = np.cumsum(np.diff(boundaries_before, prepend=0) > 0)
    morpheme: np.ndarray = morphemes_before - morphemes_before[offsets[word]]
    token_in_word = source - (np.cumsum(word_sizes) - word_sizes)[word]
    return Encoded(
        inventory, sounds, offsets, morpheme.astype(np.int32), token_in_word.astype(np.int32)
    )


def _inventory(
    spellings: Counter[str], resolver: Resolver | None, notes: Notes
) -> tuple[Inventory, dict[str, int]]:
    """Sounds by falling frequency, each under its commonest spelling."""
    if len(spellings) > MAX_SOUNDS:
        raise SoundChangeError(
            f"The segments hold {len(spellings):,} different symbols; the limit is {MAX_SOUNDS:,}. "
            "Check that the sounds of each word are separated by spaces."
        )
    found = {spelling: look_up(spelling, resolver) for spelling in spellings}
    totals: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for spelling in sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling)):
        sound, times = found[spelling], spellings[spelling]
        totals[sound.key] += times
        first = usual.setdefault(sound.key, spelling)
        if unicodedata.normalize("NFC", first) != unicodedata.normalize("NFC", spelling):
            notes.count("Segments read as another spelling", f"{spelling} = {first}", times)
        if not sound.name:
            notes.count("Unknown symbols, each equal only to itself", spelling, times)
        elif not sound.exact:
            notes.count("Segments outside CLTS, given their nearest features", spelling, times)
    keys = sorted(totals, key=lambda key: (-totals[key], key))
    inventory = Inventory.from_sounds(
        [usual[key] for key in keys], [found[usual[key]] for key in keys]
    )
    index = {key: position for position, key in enumerate(keys, 1)}
    return inventory, {spelling: index[sound.key] for spelling, sound in found.items()}
