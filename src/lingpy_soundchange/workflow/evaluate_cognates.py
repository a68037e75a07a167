"""Scores of a dataset's cognate sets and alignments against gold data."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..data import CognateSets, Wordlist
from ..errors import SoundChangeError
from ..evaluation.bcubed import b_cubed
from ..evaluation.columns import column_f
from ..io.source import Source, open_source
from ..io.text import RawTable, read_delimited

_FORM, _SET = ("formReference", "Form_ID"), ("cognatesetReference", "Cognateset_ID")


def evaluate_cognates(dataset: Any, gold: Any) -> dict[str, float]:
    """B-Cubed scores within concepts, over the forms with segments that `gold` has judged.

    `gold` is a dataset, or a table with Form_ID and Cognateset_ID. A form's first set counts.
    If it is a dataset with partial cognates, the scores are over its morphemes.
    """
    source = open_source(dataset)
    table = _plain_table(gold, _FORM, _SET)
    if table is None:
        theirs = open_source(gold)
        sets, ids = theirs.cognates, _ids_in(source, theirs)
        if (
            sets is not None
            and (sets.stop - sets.start < theirs.wordlist.sounds.lengths[sets.form]).any()
        ):
            return _score_morphemes(source, theirs.wordlist, sets, ids)
        expert = {ids[form_id]: index for form_id, index in first_sets(theirs).items()}
    else:
        judgements = zip(table.required(*_FORM), table.required(*_SET))
        expert = {form_id: set_id for form_id, set_id in list(judgements)[::-1] if set_id}
    return score_cognates(source, first_sets(source), expert)


def _ids_in(source: Source, gold: Source) -> dict[str, str]:
    """By the IDs of `gold`. An export numbers its rows, and has the dataset's IDs beside them."""
    known, pairs = (
        set(source.wordlist.form_ids),
        zip(gold.wordlist.form_ids, gold.forms.optional("FORM_ID")),
    )
    return {own: kept if kept in known and own not in known else own for own, kept in pairs}


def score_cognates(
    source: Source, found: Mapping[str, Hashable], expert: Mapping[str, Hashable]
) -> dict[str, float]:
    """Both labellings are by form ID. A form missing from `found` is a set of its own."""
    wordlist = source.wordlist
    forms = zip(wordlist.form_ids, wordlist.concept.tolist(), wordlist.sounds.lengths.tolist())
    scored = [(form_id, concept) for form_id, concept, size in forms if size and form_id in expert]
    if not scored:
        raise SoundChangeError(
            f"The gold data judge no form of {source.name}. Both must use the same form IDs."
        )
    scores = b_cubed(
        [(concept, found.get(form_id, ("alone", form_id))) for form_id, concept in scored],
        [(concept, expert[form_id]) for form_id, concept in scored],
    )
    return dict(zip(("precision", "recall", "b_cubed_f"), scores), forms=len(scored))


def _score_morphemes(
    source: Source, wordlist: Wordlist, gold: CognateSets, our_id: Mapping[str, str]
) -> dict[str, float]:
    """A morpheme of the experts is in the set that covers its first sound."""
    ours, ids, found = source.cognates, source.wordlist.form_ids, dict[tuple, int]()
    if ours is None:
        raise SoundChangeError(f"{source.name} has no cognate judgements to compare.")
    for form, start, stop, index in zip(ours.form, ours.start, ours.stop, ours.set_index):
        found |= {(ids[form], at): index for at in range(start, stop)}
    known, pairs = set(ids), []
    for form, start, index in zip(gold.form, gold.start, gold.set_index):
        if (key := (our_id[wordlist.form_ids[form]], start))[0] in known:
            pairs.append(
                ((wordlist.concept[form], found.get(key, key)), (wordlist.concept[form], index))
            )
    if not pairs:
        raise SoundChangeError(
            f"The gold data judge no form of {source.name}. Both must use the same form IDs."
        )
    return dict(
        zip(("precision", "recall", "b_cubed_f"), b_cubed(*zip(*pairs))), morphemes=len(pairs)
    )


def evaluate_alignments(dataset: Any, gold: Any) -> dict[str, float]:
    """The mean column F-score over the sets of `gold`, and the share of perfect sets.

    `gold` is a dataset, or a table with Form_ID, Cognateset_ID and Alignment.
    """
    source = open_source(dataset)
    found = _aligned_sets(source.table("CognateTable"), source.name)
    table = _plain_table(gold, _FORM, _SET, ("Alignment",))
    if table is None:
        table = open_source(gold).table("CognateTable")
    expert = _aligned_sets(table, "The gold data")
    by_form = {form_id: row for rows in found.values() for form_id, row in rows.items()}
    if not any(form_id in by_form for rows in expert.values() for form_id in rows):
        raise SoundChangeError(
            f"The gold data align no form of {source.name}. Both must use the same form IDs."
        )
    scores = []
    for set_id, rows in expert.items():  # a form with several morphemes has a row in each set
        own = found.get(set_id, {})
        scores.append(column_f(own if own.keys() >= rows.keys() else by_form, rows))
    return {
        "sets": len(scores),
        "column_f": sum(scores) / len(scores),
        "perfect": scores.count(1) / len(scores),
    }


def _plain_table(gold: Any, *columns: tuple[str, ...]) -> RawTable | None:
    """None if `gold` is a dataset, as a LingPy wordlist in a TSV file is."""
    if not isinstance(gold, str | PathLike) or Path(gold).suffix.lower() not in (".tsv", ".csv"):
        return None
    try:
        return read_delimited(gold, required=columns)
    except SoundChangeError:
        return None


def first_sets(source: Source) -> dict[str, Hashable]:
    sets = source.cognates
    if sets is None:
        raise SoundChangeError(f"{source.name} has no cognate judgements to compare.")
    last_to_first = np.lexsort((sets.start, sets.row))[::-1]
    members = zip(sets.form[last_to_first].tolist(), sets.set_index[last_to_first].tolist())
    return {source.wordlist.form_ids[form]: index for form, index in members}


def _aligned_sets(table: RawTable | None, name: str) -> dict[str, dict[Hashable, list[str]]]:
    sets: dict[str, dict[Hashable, list[str]]] = defaultdict(dict)
    if table is not None:
        cells = zip(table.required(*_SET), table.required(*_FORM), table.optional("alignment"))
        for set_id, form_id, row in cells:
            if row:
                sets[set_id][form_id] = [cell for cell in row.split() if cell not in ("(", ")")]
    if not sets:
        raise SoundChangeError(f"{name} has no alignments to compare. Run soundchange.align.")
    return sets
