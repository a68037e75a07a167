"""The FormTable of a CLDF dataset as a `Wordlist`, in an order that its rows do not affect."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import contains

import numpy as np

from ..data import Language, Wordlist
from ..data.mappings import positions
from ..errors import SoundChangeError
from ..sounds import Resolver
from ..sounds.segments import is_boundary
from ..sounds.transcription import is_word, running_text, variants
from .cldf import CldfFiles
from .languages import read_concepts, read_languages, starred_languages
from .marks import marked
from .reading import Reading
from .segmentation import Segmenter, is_spaced, tidied
from .tables import OUR_PREFIX
from .text import RawTable

NODE = "PROTO_NODE"
"""Filled in the rows of our proto-forms only, so that the next export can replace them."""
_FORMS_ARE_SEGMENTS = 0.9  # the share of forms that must spell out their segments


@dataclass(frozen=True, eq=False)
class Forms:
    wordlist: Wordlist
    rows: np.ndarray  # per form: its row in the FormTable
    row_of: dict[str, int]  # by ID, also of the forms that are not kept

    def index(self, form_ids: Sequence[str]) -> np.ndarray:
        """Where each stands in the wordlist; -1 if it is not kept, and -2 if it does not exist."""
        places = np.append(np.full(len(self.row_of), -1), -2)
        places[self.rows] = np.arange(len(self.rows))
        return places[indices(form_ids, self.row_of)]


def read_forms(
    table: RawTable,
    files: CldfFiles,
    reading: Reading,
    choose: Callable[[list[Language]], list[Language]],
    segmenter: Segmenter,
    resolver: Resolver | None,
) -> Forms:
    """`choose` picks the languages to keep."""
    notes = segmenter.notes
    if not len(table):
        raise SoundChangeError(f"{table.name} holds no forms.")
    form_ids = table.required("id")
    row_of = dict(zip(form_ids, range(len(form_ids))))
    if len(row_of) < len(form_ids):
        twice = Counter(form_ids).most_common(1)[0][0]
        raise SoundChangeError(f"{table.name} has the ID {twice!r} twice. IDs must be unique.")
    language_ids, concept_ids = (
        _references(table, term, form_ids, segmenter)
        for term in ("languageReference", "parameterReference")
    )
    starred = starred_languages(table, language_ids)
    languages = read_languages(files.table("LanguageTable"), set(language_ids), starred)
    languages = choose(languages)
    concepts = read_concepts(files.table("ParameterTable"), set(concept_ids))
    language = indices(language_ids, positions(each.id for each in languages))
    concept = indices(concept_ids, positions(each.id for each in concepts))

    segments = tidied(table.optional("segments", joint=segment_joint(files, table)), notes)
    _fill_segments(segments, table, language, languages, reading, segmenter)
    loan = np.array(marked(table.optional("Loan"), table.title("Loan"), "loan", notes), bool)
    if borrowed := borrowed_forms(files):
        loan |= [form_id in borrowed for form_id in form_ids]

    rows = _canonical_order(language * len(concepts) + concept, language >= 0, segments, form_ids)
    if not len(rows):
        raise SoundChangeError("The languages that --only keeps have no forms.")
    kept = np.flatnonzero(language >= 0)
    if len(kept) < len(table):
        form_ids, segments = ([each[row] for row in kept.tolist()] for each in (form_ids, segments))
    about = language[kept], concept[kept], segments
    guessed = from_an_export(table, language)[kept]
    wordlist = Wordlist.build(
        languages,
        concepts,
        form_ids,
        *about,
        loan=loan[kept],
        uncounted=guessed,
        resolver=resolver,
        notes=notes,
    )
    return Forms(wordlist.take(np.searchsorted(kept, rows)), rows, row_of)


def from_an_export(table: RawTable, language: np.ndarray) -> np.ndarray:
    """Per row: it is a proto-form that an export has added, or that a person has put beside one."""
    return np.isin(language, language[list(map(bool, table.optional(NODE)))])


def indices(keys: Sequence[str], among: Mapping[str, int]) -> np.ndarray:
    """The value of each key; -1 if it is not there."""
    return np.fromiter(map(among.get, keys, repeat(-1)), np.int64, len(keys))


def borrowed_forms(files: CldfFiles) -> set[str]:
    """The targets of the authors' BorrowingTable."""
    table = files.table("BorrowingTable")
    rows = zip(table.optional("id"), table.optional("targetFormReference")) if table else ()
    return {form_id for row_id, form_id in rows if not row_id.startswith(OUR_PREFIX)}


