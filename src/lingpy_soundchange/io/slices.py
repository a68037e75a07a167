"""Which sounds of a form a partial cognate judgement covers."""

import re

import numpy as np

from ..data import Wordlist
from ..errors import SoundChangeError
from ..notes import Notes
from ..sounds import TONE

_MOST = 0.75


def morpheme_counts(wordlist: Wordlist) -> np.ndarray:
    last = np.append(wordlist.morpheme, 0)[wordlist.sounds.offsets[1:] - 1]
    return np.where(wordlist.sounds.lengths > 0, last + 1, 0)


def covered_sounds(
    wordlist: Wordlist, form: np.ndarray, slices: list[str], unit: str, notes: Notes
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per judgement: its first sound, the one after its last, and whether it could be placed.

    `unit` is "segments" or "morphemes" where that is certain. Otherwise the data decide whether the
    numbers count segments, morphemes from 1 or morphemes from 0, or are no index at all, so that
    only the order of a form's rows tells the morphemes apart.
    """
    start, stop = np.zeros(len(form), np.int64), wordlist.sounds.lengths[form]
    found = np.ones(len(form), bool)
    sliced = np.array(list(map(bool, slices)), bool) if any(slices) else False
    rows = np.flatnonzero(sliced & (form >= 0) & (stop > 0))
    if not len(rows):
        return start, stop, found
    numbers = [[int(n) for n in re.findall(r"\d{1,9}", slices[row])] or [-1] for row in rows]
    low, high = np.array(list(map(min, numbers))), np.array(list(map(max, numbers)))
    morphemes = morpheme_counts(wordlist)[form[rows]]
    base = int((low == 0).sum() <= (high == morphemes).sum())
    fits = (low >= base) & (high - base < morphemes)
    by_segment = unit == "segments"
    if not unit and any(":" in slices[row] or " " in slices[row] for row in rows):
        first, end = _bounds(wordlist, wordlist.token, form[rows], low - 1, high)
        by_segment = fits.mean() < 0.5 or _are_morphemes(wordlist, first, end).mean() >= fits.mean()
    if by_segment:
        base = 1
    elif fits.mean() < _MOST and not unit:
        low = high = _order_within_form(form[rows], morphemes)
        base = 0
        if (low < 0).mean() > 0.5:
            raise SoundChangeError(
                f"Cannot tell which morpheme the cognate judgements mean: form "
                f"{wordlist.form_ids[form[rows[fits.argmin()]]]} has {morphemes[fits.argmin()]} "
                f"and the index is {slices[rows[fits.argmin()]]!r}. Number morphemes from 1."
            )
        notes.say("The morpheme index is no index; judgements are matched to morphemes in order")

    counted = wordlist.token if by_segment else wordlist.morpheme
    first, end = _bounds(wordlist, counted, form[rows], low - base, high - base + 1)
    start[rows], stop[rows] = (each - wordlist.sounds.offsets[form[rows]] for each in (first, end))
    found[rows] = (low >= base) & (stop[rows] > start[rows])
    if not found.all():
        example = wordlist.form_ids[form[found.argmin()]]
        notes.count(
            "Judgements left out, of a morpheme that the form lacks", example, (~found).sum()
        )
    for row in (row for row in rows.tolist() if " " in slices[row]):
        edges = [int(n) for part in slices[row].split() for n in _ends(part)]
        if any(right > left + 1 for left, right in zip(edges[1::2], edges[2::2])):
            text = "Slices with a hole, read from their first segment to their last"
            notes.count(text, wordlist.form_ids[form[row]])
    return start, stop, found


def _bounds(
    wordlist: Wordlist, counted: np.ndarray, form: np.ndarray, *numbers: np.ndarray
) -> list[np.ndarray]:
    """Where in all sounds each form reaches a number of the segments or morphemes `counted`."""
    stride = int(counted.max()) + 2
    keys = wordlist.sounds.row_of_value * stride + counted
    return [np.searchsorted(keys, form * stride + np.clip(n, 0, stride - 1)) for n in numbers]


def _are_morphemes(wordlist: Wordlist, first: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Whether these stretches of sounds start and end where a morpheme or a toned syllable does."""
    edge = np.diff(wordlist.morpheme, prepend=-1, append=-1) != 0
    edge[wordlist.sounds.offsets] = True
    edge[1:] |= wordlist.inventory.kinds[wordlist.sounds.values] == TONE
    return edge[first] & edge[end] & (end > first)


def _ends(part: str) -> list[str]:
    numbers = re.findall(r"\d{1,9}", part)
    return numbers[:1] + numbers[-1:]


def _order_within_form(form: np.ndarray, morphemes: np.ndarray) -> np.ndarray:
    """Per row its rank among those of its form; -1 unless there is one row per morpheme."""
    order, ranks = np.argsort(form, kind="stable"), np.empty(len(form), int)
    ranks[order] = np.arange(len(form)) - np.searchsorted(form[order], form[order])
    return np.where(np.bincount(form)[form] == morphemes, ranks, -1)
