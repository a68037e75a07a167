"""Add the words that experts have not judged to their cognate sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..alignment.context import marked_starts
from ..cognates.extension import Extension, Suggestion
from ..cognates.morphemes import Morphemes, tone_starts
from ..data import CognateSets, Wordlist
from ..errors import SoundChangeError
from ..io.basis import WORDS
from ..io.decisions import exported_nodes
from ..io.source import Source
from ..io.tables import OUR_PREFIX, REVIEW, Column, Table
from ..learning.weights import shipped
from .inputs import cognate_tables
from .result import Result

DOUBTFUL, OTHER_MEANING = "doubtful", "other meaning"
_SHOWN = 3


@dataclass(frozen=True, eq=False)
class ExtendedCognates(Result):
    command = "cognates"

    experts: CognateSets
    added: CognateSets
    suggestions: list[tuple[str, str, str, str, float]]  # kind, form, its set, the other, chance

    def by_form(self) -> dict[str, str]:
        """The ID of each form's first set, by the ID of the form."""
        ids = self.source.wordlist.form_ids
        members = [
            each
            for sets in (self.experts, self.added)
            for each in zip(sets.form.tolist(), map(sets.ids.__getitem__, sets.set_index.tolist()))
        ]
        return {ids[form]: key for form, key in reversed(members)}

    def tables(self) -> list[Table]:
        columns = (
            Column("ID", term="id"),
            Column("Kind", f"{DOUBTFUL}, or {OTHER_MEANING}"),
            Column("Form_ID", term="formReference"),
            Column("Cognateset_ID", "The set that the form is in"),
            Column("Other_Cognateset_ID", "The set that it may belong to"),
            Column(
                "Probability", "That a doubtful judgement holds, or a link does", datatype="decimal"
            ),
        )
        rows = (
            (str(number), *each[:4], f"{each[4]:.2f}")
            for number, each in enumerate(self.suggestions, 1)
        )
        review = Table(REVIEW, columns, rows, "Judgements to look at again", basis=(WORDS,))
        return [*self._judgements(), review]

    def _judgements(self) -> Iterator[Table]:
        """The experts' rows stay as they are. Judgements in the FormTable get rows first."""
        source = self.source
        added = cognate_tables(source, self.added)
        if "CognateTable" not in source.files.dataset or source.table("CognateTable") is None:
            yield from cognate_tables(source, _joined(self.experts, self.added))
            return
        for table in added:
            known = set(self.experts.ids) if table.component == "CognatesetTable" else None
            rows = (
                [row for row in table.rows if row[0] not in known]
                if known
                else [(OUR_PREFIX + row[0], *row[1:]) for row in table.rows]
            )
            yield Table(
                table.url, table.columns, rows, component=table.component, mode="append", basis=()
            )

    def describe(self) -> list[str]:
        wordlist, known = self.source.wordlist, set(self.experts.ids)
        is_new = np.array([key not in known for key in self.added.ids], bool)
        joined, new = (int(self.added.sizes[each].sum()) for each in (~is_new, is_new))
        unit = "morphemes" if len(np.unique(self.added.form)) < joined + new else "words"
        lines = [
            f"{self.source.name}: {joined:,} unjudged {unit} join the experts' sets, and "
            f"{new:,} make {is_new.sum():,} new ones."
        ]
        for kind, title in (
            (DOUBTFUL, "judgements look doubtful"),
            (OTHER_MEANING, "words may have cognates under another meaning"),
        ):
            own = [each for each in self.suggestions if each[0] == kind]
            lines += ["", f"{len(own):,} {title} (cognate-review.csv), among them:"] * bool(own)
            for _, form_id, key, other, _ in own[:_SHOWN]:
                form = wordlist.form_ids.index(form_id)
                language, concept = (
                    wordlist.languages[wordlist.language[form]],
                    wordlist.concepts[wordlist.concept[form]],
                )
                sounds = "".join(
                    each.rpartition("/")[2] for each in wordlist.segments[form].split()
                )
                word = f"{language.name} {sounds} '{concept.name}'"
                lines.append(f"  {word} in set {key}" + f"; compare set {other}" * bool(other))
        return lines