def segment_joint(files: CldfFiles, table: RawTable) -> str:
    """A column of segments may be declared as a list of morphemes."""
    column = files.dataset.get(("FormTable", table.title("segments")))
    separator = (column and column.inherit("separator")) or " "
    return " + " if is_boundary(separator.strip()) else " "


def _references(table: RawTable, term: str, form_ids: list[str], segmenter: Segmenter) -> list[str]:
    """Of a list, the first."""
    cells, kind = table.required(term, joint=None), term.removesuffix("Reference")
    if not all(cells):
        raise SoundChangeError(
            f"{table.name}: the form {form_ids[cells.index('')]} has no {kind}. Fill in its "
            f"{table.title(term)}."
        )
    if table.position(term) in table.readers:
        several = [
            key for key, one, all_ in zip(form_ids, cells, table.required(term)) if one != all_
        ]
        text = f"Forms with several values of {table.title(term)}, compared under the first"
        segmenter.notes.count(text, "".join(several[:1]), len(several))
    return cells


def _fill_segments(
    segments: list[str],
    table: RawTable,
    language: np.ndarray,
    languages: Sequence[Language],
    reading: Reading,
    segmenter: Segmenter,
) -> None:
    """Segment what stands unspaced among the segments, and the forms that have none."""
    names = {each.id: each.name for each in languages}

    def fill(rows: list[int], texts: list[str], is_ipa: bool | None) -> None:
        rows = [row for row in rows if language[row] >= 0 and is_word(texts[row])]
        first = ["".join(variants(texts[row], segmented=False)[:1]) for row in rows]
        ids = [languages[language[row]].id for row in rows]
        for row, found in zip(rows, segmenter.segment(first, ids, is_ipa, names)):
            segments[row] = found

    unspaced = ~np.fromiter(map(contains, segments, repeat(" ")), bool, len(segments))
    empty = [row for row in np.flatnonzero(unspaced).tolist() if not segments[row]]
    has_own = len(empty) < len(segments)
    if not reading.segmented:
        share = np.bincount(language + 1, unspaced) / np.maximum(np.bincount(language + 1), 1)
        suspects: dict[int, list[int]] = {}
        for row in np.flatnonzero(share[language + 1] > 0.5).tolist():
            suspects.setdefault(language[row], []).extend([row] * bool(segments[row]))
        for rows in suspects.values():
            if rows and not is_spaced([segments[row] for row in rows]):
                fill(rows, segments, True if reading.columns.get("segments") else None)
    if not empty or (reading.segmented and not reading.profile):
        return
    spelled = table.optional("form")  # where it only repeats the ID, there is no word
    spelled = [form * (form != key) for form, key in zip(spelled, table.required("id"))]
    if reading.profile or not has_own or _spell_their_segments(spelled, segments):
        fill(empty, spelled, None)
    else:
        segmenter.notes.say("The forms are in a spelling; those without segments need a --profile")


def _spell_their_segments(forms: list[str], segments: list[str]) -> bool:
    pairs = sorted(pair for pair in zip(segments, forms) if pair[0])
    pairs = pairs[:: len(pairs) // 500 + 1]
    plain = str.maketrans("", "", " +-_ˈˌ.")
    same = sum(a.translate(plain) == running_text(b).translate(plain) for a, b in pairs)
    return same >= _FORMS_ARE_SEGMENTS * len(pairs)


def _canonical_order(
    slot: np.ndarray, keep: np.ndarray, segments: list[str], form_ids: list[str]
) -> np.ndarray:
    """By language and concept, and synonyms by their segments."""
    order = np.flatnonzero(keep)[np.argsort(slot[keep], kind="stable")]
    same = np.diff(slot[order]) == 0
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same)) if len(order) else order
    rows = order[tied].tolist()
    keys = zip(
        slot[rows].tolist(), *(map(each.__getitem__, rows) for each in (segments, form_ids)), rows
    )
    order[tied] = [key[-1] for key in sorted(keys)]
    return order
