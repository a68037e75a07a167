"""The cognate judgements of a dataset, in all the ways that published data record them."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..data import CognateSets, Wordlist
from ..notes import Notes
from .forms import indices
from .slices import UNMATCHED_MORPHEMES, covered_sounds, morpheme_counts
from .text import RawTable, is_true

# Empty, 0, NA, ? or a negative Starling number, alone or after a prefix such as the concept;
# or what spreadsheets and data frames write for a missing value.
_NO_JUDGEMENT = re.compile(r"^(0|\?|-\d+|NA|NaN|[nN]/[aA]|#N/A|#[A-Z/0]+[!?]|)$|-(NA|\?|-\d+|)$")
_WIDE_SHARE = 0.4  # no etymon means this share of all concepts


@dataclass(frozen=True)
class _Rows:
    set_ids: list[str]
    form: np.ndarray
    slices: list[str]
    count_segments: bool  # the schema declares that slices count segments
    from_table: bool


def read_judgements(
    wordlist: Wordlist, forms: RawTable, table: RawTable | None, lists_sets: bool, notes: Notes
) -> CognateSets | None:
    """`lists_sets` says that a CognatesetTable vouches for each ID being one set."""
    rows = _from_table(wordlist, table, notes) if table else _from_forms(wordlist, forms, notes)
    keep = _real_judgements(rows, wordlist, notes)
    start, stop, found = covered_sounds(
        wordlist, rows.form, rows.slices, rows.count_segments, notes
    )
    keep &= found
    set_ids = rows.set_ids
    if not (lists_sets or any(rows.slices)):
        set_ids = _per_concept_if_reused(set_ids, rows.form, keep, wordlist, notes)
    ids = list(dict.fromkeys(set_ids))
    set_index = indices(set_ids, ids)

    kept = np.flatnonzero(keep)
    _, first = np.unique(set_index[kept] * len(wordlist) + rows.form[kept], return_index=True)
    if repeats := sorted(set(kept.tolist()) - set(kept[first].tolist())):
        example = f"{wordlist.form_ids[rows.form[repeats[0]]]} in {set_ids[repeats[0]]}"
        notes.count("Forms listed twice in a set, counted once", example, len(repeats))
    kept = np.sort(kept[first])
    if not len(kept):
        return None
    row = kept if rows.from_table else np.full(len(kept), -1)
    return CognateSets.from_members(
        ids, set_index[kept], rows.form[kept], start[kept], stop[kept], row
    )


def _from_table(wordlist: Wordlist, table: RawTable, notes: Notes) -> _Rows:
    form_ids = table.required("formReference")
    form = indices(form_ids, list(wordlist.form_ids))
    if (form < 0).any():
        example = form_ids[form.argmin()]
        notes.count("Judgements left out, of forms that do not exist", example, (form < 0).sum())
    cells = table.optional("Doubt")
    marks = {cell for cell in set(cells) if is_true(cell)}
    if doubtful := [form_id for form_id, cell in zip(form_ids, cells) if cell in marks]:
        notes.count("Doubtful judgements, taken as they stand", doubtful[0], len(doubtful))
    slices = table.optional("segmentSlice", "Segment_Slice")
    if not any(slices):
        slices = table.optional("Morpheme_Index")
    declared = "segmentSlice" in table.positions and any(table.optional("segmentSlice"))
    return _Rows(table.required("cognatesetReference"), form, slices, declared, True)


def _from_forms(wordlist: Wordlist, forms: RawTable, notes: Notes) -> _Rows:
    whole, partial = (
        [re.findall(r"[^\s,;]+", cell) for cell in forms.optional(*names)]
        for names in (("cognatesetReference", "Cognacy"), ("Partial_Cognacy",))
    )
    morphemes = morpheme_counts(wordlist).tolist()
    by_morpheme = sum(map(bool, partial)) > sum(map(bool, whole))
    listed = partial if by_morpheme else whole
    fits = [len(ids) == count for ids, count in zip(listed, morphemes) if len(ids) > 1]
    by_morpheme |= sum(fits) > len(fits) / 2
    set_ids, form, slices = [], [], []
    for index, ids in enumerate(listed):
        partial_here = by_morpheme and len(ids) > 1  # a single ID stands for the whole form
        if partial_here and len(ids) != morphemes[index]:
            notes.count(UNMATCHED_MORPHEMES, wordlist.form_ids[index])
            continue
        set_ids += ids
        form += [index] * len(ids)
        slices += [str(at) if partial_here else "" for at in range(1, len(ids) + 1)]
    return _Rows(set_ids, np.array(form, np.int64), slices, False, False)


def _real_judgements(rows: _Rows, wordlist: Wordlist, notes: Notes) -> np.ndarray:
    ids = set(rows.set_ids)
    placeholders = set(filter(_NO_JUDGEMENT.search, ids))
    zeros = {set_id for set_id in ids if set_id.endswith("-0")}
    if len(zeros) < 0.9 * len(np.unique(wordlist.concept)):  # else numbering starts from 0
        placeholders |= zeros
    keep = np.array([set_id not in placeholders for set_id in rows.set_ids], bool)
    if not keep.all():
        example = repr(rows.set_ids[keep.argmin()])
        notes.count("Set IDs read as no judgement or a loan", example, (~keep).sum())
    return keep & (rows.form >= 0)


def _per_concept_if_reused(
    set_ids: list[str], form: np.ndarray, keep: np.ndarray, wordlist: Wordlist, notes: Notes
) -> list[str]:
    """Split the sets by concept where the dataset numbers them anew under each concept."""
    concept = wordlist.concept[form].tolist()
    concepts_of: dict[str, set[int]] = defaultdict(set)
    for row in np.flatnonzero(keep).tolist():
        concepts_of[set_ids[row]].add(concept[row])
    widest = max(concepts_of, key=lambda set_id: len(concepts_of[set_id]), default="")
    if len(concepts_of[widest]) < max(2, _WIDE_SHARE * len(set(concept))):
        return set_ids
    # In a short list one etymon can be that wide, but then its forms look alike.
    onsets: dict[int, dict[int, bytes]] = defaultdict(dict)
    for index in form[np.array(set_ids) == widest]:
        onsets[wordlist.language[index]][wordlist.concept[index]] = wordlist.sounds[index][
            :2
        ].tobytes()
    alike = [len(set(each.values())) == 1 for each in onsets.values() if len(each) > 1]
    if wordlist.sounds.lengths.any() and sum(alike) >= len(alike) / 2:
        return set_ids
    reused = {set_id for set_id, concepts in concepts_of.items() if len(concepts) > 1}
    notes.count("Set IDs reused under many concepts, read as CONCEPT-ID", widest, len(reused))
    return [
        f"{wordlist.concepts[index].id}-{set_id}" if set_id in reused else set_id
        for set_id, index in zip(set_ids, concept)
    ]
