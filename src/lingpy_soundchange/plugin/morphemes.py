"""The morphemes of a word in a LingPy table, one for each of its partial cognate IDs."""

from collections.abc import Sequence
from itertools import groupby

from ..sounds import TONE, Inventory, sounds_of
from ..sounds.segments import is_boundary


def morphemes_of(segments: Sequence[str], count: int, split_on_tones: bool) -> list[list[str]]:
    """None is empty. Where boundaries give fewer than `count`, a tone ends a morpheme too.

    >>> morphemes_of("+ t u ⁵⁵ p e ²¹ + +".split(), 2, False)
    [['t', 'u', '⁵⁵'], ['p', 'e', '²¹']]
    """
    parts = [list(part) for marks, part in groupby(segments, is_boundary) if not marks]
    if len(parts) >= max(count, 2 * split_on_tones):
        return parts
    syllables: list[list[str]] = [[]]
    for segment in segments:
        if not is_boundary(segment):
            syllables[-1].append(segment)
        if is_boundary(segment) or TONE in Inventory.of(sounds_of(segment)).kinds:
            syllables.append([])
    return list(filter(None, syllables))