def _joined(experts: CognateSets, added: CognateSets) -> CognateSets:
    number = {key: at for at, key in enumerate(dict.fromkeys([*experts.ids, *added.ids]))}
    index = np.append(
        experts.set_index, np.array([number[key] for key in added.ids], int)[added.set_index]
    )
    parts = (
        np.append(getattr(experts, name), getattr(added, name))
        for name in ("form", "start", "stop", "row")
    )
    return CognateSets.from_members(list(number), index, *parts)


def _experts(source: Source) -> CognateSets:
    """Without the rows that an earlier run has added."""
    sets, table = source.cognates, source.table("CognateTable")
    if sets is None:
        raise SoundChangeError(
            f"{source.name} has no cognate judgements to extend. Leave out --extend."
        )
    if table is None:
        return sets
    return sets.select(
        np.array([not key.startswith(OUR_PREFIX) for key in table.optional("id")])[sets.row]
    )


def _fresh_ids(taken: Sequence[str], plain: bool) -> Iterator[str]:
    """Numbers if the experts use numbers, as LingPy and EDICTOR need them."""
    if plain and all(key.isdecimal() for key in taken):
        return map(str, count(max(map(int, taken)) + 1))
    used = set(taken)
    return (key for key in (f"{OUR_PREFIX}{number}" for number in count(1)) if key not in used)


def extend_cognates(
    source: Source, wordlist: Wordlist, threshold: float, seed: int
) -> ExtendedCognates:
    experts = _experts(source)
    opens, positions = (
        np.diff(wordlist.sounds.row_of_value, prepend=-1) != 0,
        experts.positions(wordlist),
    )
    if (experts.stop - experts.start < wordlist.sounds.lengths[experts.form]).any():
        opens = marked_starts(wordlist) | tone_starts(wordlist)
    units, labels = Morphemes(wordlist, opens), np.full(len(opens), -1)
    last_first = np.argsort(-experts.row[positions.row_of_value], kind="stable")
    labels[positions.values[last_first]] = experts.set_index[positions.row_of_value[last_first]]
    labels[np.isin(wordlist.language, [*exported_nodes(source)])[wordlist.sounds.row_of_value]] = -1
    wanted = wordlist.attested & (np.bincount(experts.form, minlength=len(wordlist)) == 0)
    if len(loans := np.flatnonzero(wanted & wordlist.loan)):
        source.notes.count(
            "Unjudged loans, left without a set", wordlist.form_ids[loans[0]], len(loans)
        )
    wanted = (wanted & ~wordlist.loan)[units.form]

    extension = Extension(units.wordlist, labels[opens], shipped("cognates"), seed)
    labels, fresh = (
        extension.extended(threshold, wanted, len(experts)),
        _fresh_ids(experts.ids, "CognatesetTable" not in source.files.dataset),
    )
    ids = [*experts.ids, *(next(fresh) for _ in range(labels.max() + 1 - len(experts)))]
    members = (
        each[wanted]
        for each in (labels, units.form, units.start, units.stop, np.full(len(labels), -1))
    )

    def spelled(kind: str, each: Suggestion) -> tuple[str, str, str, str, float]:
        return (
            kind,
            wordlist.form_ids[units.form[each.word]],
            ids[labels[each.word]],
            ids[each.other] if each.other >= 0 else "",
            each.chance,
        )

    suggestions = [spelled(DOUBTFUL, each) for each in extension.doubtful()]
    suggestions += [spelled(OTHER_MEANING, each) for each in extension.under_other_meanings(labels)]
    options = {"extend": True, "threshold": threshold, "seed": seed}
    return ExtendedCognates(
        source, options, experts, CognateSets.from_members(ids, *members), suggestions
    )
