"""Cognate judgements that stand in one cell beside their form."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..notes import Notes
from ..sounds.segments import morpheme_ranges

_BETWEEN_IDS = re.compile(r"\s*[,;]\s*|(?<=[\d?)])\s+(?=[-(]?\d)")
_WHOLE_NUMBER = re.compile(r"-?\d{1,15}(\.0+|(\.\d{1,15})?[eE]\+\d\d?)")  # as spreadsheets save it
_WIDE_SIGNS = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {
    ord("\N{MINUS SIGN}"): ord("-")
}
_DOUBTFUL = re.compile(r"\?+\s*([^?]*\w)|(\w[^?]*?)\s*\(?\?+\)?|\((\d+)\)")


class CellEntry(NamedTuple):
    form: int
    set_id: str
    span: str  # the range of segments, `first:last` from 1; empty for the whole form
    morpheme: int
    is_doubtful: bool


def listed_ids(cell: str, *, words: bool = False) -> list[str]:
    """With `words`, any space parts two IDs; otherwise "water A" is one.

    >>> listed_ids("2, 4"), listed_ids("7.0"), listed_ids("1 2?")
    (['2', '4'], ['7'], ['1', '2?'])
    """
    cell = cell if cell.isascii() else cell.translate(_WIDE_SIGNS)
    if _WHOLE_NUMBER.fullmatch(cell) and (number := Decimal(cell)) == int(number):
        return [str(int(number))]
    return re.findall(r"[^\s,;+]+", cell) if words else list(filter(None, _BETWEEN_IDS.split(cell)))


def without_doubt(set_id: str) -> str:
    """`20?`, `?20` and `(20)` are doubtful members of 20."""
    found = _DOUBTFUL.fullmatch(set_id)
    return next(filter(None, found.groups())) if found and not set_id.endswith("-?") else set_id


def name_morphemes(listed: Sequence[Sequence[str]], segments: Sequence[str]) -> bool:
    """Whether the forms with several IDs mostly have just as many morphemes."""
    several = [(ids, written) for ids, written in zip(listed, segments) if len(ids) > 1]
    fits = sum(len(ids) == len(morpheme_ranges(written.split())) for ids, written in several)
    return fits > len(several) / 2


def judgements_in(
    listed: Sequence[Sequence[str]],
    segments: Sequence[str],
    concepts: Sequence[object],
    by_morpheme: bool,
    form_ids: Sequence[str],
    notes: Notes,
) -> Iterator[CellEntry]:
    """Some authors number their uncertain sets apart, as ?1, ?2. So a mark in front is one of
    doubt only where the concept has the set without it."""
    sure = {(concept, each) for concept, ids in zip(concepts, listed) for each in ids}
    for form, ids in enumerate(listed):
        spans = [""] * len(ids)  # a single ID stands for the whole form
        if by_morpheme and len(ids) > 1:
            ranges = morpheme_ranges(segments[form].split(), len(ids))
            spans = [f"{start + 1}:{end}" for start, end in ranges]
        if len(spans) != len(ids):
            notes.count("Forms left out, with more or fewer sets than morphemes", form_ids[form])
            continue
        for at, (written, span) in enumerate(zip(ids, spans)):
            set_id = without_doubt(written)
            set_id = (
                written if written[0] == "?" and (concepts[form], set_id) not in sure else set_id
            )
            yield CellEntry(form, set_id, span, at, set_id != written)
