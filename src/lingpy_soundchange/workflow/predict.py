"""Predict the words that languages lack in cognate sets."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, Unpack

import numpy as np

from ..data import Wordlist
from ..errors import SoundChangeError
from ..io.reading import ReadingOptions
from ..io.tables import Column, Table
from ..jit import parallel_map
from ..limits import MAX_PREDICTIONS
from ..reconstruction.comparative.columns import Columns
from ..reconstruction.comparative.family import Settlement
from ..reconstruction.comparative.known import BOUNDARY
from ..reconstruction.comparative.method import Analysis
from ..reconstruction.methods import analysed, compare
from ..reconstruction.prediction import Expectation, analogy_of, expected_words
from ..reconstruction.protoforms import glosses
from ..sounds.lookup import look_up
from ..sounds.segments import sounds_of
from .ancestors import find_language
from .decisions import with_symbols
from .inputs import PathArgument
from .reconstruct import Ancestors, Case, open_case
from .result import Result

_SHOWN = 5


class Prediction(NamedTuple):
    cognateset: str
    language: str
    segments: tuple[str, ...]
    confidence: float  # the expected share of the word that is right
    alternatives: tuple[tuple[str, ...], ...]
    gloss: str
    matches: tuple[str, ...]  # the language's words of other meanings that look like this


@dataclass(frozen=True, eq=False)
class Predictions(Result):
    command = "predict"

    case: Case
    predictions: tuple[Prediction, ...]

    def tables(self) -> list[Table]:
        columns = (
            Column("ID", term="id"),
            Column("Cognateset_ID", "The ID of the cognate set in the dataset"),
            Column("Language_ID", term="languageReference"),
            Column("Segments", separator=" "),
            Column(
                "Confidence", "The expected share of the word that is right", datatype="decimal"
            ),
            Column("Alternatives", "The next-best words, best first", separator="; "),
            Column("Gloss", "The commonest meaning in the set"),
            Column(
                "Matches", "Forms of other meanings that look like the prediction", separator=";"
            ),
        )
        rows = (
            (
                str(number),
                *each[:2],
                " ".join(each.segments),
                str(each.confidence),
                "; ".join(map(" ".join, each.alternatives)),
                each.gloss,
                ";".join(each.matches),
            )
            for number, each in enumerate(self.predictions, 1)
        )
        predicted = Table(
            "predictions.csv", columns, rows, "The words that the gaps in the sets would have"
        )
        return [*self.case.judgements.tables(), *self.case.placed.tables(), predicted]

    def describe(self) -> list[str]:
        wordlist = self.source.wordlist
        names = {each.id: each.name or each.id for each in wordlist.languages}
        ranked = sorted(self.predictions, key=lambda each: (-each.confidence, -len(each.segments)))

        def line(each: Prediction) -> str:
            return (
                f"  {names[each.language]} {''.join(each.segments)} '{each.gloss}' (set "
                f"{each.cognateset}, confidence {each.confidence})"
            )

        languages = len({each.language for each in ranked})
        lines = [
            f"{self.source.name}: {len(ranked):,} predicted words in {languages:,} "
            f"language{'s' * (languages != 1)}."
        ]
        lines += ["", "The surest:", *map(line, ranked[:_SHOWN])] * bool(ranked)
        if matched := [each for each in ranked if each.matches]:
            lines += ["", f"{len(matched):,} match a word of another meaning, among them:"]
            for each in sorted(matched, key=lambda each: -each.confidence * len(each.segments))[
                :_SHOWN
            ]:
                meaning = wordlist.concepts[
                    wordlist.concept[wordlist.form_ids.index(each.matches[0])]
                ]
                lines.append(f"{line(each)}: form {each.matches[0]} '{meaning.name or meaning.id}'")
        ruling = self.case.ruling
        if followed := len(ruling.constraints) + len(ruling.loans):
            lines += ["", f"Decisions that were followed: {followed:,}."]
        if problems := ruling.problems:
            lines += ["", "Decisions that were not followed:", *(f"  {each}" for each in problems)]
        return lines


def predict(
    dataset: Any,
    *,
    languages: str | Iterable[str] = (),
    tree: PathArgument = None,
    glottolog: PathArgument = None,
    ancestors: Ancestors = (),
    decisions: PathArgument = None,
    seed: int = 1,
    **reading: Unpack[ReadingOptions],
) -> Predictions:
    """The expected word of each of the `languages` in every set of its family in which it has none.

    By default for all languages, but then a set of one language is passed over for those that
    have another word for its meaning.
    """
    names = [languages] if isinstance(languages, str) else list(languages)
    case = open_case(
        dataset,
        "predict",
        reading,
        tree=tree,
        glottolog=glottolog,
        ancestors=ancestors,
        daughters=names,
        decisions=decisions,
        seed=seed,
    )
    wordlist, family_tree = case.source.wordlist, case.placed.tree
    comparison = compare(
        wordlist, case.evidence, family_tree, case.model, partial(with_symbols, case.decisions)
    )
    compared = {
        int(family_tree.language[leaf])
        for each in comparison.families
        for leaf in each.survey.columns.leaves
    }
    for name in (each for each in names if find_language(wordlist, each) not in compared):
        raise _nothing_to_learn(name)
    wanted = {find_language(wordlist, name) for name in names}
    analysis = analysed(comparison, case.ruling.resolve(case.decisions, case.evidence, comparison))
    gaps = [list(_gaps(case, each.survey.columns, wanted)) for each in comparison.families]
    if (count := sum(len(sets) for own in gaps for _, sets in own)) > MAX_PREDICTIONS:
        raise SoundChangeError(
            f"The sets have {count:,} gaps; the limit is {MAX_PREDICTIONS:,}. Choose "
            "languages with --language."
        )
    meanings = glosses(wordlist, case.evidence.sets)
    found = (
        each
        for settlement, own in zip(analysis.settlements, gaps)
        for each in _of_family(case, analysis, settlement, own, meanings)
    )
    return Predictions(case.source, {"languages": names, **case.options}, case, tuple(found))


def _nothing_to_learn(name: str) -> SoundChangeError:
    return SoundChangeError(
        f"{name} shares no cognate set with a relative, so there is nothing to learn its "
        "sounds from."
    )


def _gaps(case: Case, columns: Columns, wanted: set[int]) -> Iterator[tuple[int, np.ndarray]]:
    """Each leaf with its sets, counted within the family."""
    wordlist, set_of = case.source.wordlist, columns.alignments.set_index
    concept = wordlist.concept[
        case.evidence.sets.form[columns.members[columns.alignments.offsets[:-1]]]
    ]
    shared = columns.witnesses[columns.offsets[:-1]] > 1.5
    for leaf in columns.leaves.tolist():
        language = case.placed.tree.language[leaf]
        if wanted and language not in wanted:
            continue
        if not shared[set_of[columns.leaf == leaf]].any():
            name = wordlist.languages[language].id
            if wanted:
                raise _nothing_to_learn(name)
            case.source.notes.count("Languages not predicted, as they share no cognate set", name)
        else:
            lacking = np.bincount(set_of[columns.leaf == leaf], minlength=len(shared)) == 0
            lacking &= (
                bool(wanted)
                | shared
                | ~np.isin(concept, wordlist.concept[wordlist.language == language])
            )
            if lacking.any():
                yield leaf, np.flatnonzero(lacking)


def _of_family(
    case: Case,
    analysis: Analysis,
    settlement: Settlement,
    gaps: list[tuple[int, np.ndarray]],
    meanings: list[str],
) -> Iterator[Prediction]:
    wordlist, tree, ids, analogy = (
        case.source.wordlist,
        case.placed.tree,
        case.evidence.sets.ids,
        analogy_of(settlement),
    )

    def expect(gap: tuple[int, np.ndarray]) -> list[Expectation]:
        above = sorted(
            (
                law
                for law in analysis.constraints.laws
                if law.holds and law.node <= gap[0] < tree.end[law.node]
            ),
            key=lambda law: law.node,
        )
        return list(expected_words(settlement, analogy, *gap, [law.rule for law in above]))

    expected = [
        *map(expect, gaps[:1]),
        *parallel_map(expect, gaps[1:], "Predicting"),
    ]  # the first fills the caches
    for (leaf, _), own in zip(gaps, expected):
        language = int(tree.language[leaf])
        symbols, words = _vocabulary(wordlist, language)
        spell = (
            dict(enumerate(analysis.comparison.inventory.symbols)) | symbols | {BOUNDARY: "+"}
        ).__getitem__
        for index, word, confidence, alternatives in own:
            alike = (tuple(filter(BOUNDARY.__ne__, each)) for each in (word, *alternatives))
            forms = (form for each in alike for form in words.get(each, ()))
            matches = (
                wordlist.form_ids[form]
                for form in forms
                if meanings[index] not in _names(wordlist, form)
            )
            others = tuple([tuple(map(spell, each)) for each in alternatives])
            yield Prediction(
                ids[index],
                wordlist.languages[language].id,
                tuple(map(spell, word)),
                round(confidence, 2),
                others,
                meanings[index],
                tuple(dict.fromkeys(matches)),
            )


def _names(wordlist: Wordlist, form: int) -> tuple[str, str]:
    concept = wordlist.concepts[wordlist.concept[form]]
    return concept.name, concept.id


def _vocabulary(
    wordlist: Wordlist, language: int
) -> tuple[dict[int, str], dict[tuple[int, ...], list[int]]]:
    """How a language spells its sounds, and its forms by their sounds and by their morphemes."""
    spellings, words = Counter[str](), dict[tuple[int, ...], list[int]]()
    for form in np.flatnonzero(wordlist.language == language).tolist():
        spellings.update(wordlist.segments[form].split())
        own = slice(*wordlist.sounds.offsets[form : form + 2])
        sounds = wordlist.sounds.values[own].tolist()
        parts = groupby(zip(wordlist.morpheme[own].tolist(), sounds), lambda each: each[0])
        morphemes = (tuple(sound for _, sound in part) for _, part in parts)
        for each in {tuple(sounds), *(each for each in morphemes if len(each) > 2)}:
            words.setdefault(each, []).append(form)
    written = (
        symbol
        for token, _ in spellings.most_common()[::-1]
        for symbol in sounds_of(token)
        if "ˈ" not in symbol
    )
    known = {*wordlist.inventory.keys, *wordlist.inventory.symbols}
    return {
        wordlist.inventory.index(each): each
        for each in written
        if each in known or look_up(each).key in known
    }, words
