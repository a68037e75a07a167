"""Which sounds of a form a partial cognate judgement covers."""

import re
from collections import Counter

import numpy as np

from ..data import Wordlist
from ..errors import SoundChangeError
from ..notes import Notes

UNMATCHED_MORPHEMES = "Forms left out, with more or fewer sets than morphemes"
_MOST = 0.9


def morpheme_counts(wordlist: Wordlist) -> np.ndarray:
    last = np.append(wordlist.morpheme, 0)[wordlist.sounds.offsets[1:] - 1]
    return np.where(wordlist.sounds.lengths > 0, last + 1, 0)


def covered_sounds(
    wordlist: Wordlist, form: np.ndarray, slices: list[str], count_segments: bool, notes: Notes
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per judgement: its first sound, the one after its last, and whether it could be placed.

    The data decide whether the numbers count segments, morphemes from 1 or morphemes from 0,
    or are no index at all, so that only the order of a form's rows tells the morphemes apart.
    """
    start, stop = np.zeros(len(form), np.int64), wordlist.sounds.lengths[form]
    found = np.ones(len(form), bool)
    rows = np.flatnonzero(np.array(list(map(bool, slices)), bool) & (form >= 0) & (stop > 0))
    if not len(rows):
        return start, stop, found
    numbers = [[int(n) for n in re.findall(r"\d{1,9}", slices[row])] or [-1] for row in rows]
    low, high = np.array(list(map(min, numbers))), np.array(list(map(max, numbers)))
    morphemes = morpheme_counts(wordlist)[form[rows]]
    ranges = any(":" in slices[row] for row in rows)

    unit, base = wordlist.morpheme, int((low == 0).sum() <= (high == morphemes).sum())
    fits = (low >= base) & (high - base < morphemes)
    if (count_segments and ranges and not fits.all()) or (
        fits.mean() < _MOST and (count_segments or ranges)
    ):
        unit, base = wordlist.token, 1
    elif fits.mean() < _MOST:
        low = high = _order_within_form(form[rows], morphemes)
        base = 0
        if (low < 0).mean() > 0.5:
            raise SoundChangeError(
                f"Cannot tell which morpheme the cognate judgements mean: form "
                f"{wordlist.form_ids[form[rows[fits.argmin()]]]} has {morphemes[fits.argmin()]} "
                f"and the index is {slices[rows[fits.argmin()]]!r}. Number morphemes from 1."
            )
        notes.say("The morpheme index is no index; judgements are matched to morphemes in order")

    stride = int(unit.max()) + 2
    keys = wordlist.sounds.row_of_value * stride + unit
    first = wordlist.sounds.offsets[form[rows]]
    for bound, number in ((start, low - base), (stop, high - base + 1)):
        wanted = form[rows] * stride + np.clip(number, 0, stride - 1)
        bound[rows] = np.searchsorted(keys, wanted) - first
    found[rows] = (low >= base) & (stop[rows] > start[rows])
    if not found.all():
        example = wordlist.form_ids[form[found.argmin()]]
        notes.count(
            "Judgements left out, of a morpheme that the form lacks", example, (~found).sum()
        )
    for row in rows.tolist():
        edges = [int(n) for part in slices[row].split() for n in _ends(part)]
        if any(right > left + 1 for left, right in zip(edges[1::2], edges[2::2])):
            text = "Slices with a hole, read from their first segment to their last"
            notes.count(text, wordlist.form_ids[form[row]])
    return start, stop, found


def _ends(part: str) -> list[str]:
    numbers = re.findall(r"\d{1,9}", part)
    return numbers[:1] + numbers[-1:]


def _order_within_form(form: np.ndarray, morphemes: np.ndarray) -> np.ndarray:
    """Per row its rank among those of its form; -1 unless there is one row per morpheme."""
    totals, seen = Counter(form.tolist()), Counter[int]()
    ranks = []
    for index, count in zip(form.tolist(), morphemes.tolist()):
        ranks.append(seen[index] if totals[index] == count else -1)
        seen[index] += 1
    return np.array(ranks)
