"""The cognate judgements of a dataset, in all the ways that published data record them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations
from statistics import fmean

import numpy as np

from ..data import CognateSets, Wordlist
from ..data.mappings import grouped, positions
from ..notes import Notes
from .cognate_cells import judgements_in, listed_ids, name_morphemes
from .forms import Forms, indices
from .marks import marked
from .slices import covered_sounds
from .text import RawTable

SLICES = ("segmentSlice", "Segment_Slice")
WHOLE_IN_FORMS, PARTIAL_IN_FORMS = ("cognatesetReference", "Cognacy"), ("Partial_Cognacy",)
_DOUBTFUL = "Doubtful judgements, taken as they stand"
# Empty, 0, NA, ? or a negative Starling number, alone or after a prefix such as the concept;
# or what spreadsheets and data frames write for a missing value.
_NO_JUDGEMENT = re.compile(r"^(0|\?|-\d+|NA|NaN|[nN]/[aA]|#N/A|#[A-Z/0]+[!?]|)$|-(NA|\?|-\d+|)$")
_WIDE_SHARE = 0.4  # no etymon means this share of all concepts


@dataclass(frozen=True)
class RawSets:
    """Judgements as they are written, before any is left out."""

    set_ids: list[str]
    form: np.ndarray  # -1 for a form that is not in the wordlist
    slices: list[str]
    unit: str  # of the slices, if it is certain
    row: np.ndarray  # in the CognateTable, or -1
    column: str


def read_judgements(
    rows: RawSets,
    wordlist: Wordlist,
    spellings: Callable[[], Sequence[str]],
    lists_sets: bool,
    notes: Notes,
) -> CognateSets | None:
    """`lists_sets` says that a CognatesetTable vouches for each ID being one set."""
    set_ids, form = rows.set_ids, rows.form
    keep = _real_judgements(set_ids, form, wordlist, spellings, notes)
    start, stop, found = covered_sounds(wordlist, form, rows.slices, rows.unit, notes)
    keep &= found
    ids, set_index = _numbered(set_ids)
    may_be_reused = not (lists_sets or any(rows.slices))
    if may_be_reused and (
        split := _per_concept_if_reused(ids, set_index, form, keep, wordlist, notes)
    ):
        ids, set_index = _numbered(set_ids := split)

    kept = np.flatnonzero(keep)
    keys = (set_index[kept] * len(wordlist) + form[kept]) * (start.max(initial=0) + 1) + start[kept]
    first = np.unique(keys, return_index=True)[1]
    if len(repeats := np.delete(kept, first)):
        example = f"{wordlist.form_ids[form[repeats[0]]]} in {set_ids[repeats[0]]}"
        notes.count("Forms listed twice in a set, counted once", example, len(repeats))
    members = (each[kept[first]] for each in (set_index, form, start, stop, rows.row))
    return CognateSets.from_members(ids, *members) if len(kept) else None


def _numbered(set_ids: list[str]) -> tuple[list[str], np.ndarray]:
    ids = sorted(set(set_ids), key=_as_people_sort)
    return ids, indices(set_ids, positions(ids))


def is_placeholder(set_id: str) -> bool:
    return bool(_NO_JUDGEMENT.search(set_id))


def _as_people_sort(set_id: str) -> tuple[str, int, str]:
    stem = set_id.rstrip("0123456789")
    return stem, len(set_id), set_id


def in_table(table: RawTable, forms: Forms, by_morpheme: bool, notes: Notes) -> RawSets:
    """`by_morpheme`: the segments are declared as a list of morphemes, which slices then count."""
    form_ids, set_ids = table.required("formReference"), table.required("cognatesetReference")
    row = np.arange(len(table))
    slices = table.optional(*SLICES)
    slices = slices if any(slices) else table.optional("Morpheme_Index")
    doubts = marked(table.optional("Doubt"), "Doubt", "", notes)
    if True in doubts:
        notes.count(_DOUBTFUL, form_ids[doubts.index(True)], doubts.count(True))
    if table.position("cognatesetReference") in table.readers:
        lists = [cell.split("\n") for cell in table.required("cognatesetReference", joint="\n")]
        row, set_ids = np.repeat(row, list(map(len, lists))), [n for ids in lists for n in ids]
        form_ids, slices = ([cells[at] for at in row.tolist()] for cells in (form_ids, slices))
    form = forms.index(form_ids)
    if len(absent := np.flatnonzero(form == -2)):
        notes.count(
            "Judgements left out, of forms that do not exist", form_ids[absent[0]], len(absent)
        )
    column = f"{table.title('cognatesetReference')} of {table.name}"
    return RawSets(
        set_ids, np.maximum(form, -1), slices, "morphemes" if by_morpheme else "", row, column
    )


def in_forms(forms: RawTable, wordlist: Wordlist, notes: Notes) -> RawSets:
    whole, partial = (
        [listed_ids(cell, words=True) if cell else [] for cell in forms.optional(*names)]
        for names in (WHOLE_IN_FORMS, PARTIAL_IN_FORMS)
    )
    by_morpheme = sum(map(bool, partial)) > sum(map(bool, whole))
    listed, names = (partial, PARTIAL_IN_FORMS) if by_morpheme else (whole, WHOLE_IN_FORMS)
    other, other_names = (whole, WHOLE_IN_FORMS) if by_morpheme else (partial, PARTIAL_IN_FORMS)
    if unread := [at for at, ids in enumerate(other) if ids and not listed[at]]:
        title = forms.title(*other_names)
        text = f"Forms judged only in {title}, which --column cognates={title} would read"
        notes.count(text, wordlist.form_ids[unread[0]], len(unread))
    by_morpheme = by_morpheme or name_morphemes(listed, wordlist.segments)
    about = wordlist.segments, wordlist.concept.tolist(), by_morpheme, wordlist.form_ids
    found = list(judgements_in(listed, *about, notes))
    form = np.array([each.form for each in found], np.int64)
    set_ids, spans = [each.set_id for each in found], [each.span for each in found]
    if doubtful := [each.form for each in found if each.is_doubtful]:
        notes.count(_DOUBTFUL, wordlist.form_ids[doubtful[0]], len(doubtful))
    return RawSets(set_ids, form, spans, "segments", np.full(len(form), -1), forms.title(*names))


def _real_judgements(
    set_ids: list[str],
    form: np.ndarray,
    wordlist: Wordlist,
    spellings: Callable[[], Sequence[str]],
    notes: Notes,
) -> np.ndarray:
    ids = set(set_ids)
    placeholders = set(filter(is_placeholder, ids))
    zeros = {set_id for set_id in ids if set_id.endswith("-0")}
    if zeros and not _are_sets(zeros, ids - placeholders, set_ids, form, wordlist, spellings()):
        placeholders |= zeros
    keep = form >= 0
    if placeholders:
        dropped = keep & np.fromiter(map(placeholders.__contains__, set_ids), bool, len(set_ids))
        example = repr(set_ids[dropped.argmax()])
        notes.count("Set IDs read as no judgement or a loan", example, dropped.sum())
        keep &= ~dropped
    return keep


def _are_sets(
    zeros: set[str],
    real: set[str],
    set_ids: list[str],
    form: np.ndarray,
    wordlist: Wordlist,
    spellings: Sequence[str],
) -> bool:
    """Whether the words under IDs in -0 are as alike as cognates, or only as alike as strangers."""
    judged = ((key, index) for key, index in zip(set_ids, form.tolist()) if index >= 0)
    members = grouped((key, (wordlist.concept[at], at)) for key, at in judged if key in real)

    def likeness(groups: list[list[int]]) -> list[float]:
        means = []
        for group in groups[:: len(groups) // 200 + 1]:
            chosen = group[:: len(group) // 6 + 1]
            words = [wordlist.segments[at].split() or list(spellings[at][:50]) for at in chosen]
            ratios = [SequenceMatcher(None, *pair).ratio() for pair in combinations(words, 2)]
            means += [fmean(ratios)] if ratios else []
        return means

    listed = {key: [index for _, index in sorted(members[key])] for key in sorted(members)}
    theirs = likeness([own for key, own in listed.items() if key in zeros])
    others = likeness([own for key, own in listed.items() if key not in zeros])
    firsts = [own[0] for own in listed.values()]
    chance = fmean(likeness([firsts[at : at + 2] for at in range(len(firsts))]) or [0])
    return not theirs or fmean(theirs) > (chance + fmean(others or [0.6])) / 2


def _per_concept_if_reused(
    ids: list[str],
    set_index: np.ndarray,
    form: np.ndarray,
    keep: np.ndarray,
    wordlist: Wordlist,
    notes: Notes,
) -> list[str] | None:
    """Split the sets by concept where the dataset numbers them anew under each concept."""
    concept = wordlist.concept[form]
    pairs = np.unique((set_index * len(wordlist.concepts) + concept)[keep])
    breadth = np.bincount(pairs // len(wordlist.concepts), minlength=1)
    if breadth.max() < max(2, _WIDE_SHARE * len(np.unique(concept))):
        return None
    widest = ids[breadth.argmax()]
    # In a short list one etymon can be that wide, but then its forms look alike.
    onsets: dict[int, dict[int, bytes]] = defaultdict(dict)
    for index in np.sort(form[keep & (set_index == breadth.argmax())]):
        onsets[wordlist.language[index]][wordlist.concept[index]] = wordlist.sounds[index][
            :2
        ].tobytes()
    alike = [len(set(each.values())) == 1 for each in onsets.values() if len(each) > 1]
    if wordlist.sounds.lengths.any() and sum(alike) >= len(alike) / 2:
        return None
    reused = {ids[at] for at in np.flatnonzero(breadth > 1).tolist()}
    notes.count("Set IDs reused under many concepts, read as CONCEPT-ID", widest, len(reused))
    return [
        f"{wordlist.concepts[index].id}-{set_id}" if set_id in reused else set_id
        for set_id, index in zip(map(ids.__getitem__, set_index.tolist()), concept.tolist())
    ]
