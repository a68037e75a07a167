"""The forms, languages and concepts of a CLDF dataset as a `Wordlist`."""

import math
import re
from collections import Counter

import numpy as np

from ..data import Concept, Language, Wordlist
from ..errors import SoundChangeError
from ..notes import Notes
from ..sounds import Resolver
from .tables import OUR_PREFIX
from .text import RawTable, is_true

_PROTO_NAME = re.compile(r"^\W*(pre[-_ ]?)?proto|^\*|\*$", re.IGNORECASE)


def read_wordlist(
    forms: RawTable,
    languages: RawTable | None,
    concepts: RawTable | None,
    borrowings: RawTable | None,
    separator: str,
    resolver: Resolver | None,
    notes: Notes,
) -> Wordlist:
    if not len(forms):
        raise SoundChangeError(f"{forms.name} holds no forms.")
    form_ids = forms.required("id")
    if len(set(form_ids)) < len(form_ids):
        twice = Counter(form_ids).most_common(1)[0][0]
        raise SoundChangeError(f"{forms.name} has the ID {twice!r} twice. IDs must be unique.")
    language_ids, concept_ids = map(forms.required, ("languageReference", "parameterReference"))
    segments = forms.optional("segments")
    if separator.strip():
        segments = [written.replace(separator, " ") for written in segments]

    spelled = forms.optional("value", "form")
    starred = Counter(each for each, value in zip(language_ids, spelled) if value.startswith("*"))
    sizes = Counter(language_ids)
    reconstructed = {each for each, count in starred.items() if count > 0.8 * sizes[each]}
    language_of = _languages(languages, reconstructed)
    concept_of = _concepts(concepts)
    for language_id in sizes:
        if language_id not in language_of:
            is_proto = language_id in reconstructed or bool(_PROTO_NAME.search(language_id))
            language_of[language_id] = Language(language_id, language_id, is_proto=is_proto)
    for concept_id in dict.fromkeys(concept_ids):
        concept_of.setdefault(concept_id, Concept(concept_id, concept_id))

    cells = forms.optional("Loan")
    marks = {cell for cell in set(cells) if is_true(cell)}
    loan = np.array([cell in marks for cell in cells])
    if borrowings:
        rows = zip(borrowings.optional("id"), borrowings.optional("targetFormReference"))
        borrowed = {form_id for row_id, form_id in rows if not row_id.startswith(OUR_PREFIX)}
        loan |= [form_id in borrowed for form_id in form_ids]
    return Wordlist.build(
        list(language_of.values()),
        list(concept_of.values()),
        form_ids,
        indices(language_ids, list(language_of)),
        indices(concept_ids, list(concept_of)),
        segments,
        loan=loan,
        resolver=resolver,
        notes=notes,
    )


def indices(keys: list[str], among: list[str]) -> np.ndarray:
    """Where each key stands in `among`; -1 if it is not there."""
    index = {key: position for position, key in enumerate(among)}
    return np.array([index.get(key, -1) for key in keys], np.int64)


def _languages(table: RawTable | None, reconstructed: set[str]) -> dict[str, Language]:
    if table is None:
        return {}
    columns = ("name", "glottocode", "Family", "latitude", "longitude", "Is_Proto")
    found = {}
    for key, name, code, family, latitude, longitude, flag in zip(
        table.required("id"), *map(table.optional, columns)
    ):
        looks_proto = key in reconstructed or any(map(_PROTO_NAME.search, (key, name)))
        is_proto = is_true(flag) if flag else looks_proto
        place = _number(latitude), _number(longitude)
        found[key] = Language(key, name or key, code, family, *place, is_proto)
    return found


def _concepts(table: RawTable | None) -> dict[str, Concept]:
    if table is None:
        return {}
    rows = zip(
        table.required("id"),
        table.optional("name"),
        table.optional("concepticonReference"),
        table.optional("partOfSpeech", "Word_Class", "POS", "Ontological_Category"),
    )
    return {key: Concept(key, name or key, *rest) for key, name, *rest in rows}


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
