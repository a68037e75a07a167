"""The cognate sets of a dataset: its own where it has them, else detected on the spot."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np

from ..data import CognateSets, Wordlist
from ..io.basis import SETS, WORDS, parts_of
from ..io.cldf import made_by
from ..io.source import Source
from ..io.tables import Column, Table
lazy from ..cognates import detect, morphemes, partial

PathArgument = str | PathLike[str] | None
ALIGNMENT = Column("Alignment", term="alignment")


@dataclass(frozen=True, eq=False)
class Judgements:
    source: Source
    sets: CognateSets
    detected: bool

    def tables(self) -> list[Table]:
        return cognate_tables(self.source, self.sets) if self.detected else []


def cognates_of(source: Source, seed: int = 1, command: str = "") -> Judgements:
    """Sets that another command has left in the output folder are used, so that results add up."""
    source.take_extended_judgements()
    if source.cognates is not None:
        return Judgements(source, source.cognates, False)
    source.require_segments()
    earlier = source.earlier
    if earlier and others_rest_on(earlier, SETS, command) and earlier.cognates is not None:
        source.notes.say(
            "The dataset has no cognate judgements; those in the output folder are used"
        )
        return Judgements(source, earlier.cognates, False)
    if morphemes.compounds_are_common(source.wordlist):
        source.notes.say(
            "The dataset has no cognate judgements and many compounds, so partial cognates were "
            "detected. For whole words, run soundchange.cognates first"
        )
        return Judgements(source, partial.detect_partial(source.wordlist, seed), True)
    source.notes.say("The dataset has no cognate judgements, so cognates were detected")
    return Judgements(source, detect(source.wordlist, seed=seed), True)


def note_forms_in_no_set(source: Source, sets: CognateSets) -> None:
    unjudged = source.wordlist.attested.copy()
    unjudged[sets.form] = False
    example = source.wordlist.form_ids[int(unjudged.argmax())]
    source.notes.count("Forms in no cognate set, counted as missing", example, int(unjudged.sum()))


def others_rest_on(result: Source, part: str, command: str) -> bool:
    """Whether a current table of another command rests on the sets or the tree, or is the sets."""
    dataset = result.files.dataset
    return any(
        part in parts_of(table) or (part == SETS and table is dataset.get("CognateTable"))
        for table in dataset.tables
        if made_by(table) not in ("", command) and table.url.string not in result.stale
    )


def cognate_tables(
    source: Source, sets: CognateSets, alignments: Sequence[str] | None = None
) -> list[Table]:
    """A new CognateTable for `sets`, with one of `alignments` per member if they are given."""
    wordlist = source.wordlist
    columns: dict[Column, Sequence[str]] = {
        Column("ID", term="id"): [str(number) for number in range(1, len(sets.form) + 1)],
        Column("Form_ID", term="formReference"): [wordlist.form_ids[f] for f in sets.form.tolist()],
        Column("Cognateset_ID", term="cognatesetReference"): [
            sets.ids[index] for index in sets.set_index.tolist()
        ],
    }
    if (sets.stop - sets.start < wordlist.sounds.lengths[sets.form]).any():
        columns[Column("Segment_Slice", term="segmentSlice")] = _segment_ranges(wordlist, sets)
    if alignments is not None:
        columns[ALIGNMENT] = alignments
    rows = list(zip(*columns.values()))
    anew = functools.partial(
        Table, mode="replace", basis=(WORDS, SETS), restates_sets=sets is source.cognates
    )
    tables = [anew("cognates.csv", list(columns), rows, component="CognateTable")]
    if "CognatesetTable" in source.files.dataset:  # it lists every set; ours must be there first
        listed = [[set_id] for set_id in sets.ids]
        identifier = [Column("ID", term="id")]
        tables.insert(0, anew("cognatesets.csv", identifier, listed, component="CognatesetTable"))
    return tables


def _segment_ranges(wordlist: Wordlist, sets: CognateSets) -> list[str]:
    begin, token = wordlist.sounds.offsets[sets.form], np.append(wordlist.token, 0) + 1
    ranges = zip(token[begin + sets.start], token[begin + sets.stop - 1], sets.stop > sets.start)
    return [f"{first}:{last}" if spoken else "" for first, last, spoken in ranges]
