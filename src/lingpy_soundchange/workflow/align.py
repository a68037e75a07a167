"""Align the cognate sets of a dataset."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ..alignment import align_sets
from ..data import CognateSets
from ..io.alignment_text import written_alignments
from ..io.concepticon import with_word_classes
from ..io.judgements import SLICES
from ..io.reading import ReadingOptions
from ..io.source import open_source
from ..io.tables import Column, Table
from .cognates import note_forms_without_sounds
from .inputs import ALIGNMENT, PathArgument, cognate_tables, cognates_of
from .result import Result

_EXAMPLE_ROWS = 8


@dataclass(frozen=True, eq=False)
class AlignedSets(Result):
    command = "align"

    sets: CognateSets
    rows: list[str]  # per member: its segments with gaps
    kept: np.ndarray  # per set: the alignment is the dataset's own

    def alignment(self, set_id: str) -> dict[str, list[str]]:
        """The rows of one set, by the IDs of their forms."""
        members = self.sets.members(self.sets.ids.index(set_id))
        form_ids = self.source.wordlist.form_ids
        return {form_ids[self.sets.form[m]]: self.rows[m].split() for m in members if self.rows[m]}

    def tables(self) -> list[Table]:
        sets, table = self.sets, self.source.table("CognateTable")
        if table is None or sets is not self.source.cognates or (sets.row < 0).any():
            return cognate_tables(self.source, sets, self.rows)
        # A judgement that is listed twice is one member, and both its rows get the alignment.
        slices = table.optional(*SLICES, "Morpheme_Index")
        keys = list(zip(*map(table.required, ("formReference", "cognatesetReference")), slices))
        fresh = np.flatnonzero(~self.kept[sets.set_index]).tolist()
        row_of = {keys[sets.row[member]]: self.rows[member] for member in fresh}
        cells = [[str(number), row_of[key]] for number, key in enumerate(keys) if key in row_of]
        columns = [Column("Row"), ALIGNMENT]
        return [Table("cognates.csv", columns, cells, component="CognateTable", mode="fill")]

    def write_in_place(self, *, overwrite: bool = False) -> Path:
        """Without `realign`, even a faulty alignment of the authors' stays in their file."""
        table, sets = self.source.table("CognateTable"), self.sets
        is_new = table is None or sets is not self.source.cognates or (sets.row < 0).any()
        if self.options["realign"] or is_new or table is None:
            return super().write_in_place(overwrite=overwrite)
        filled = np.array(list(map(bool, table.optional("alignment"))))[sets.row]
        faulty = (np.bincount(sets.set_index, filled) > 0) & ~self.kept
        text = "Faulty alignments that stay in the dataset without --realign"
        self.source.notes.count(text, f"set {sets.ids[faulty.argmax()]}", int(faulty.sum()))
        return Result.write_in_place(replace(self, kept=self.kept | faulty), overwrite=overwrite)

    def describe(self) -> list[str]:
        kept = int(self.kept.sum())
        lines = [f"{self.source.name}: {len(self.sets) - kept:,} cognate sets aligned."]
        if kept:
            lines.append(f"{kept:,} sets keep the dataset's alignment; --realign replaces it.")
        if kept == len(self.sets):
            return lines
        index = int(np.where(self.kept, 0, self.sets.sizes).argmax())
        wordlist = self.source.wordlist
        example = {
            self.rows[m]: wordlist.languages[wordlist.language[self.sets.form[m]]].name
            for m in self.sets.members(index)
            if self.rows[m]
        }
        lines += ["", f"Set {self.sets.ids[index]}:"]
        for row, language in list(example.items())[:_EXAMPLE_ROWS]:
            lines.append(f"  {language[:24]:24}  {' '.join(f'{cell:3}' for cell in row.split())}")
        return [line.rstrip() for line in lines]


def align(
    dataset: Any,
    *,
    realign: bool = False,
    seed: int = 1,
    concepticon: PathArgument = None,
    **reading: Unpack[ReadingOptions],
) -> AlignedSets:
    """Align every cognate set that has no sound alignment yet, or with `realign` all of them."""
    source = open_source(dataset, **reading)
    source.require_segments()
    wordlist = with_word_classes(source, concepticon)
    note_forms_without_sounds(source)
    sets = cognates_of(source, seed, "align").sets
    expert = None if realign else source.expert_alignments
    kept = np.zeros(len(sets), bool) if expert is None else expert.widths > 0
    rows = np.full(len(sets.form), "", object)
    if expert is not None:
        rows[:] = written_alignments(wordlist, sets, expert)
    todo = ~kept[sets.set_index] & (sets.stop > sets.start)
    if todo.any():
        fresh = sets.select(todo)
        rows[todo] = written_alignments(wordlist, fresh, align_sets(wordlist, fresh, seed=seed))
    return AlignedSets(source, {"realign": realign, "seed": seed}, sets, rows.tolist(), kept)
