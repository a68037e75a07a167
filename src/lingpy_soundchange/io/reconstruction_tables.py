"""The tables of a reconstruction."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, repeat

from ..data import CognateSets, Wordlist
from ..reconstruction.comparative.method import Analysis
from ..reconstruction.inventories import CorrespondencePattern, Phoneme
from ..reconstruction.laws_in_words import Irregularity, ReflexDerivation, SoundLaw
from ..reconstruction.protoforms import ProtoForm
from ..reconstruction.questions import Question
from .alignment_text import Layout
from .tables import Column, Table

_ID = Column("ID", term="id")
_SET = Column("Cognateset_ID", "The ID of the cognate set in the dataset")
_NODE = Column("Node_ID", references="nodes.csv")
_FORM = Column("Form_ID", term="formReference")
_GLOSS = Column("Gloss", "The commonest meaning of the reflexes")
_LAW = Column("Law_ID", references="soundlaws.csv")
_CONFIDENCE = Column(
    "Confidence", "The expected share of the word that is right", datatype="decimal"
)


def protoform_table(forms: Iterable[ProtoForm], layout: Layout, glosses: Sequence[str]) -> Table:
    columns = (
        _ID,
        _SET,
        _NODE,
        Column("Form"),
        Column("Segments", separator=" "),
        Column("Alignment", "In the columns of alignments.csv", separator=" "),
        _CONFIDENCE,
        # `cldf createdb` cannot store a list of decimals.
        Column("Segment_Confidence", "One chance per sound", datatype="float", separator=" "),
        Column("Alternatives", "The next-best forms, best first", separator="; "),
        Column(
            "Projected", "The node is above the common ancestor of the reflexes", datatype="boolean"
        ),
        _GLOSS,
        Column("Given", "By a decision or a known ancestor", datatype="boolean"),
    )
    return Table(
        "protoforms.csv", columns, _protoform_rows(forms, layout, glosses), "Reconstructed forms"
    )


def _protoform_rows(
    forms: Iterable[ProtoForm], layout: Layout, glosses: Sequence[str]
) -> Iterator[Sequence[str]]:
    @lru_cache(maxsize=256)  # most nodes of a set repeat a form
    def written(index: int, columns: tuple[int, ...], segments: tuple[str, ...]) -> tuple[str, ...]:
        places, row = layout.places[index], ["-"] * layout.widths[index]
        for column, segment in zip(columns, segments):
            row[places[column]] = segment
        last = places[columns[0]]
        for place in layout.boundaries[index]:
            if last < place < places[columns[-1]] and set(row[last:place]) != {"-"}:
                row[place], last = "+", place + 1
        return (
            "*" + "".join(segments),
            " ".join([cell for cell in row if cell != "-"]),
            " ".join(row),
        )

    for number, form in enumerate(forms, 1):
        yield (
            str(number),
            form.cognateset,
            form.node,
            *written(form.set_index, form.columns, form.segments),
            "" if form.confidence is None else str(form.confidence),
            " ".join(map(str, form.segment_confidence)),
            "; ".join(map(" ".join, form.alternatives)),
            "true" if form.projected else "false",
            glosses[form.set_index],
            "true" if form.given else "false",
        )


def alignment_table(wordlist: Wordlist, sets: CognateSets, layout: Layout) -> Table:
    rows = zip(
        map(str, count(1)),
        map(wordlist.form_ids.__getitem__, sets.form.tolist()),
        map(sets.ids.__getitem__, sets.set_index.tolist()),
        layout.rows,
    )
    columns = (_ID, _FORM, _SET, Column("Alignment", separator=" "))
    return Table("alignments.csv", columns, rows, "The reflexes, aligned with their proto-forms")


def _numbered(rows: Iterable[Sequence[object]]) -> Iterator[Sequence[str]]:
    return ((str(number), *map(str, row)) for number, row in enumerate(rows, 1))


def law_tables(laws: Sequence[SoundLaw], unexplained: Iterable[Irregularity]) -> list[Table]:
    def law_rows() -> Iterator[Sequence[object]]:
        for before, law in zip([None, *laws], laws):
            repeats = before and (before.node, before.order) == (law.node, law.order)
            counts = len(law.examples), len({each.cognateset for each in law.exceptions})
            rule = law.order or "", "" if repeats else law.rule, str(law.given).lower()
            yield (
                law.node,
                law.source,
                law.target,
                law.context,
                *counts,
                ";".join(law.examples),
                *rule,
            )

    exceptions = ((number, each) for number, law in enumerate(laws, 1) for each in law.exceptions)
    irregular_rows = (
        (
            each.cognateset,
            each.node,
            law,
            ";".join(each.form_ids),
            each.expected,
            each.found,
            each.kind,
        )
        for law, each in chain(exceptions, zip(repeat(""), unexplained))
    )
    law_columns = (
        _ID,
        Column("Node_ID", "The law applies on the branch above this node", references="nodes.csv"),
        Column("Source", "The older sounds, or ∅ for an insertion"),
        Column("Target", "The newer sounds, or ∅ for a loss"),
        Column("Context", "With classes by name; empty for an unconditioned change"),
        Column("Count", "The number of sets that show the law", datatype="integer"),
        Column("Exceptions", "The number of sets that break it", datatype="integer"),
        Column("Examples", "The sets that show it", separator=";"),
        Column("Order", "Within the branch; empty for a sporadic change", datatype="integer"),
        Column("Rule", "For all rows with this Order, in the first of them"),
        Column("Given", "The law is one of the decisions", datatype="boolean"),
    )
    irregular_columns = (
        _ID,
        _SET,
        _NODE,
        _LAW,
        Column("Form_IDs", "The reflexes below the node", separator=";"),
        Column("Expected"),
        Column("Found"),
        Column("Kind", "exception, sporadic or morphology"),
    )
    return [
        Table("soundlaws.csv", law_columns, _numbered(law_rows()), "Sound changes by branch"),
        Table(
            "irregular.csv",
            irregular_columns,
            _numbered(irregular_rows),
            "What the laws do not explain",
        ),
    ]


def derivation_table(derivations: Iterable[ReflexDerivation], laws: Sequence[SoundLaw]) -> Table:
    numbers = {law: number for number, law in enumerate(laws, 1)}

    def row(each: ReflexDerivation) -> Sequence[object]:
        failure = each.failure
        step = (
            (
                failure.node,
                numbers[each.broken] if each.broken else "",
                failure.expected,
                failure.found,
            )
            if failure
            else ("",) * 4
        )
        return each.form_id, each.cognateset, each, str(not failure).lower(), *step

    columns = (
        *(_ID, _FORM, _SET),
        Column("Derivation", "Each step with its law; ≠ leads to a form that no law gives"),
        Column("Regular", "The laws give the reflex, apart from affixes", datatype="boolean"),
        Column("Node_ID", "It first fails on the branch above this node", references="nodes.csv"),
        *(_LAW, Column("Expected"), Column("Found")),
    )
    return Table(
        "derivations.csv",
        columns,
        _numbered(map(row, derivations)),
        "Reflexes under the given laws",
    )


def phoneme_table(phonemes: Iterable[Phoneme]) -> Table:
    columns = (
        *(_ID, _NODE, Column("Symbol")),
        Column("Count", "Its occurrences in the forms of the node", datatype="integer"),
        Column("Confidence", "The mean over these", datatype="decimal"),
        Column("Alternatives", "Other symbols, best first", separator="; "),
    )
    rows = ((*each[:4], "; ".join(each.alternatives)) for each in phonemes)
    return Table("phonemes.csv", columns, _numbered(rows), "The inventory of each proto-language")


def pattern_table(patterns: Iterable[CorrespondencePattern]) -> Table:
    columns = (
        *(_ID, _NODE, Column("Phoneme")),
        Column("Context", "Where the phoneme has this pattern rather than its commonest"),
        Column("Reflexes", "LANGUAGE: SOUND for each language that shows it", separator="; "),
        Column("Count", "The number of columns that have it", datatype="integer"),
        Column("Examples", "Their sets", separator=";"),
    )
    rows = (
        (
            *each[:4],
            "; ".join(map(": ".join, each.reflexes.items())),
            str(len(each.examples)),
            ";".join(dict.fromkeys(each.examples)),
        )
        for each in patterns
    )
    return Table("patterns.csv", columns, rows, "Patterns of correspondence")


def question_table(
    questions: Iterable[tuple[Question, ProtoForm]], glosses: Sequence[str]
) -> Table:
    columns = (
        *(_ID, Column("Rank", datatype="integer"), _SET, _NODE, _GLOSS),
        Column("Segments", "Our guess", separator=" "),
        Column("Settles", "The doubtful sounds that an answer would decide", datatype="decimal"),
        Column("Reason", "The weightiest doubt in the word"),
    )
    rows = (
        (
            rank,
            each.cognateset,
            each.node,
            glosses[form.set_index],
            " ".join(form.segments),
            each.settles,
            each.reason,
        )
        for rank, (each, form) in enumerate(questions, 1)
    )
    return Table("questions.csv", columns, _numbered(rows), "The sets most worth a decision")


def disagreement_table(analysis: Analysis, wordlist: Wordlist, sets: CognateSets) -> Table:
    spell, tree = analysis.comparison.inventory.spell, analysis.comparison.tree
    rows = (
        (
            wordlist.form_ids[sets.form[form.member]] if form.member >= 0 else "",
            sets.ids[form.set_index],
            tree.ids[form.node],
            " ".join(spell(form.sounds)),
            " ".join(spell(predicted)),
            f"{confidence:.2f}",
        )
        for form, predicted, confidence in analysis.disagreements
    )
    words = Column("Given", separator=" "), Column("Predicted", separator=" ")
    description = "Given proto-forms that differ from what the other sets predict"
    return Table(
        "disagreements.csv",
        (_ID, _FORM, _SET, _NODE, *words, _CONFIDENCE),
        _numbered(rows),
        description,
    )
