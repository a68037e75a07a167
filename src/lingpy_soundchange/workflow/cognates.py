"""Detect the cognate sets of a dataset."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from ..cognates.detection import DEFAULT_METHOD, checked_threshold, detect
from ..cognates.partial import detect_partial
from ..data import CognateSets
from ..errors import SoundChangeError
from ..io.cldf import made_by
from ..io.collection import without_collection
from ..io.concepticon import with_word_classes
from ..io.reading import ReadingOptions
from ..io.source import Source, open_source
from ..io.tables import Table
from .extend import ExtendedCognates, extend_cognates
from .inputs import PathArgument, cognate_tables
from .result import Result


@dataclass(frozen=True, eq=False)
class DetectedCognates(Result):
    command = "cognates"

    sets: CognateSets

    def by_form(self) -> dict[str, str]:
        """The ID of each form's set, by the ID of the form.

        Those of morphemes are joined by spaces.
        """
        form_ids, sets, found = self.source.wordlist.form_ids, self.sets, dict[str, list[str]]()
        for _, form, index in sorted(
            zip(sets.start.tolist(), sets.form.tolist(), sets.set_index.tolist())
        ):
            found.setdefault(form_ids[form], []).append(sets.ids[index])
        return {form_id: " ".join(keys) for form_id, keys in found.items()}

    def tables(self) -> list[Table]:
        return cognate_tables(self.source, self.sets)

    def describe(self) -> list[str]:
        sizes, options = self.sets.sizes, self.options
        unit = "morpheme" if options.get("partial") else "form"
        return [
            f"{self.source.name}: {sizes.sum():,} {unit}s in {len(sizes):,} cognate sets, "
            f"{(sizes > 1).sum():,} of them with more than one {unit}.",
            f"Method {options['method']}, clustering {options['clustering']}, "
            f"threshold {options['threshold']}.",
        ]

    def write_in_place(self, *, overwrite: bool = False) -> Path:
        refuse_to_replace_judgements(self.source)
        return super().write_in_place(overwrite=overwrite)


@without_collection()
def detect_cognates(
    dataset: Any,
    *,
    method: str = DEFAULT_METHOD,
    clustering: str = "upgma",
    threshold: float | None = None,
    partial: bool = False,
    extend: bool = False,
    seed: int = 1,
    concepticon: PathArgument = None,
    **reading: Unpack[ReadingOptions],
) -> DetectedCognates | ExtendedCognates:
    """Sort the forms of each concept into cognate sets, or with `partial` their morphemes.

    The dataset's own sets are never read, unless they are to stay and `extend` to the other words.
    """
    threshold = checked_threshold(method, clustering, threshold)
    if extend and (method, clustering, partial) != (DEFAULT_METHOD, "upgma", False):
        raise SoundChangeError(
            "--extend takes no --method, --clustering or --partial. It places morphemes where the "
            "judgements are of morphemes."
        )
    source = open_source(dataset, **reading)
    source.require_segments()
    wordlist = with_word_classes(source, concepticon)
    note_forms_without_sounds(source)
    if extend:
        return extend_cognates(source, wordlist, threshold, seed)
    options = {"method": method, "clustering": clustering, "threshold": threshold, "seed": seed}
    if partial:
        sets = detect_partial(wordlist, seed, method, clustering, threshold)
        return DetectedCognates(source, options | {"partial": True}, sets)
    sets = detect(wordlist, seed=seed, method=method, clustering=clustering, threshold=threshold)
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
