"""The sounds of each proto-language, laid out as the IPA lays them out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..data.mappings import grouped
from ..io.stored import Etymologies, our_rows
from ..sounds import sounds_of
from ..sounds.lookup import look_up

_PLACES = (
    "bilabial labio-dental linguolabial dental alveolar post-alveolar retroflex alveolo-palatal "
    "palatal labio-palatal velar labio-velar uvular pharyngeal epiglottal glottal"
).split()
_MANNERS = "stop implosive click affricate fricative nasal trill tap lateral approximant".split()
_BACKNESS = "front near-front central near-back back".split()
_HEIGHTS = "close near-close close-mid mid open-mid near-open open".split()
_CHARTS = (
    ("Consonants", "consonant", _MANNERS, _PLACES),
    ("Vowels", "vowel", _HEIGHTS, _BACKNESS),
)
_LISTS = {"diphthong": "diphthongs", "cluster": "clusters", "tone": "tones"}


class ProtoSound(NamedTuple):
    symbol: str
    tokens: int  # in the forms of the node
    confidence: str
    alternatives: str


class Chart(NamedTuple):
    title: str
    columns: list[str]
    rows: list[tuple[str, list[list[str]]]]  # a label, and the symbols in each column


def inventories(found: Etymologies) -> dict[int, list[ProtoSound]]:
    """By node, the commonest first. Counted in the forms, so that each sound has its sets."""
    assert found.tree
    columns = "Node_ID", "Symbol", "Confidence", "Alternatives"
    doubts = {row[:2]: row[2:] for row in our_rows(found.source, "phonemes.csv", *columns)}
    counts: dict[int, Counter[str]] = {}
    for forms in found.protoforms.values():
        for form in forms:
            counts.setdefault(form.node, Counter()).update(form.alignment.split())
    return {
        node: [
            ProtoSound(symbol, count, *doubts.get((found.tree.ids[node], symbol), ("", "")))
            for symbol, count in own.most_common()
            if sounds_of(symbol)
        ]
        for node, own in sorted(counts.items())
    }


@cache
def _cell(symbol: str) -> tuple[int, int, int]:
    """Its chart, row and column. Sounds that have no place in a chart are listed by kind."""
    words = look_up(symbol).name.split()
    kind = words[-1] if words else ""
    for chart, (_, noun, rows, columns) in enumerate(_CHARTS):
        row, column = (
            next((at for at, word in enumerate(axis) if word in words), -1)
            for axis in (rows, columns)
        )
        if kind == noun and min(row, column) >= 0:
            return chart, row, column
    return len(_CHARTS), [*_LISTS, kind].index(kind), 0


def chart_order(symbol: str) -> tuple[object, ...]:
    """Within a cell, voiceless before voiced and unrounded before rounded."""
    words = look_up(symbol).name.split()
    return *_cell(symbol), "voiced" in words, "rounded" in words, symbol


def charts(symbols: Sequence[str]) -> Iterator[Chart]:
    """Only the rows and columns that have a sound."""
    others = "Other sounds", "", [*_LISTS.values(), "unclassified"], ["symbols"]
    for chart, (title, _, row_names, column_names) in enumerate([*_CHARTS, others]):
        own = (each for each in sorted(symbols, key=chart_order) if _cell(each)[0] == chart)
        if cells := grouped((_cell(symbol)[1:], symbol) for symbol in own):
            rows, columns = (sorted(set(axis)) for axis in zip(*cells))
            yield Chart(
                title,
                [column_names[column] for column in columns],
                [(row_names[r], [cells.get((r, c), []) for c in columns]) for r in rows],
            )
