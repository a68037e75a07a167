"""Detect the cognate sets of a dataset."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from ..cognates.detection import DEFAULT_METHOD, checked_threshold, detect
from ..data import CognateSets
from ..errors import SoundChangeError
from ..io.cldf import made_by
from ..io.concepticon import with_word_classes
from ..io.reading import ReadingOptions
from ..io.source import Source, open_source
from ..io.tables import Table
from .inputs import PathArgument, cognate_tables
from .result import Result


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

    def write_in_place(self, *, overwrite: bool = False) -> Path:
        refuse_to_replace_judgements(self.source)
        return super().write_in_place(overwrite=overwrite)


def detect_cognates(
    dataset: Any,
    *,
    method: str = DEFAULT_METHOD,
    clustering: str = "upgma",
    threshold: float | None = None,
    seed: int = 1,
    concepticon: PathArgument = None,
    **reading: Unpack[ReadingOptions],
) -> DetectedCognates:
    """Sort the forms of each concept into cognate sets. The dataset's own are never read."""
    threshold = checked_threshold(method, clustering, threshold)
    source = open_source(dataset, **reading)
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
