"""The sound-change model's scores, in the forms that LingPy's own aligners take."""

from functools import cache, lru_cache

import lingpy
import numpy as np
from lingpy.algorithm import misc
from lingpy.settings import rcParams

from ..change import load_model
from ..sounds import TONE, UNKNOWN, VOWEL, Inventory, sounds_of
from ..sounds.distance import feature_distances
from ..sounds.segments import is_boundary

NAME = "soundchange"
# A segment's class is that of the nearest of these sounds, and a class scores as its first sound.
# LexStat saves classes in its files, so the list may only grow at its end. One class per segment
# would make LexStat's dense matrices too large.
_CLASSES = """
    p b f v m w t d θ,ð ts dz s z n l,ʎ,ɬ r tʃ,tɕ,c dʒ,dʑ,ɟ ʃ,ɕ,ç ʒ,ʑ ɲ j k g x,χ ɣ,ʁ ŋ q ʔ h
    i y ɨ u e ø ə o,ɔ a,ɑ,ɐ ⁵⁵ ³³ ¹¹ ³⁵ ⁵¹
"""
_CLASS_OF = {sound: n for n, each in enumerate(_CLASSES.split()) for sound in each.split(",")}
PROTOTYPES = tuple(each.partition(",")[0] for each in _CLASSES.split())
_FIRST_CLASS = 0xE000  # private use: LexStat corrupts classes longer than one character
_BOUNDARY, _UNKNOWN, _GAP = "_", "0", "X"  # as in LingPy's models
_SAME, _CLOSEST, _FARTHEST = 4.0, 3.5, -4.0  # log-odds
_TO_SCA = 2.5  # LingPy's gap penalties assume that equal consonants score 10
_NEVER = -20.0


def _scores(inventory: Inventory) -> np.ndarray:
    """On the scale of LingPy's SCA model, where vowels and tones count less than consonants."""
    scores = np.clip(load_model().similarity(inventory), _FARTHEST, _CLOSEST)
    np.fill_diagonal(scores, _SAME)
    vowel, tone = inventory.kinds == VOWEL, inventory.kinds == TONE
    scores[np.ix_(vowel, vowel)] = 1.2 + scores[np.ix_(vowel, vowel)] / 5
    scores[np.ix_(tone, tone)] = 0.4 + scores[np.ix_(tone, tone)] / 10
    return np.where(tone[:, None] == tone, scores * _TO_SCA, _NEVER).round(2)


class _Classes(dict[str, str]):
    """Raises KeyError for what is no sound; LingPy then tries the segment's first letter."""

    def __missing__(self, segment: str) -> str:
        if is_boundary(segment):
            return _BOUNDARY
        inventory = Inventory.of(_CLASS_OF).extended(sounds_of(segment)[:1])
        index = inventory.index(sounds_of(segment)[0]) if sounds_of(segment) else 0
        if not index or inventory.kinds[index] == UNKNOWN:
            raise KeyError(segment)
        classes = slice(1, len(_CLASS_OF) + 1)
        other_kind = inventory.kinds[classes] != inventory.kinds[index]
        nearest = (feature_distances(inventory)[index, classes] + other_kind).argmin()
        return self.setdefault(segment, chr(_FIRST_CLASS + list(_CLASS_OF.values())[nearest]))

    def __contains__(self, segment: object) -> bool:
        try:
            return isinstance(segment, str) and bool(self[segment])
        except KeyError:
            return False


class SoundChangeModel(lingpy.Model):
    def __init__(self) -> None:  # LingPy's constructor wants a folder of files
        inventory = Inventory.of(PROTOTYPES)
        classes = [chr(_FIRST_CLASS + number) for number in range(len(PROTOTYPES))]
        matrix = np.pad(_scores(inventory)[1:, 1:], (0, 3))
        matrix[-1, :-3] = matrix[:-3, -1] = _NEVER
        self.name, self.converter = NAME, _Classes()
        self.scorer = misc.ScoreDict([*classes, _UNKNOWN, _GAP, _BOUNDARY], matrix.tolist())
        self.vowels, self.tones = (
            "".join(each for each, its in zip(classes, inventory.kinds[1:]) if its == kind)
            for kind in (VOWEL, TONE)
        )
        self.info = {
            "description": "Sound classes scored by a neural model of sound change",
            "source": "Rubehn (2022)",
            "compiler": "lingpy_soundchange",
            "date": "unknown",
            "vowels": self.vowels,
            "tones": self.tones,
        }


@cache
def lingpy_model() -> SoundChangeModel:
    return SoundChangeModel()


def register() -> SoundChangeModel:
    """Make `model="soundchange"` work throughout LingPy. No default of LingPy's changes."""
    rcParams[NAME] = lingpy_model()
    return lingpy_model()


class SegmentScorer:
    """Scores any two segments: `scorer["p", "f"]`. Not a dict, as LingPy drops an empty one."""

    def __init__(self, scale: float) -> None:
        self.scale = scale

    def __getitem__(self, pair: tuple[str, str]) -> float:
        return self.scale * _segment_score(*pair)


def segment_scorer(scale: float = 1.0) -> SegmentScorer:
    """For `scorer=` of `pw_align`, `nw_align` and `sw_align`, and `scoredict=` of `Multiple`.

    Equal consonants score `10 * scale`.
    """
    return SegmentScorer(scale)


@lru_cache(maxsize=2**18)
def _segment_score(one: str, other: str) -> float:
    sounds = [*sounds_of(one)[:1], *sounds_of(other)[:1]]
    if len(sounds) < 2:
        return _NEVER if sounds and (is_boundary(one) or is_boundary(other)) else 0.0
    inventory = Inventory.of(sorted(sounds))
    return float(_scores(inventory)[inventory.index(sounds[0]), inventory.index(sounds[1])])
