"""Detect the cognate sets of a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..cognates.detection import DEFAULT_METHOD, checked_threshold, detect
from ..data import CognateSets, Wordlist
from ..errors import SoundChangeError
from ..io.cldf import made_by
from ..io.concepticon import with_word_classes
from ..io.source import Source, open_source
from ..io.tables import Column, Table
from .inputs import PathArgument
from .result import Result

ALIGNMENT = Column("Alignment", term="alignment")


@dataclass(frozen=True, eq=False)
class DetectedCognates(Result):
    command = "cognates"

    sets: CognateSets

    def by_form(self) -> dict[str, str]:
        """The ID of each form's set, by the ID of the form."""
        form_ids, sets = self.source.wordlist.form_ids, self.sets
        members = zip(sets.form.tolist(), sets.set_index.tolist())
        return {form_ids[form]: sets.ids[index] for form, index in members}

    def tables(self) -> list[Table]:
        return cognate_tables(self.source, self.sets)

    def describe(self) -> list[str]:
        sizes, options = self.sets.sizes, self.options
        return [
            f"{self.source.name}: {sizes.sum():,} forms in {len(sizes):,} cognate sets, "
            f"{(sizes > 1).sum():,} of them with more than one form.",
            f"Method {options['method']}, clustering {options['clustering']}, "
            f"threshold {options['threshold']}.",
        ]

    def write_in_place(self) -> Path:
        refuse_to_replace_judgements(self.source)
        return super().write_in_place()


def detect_cognates(
    dataset: Any,
    *,
    method: str = DEFAULT_METHOD,
    clustering: str = "upgma",
    threshold: float | None = None,
    seed: int = 1,
    clts: PathArgument = None,
    concepticon: PathArgument = None,
) -> DetectedCognates:
    """Sort the forms of each concept into cognate sets. The dataset's own are never read."""
    threshold = checked_threshold(method, clustering, threshold)
    source = open_source(dataset, clts)
    source.require_segments()
    wordlist = with_word_classes(source, concepticon)
    note_forms_without_sounds(source)
    sets = detect(wordlist, seed=seed, method=method, clustering=clustering, threshold=threshold)
    options = {"method": method, "clustering": clustering, "threshold": threshold, "seed": seed}
    return DetectedCognates(source, options, sets)


def note_forms_without_sounds(source: Source) -> None:
    silent = source.wordlist.sounds.lengths == 0
    example = source.wordlist.form_ids[silent.argmax()]
    source.notes.count("Forms left out, as they have no segments", example, int(silent.sum()))


def refuse_to_replace_judgements(source: Source) -> None:
    """Even judgements in the FormTable would be lost, as a CognateTable takes precedence."""
    table = source.files.dataset.get("CognateTable")
    if not (table is not None and made_by(table)) and source.cognates is not None:
        raise SoundChangeError(
            f"{source.name} has its own cognate judgements, which are never overwritten. "
            "Use --output."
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
    tables = [Table("cognates.csv", list(columns), rows, component="CognateTable", mode="replace")]
    if "CognatesetTable" in source.files.dataset:  # it lists every set; ours must be there first
        listed = [[set_id] for set_id in sets.ids]
        identifier = [Column("ID", term="id")]
        tables.insert(
            0,
            Table(
                "cognatesets.csv", identifier, listed, component="CognatesetTable", mode="replace"
            ),
        )
    return tables


def _segment_ranges(wordlist: Wordlist, sets: CognateSets) -> list[str]:
    begin, token = wordlist.sounds.offsets[sets.form], np.append(wordlist.token, 0) + 1
    ranges = zip(token[begin + sets.start], token[begin + sets.stop - 1], sets.stop > sets.start)
    return [f"{first}:{last}" if spoken else "" for first, last, spoken in ranges]
