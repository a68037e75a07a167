"""The tables of a reconstruction."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ..data import CognateSets, Tree, Wordlist
from ..reconstruction.methods import Evidence
from ..reconstruction.notation.filling import Disagreement
from ..reconstruction.protoforms import ProtoForm, SoundLaw
from .alignment_text import Layout
from .tables import Column, Table

_ID = Column("ID", term="id")
_SET = Column("Cognateset_ID", "The ID of the cognate set in the dataset")
_NODE = Column("Node_ID", references="nodes.csv")
_FORM = Column("Form_ID", term="formReference")
_CONFIDENCE = Column(
    "Confidence", "The expected share of the word that is right", datatype="decimal"
)


def protoform_table(forms: Iterable[ProtoForm], layout: Layout) -> Table:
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
    )
    return Table("protoforms.csv", columns, _protoform_rows(forms, layout), "Reconstructed forms")


def _protoform_rows(forms: Iterable[ProtoForm], layout: Layout) -> Iterator[Sequence[str]]:
    @lru_cache(maxsize=256)  # most nodes of a set repeat a form
    def written(index: int, columns: tuple[int, ...], segments: tuple[str, ...]) -> tuple[str, ...]:
        places, row = layout.places[index].tolist(), ["-"] * layout.widths[index]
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
        )


def alignment_table(wordlist: Wordlist, sets: CognateSets, layout: Layout) -> Table:
    members = zip(sets.form.tolist(), sets.set_index.tolist(), layout.rows)
    rows = (
        (str(number), wordlist.form_ids[form], sets.ids[index], row)
        for number, (form, index, row) in enumerate(members, 1)
    )
    columns = (_ID, _FORM, _SET, Column("Alignment", separator=" "))
    return Table("alignments.csv", columns, rows, "The reflexes, aligned with their proto-forms")


def law_tables(laws: Sequence[SoundLaw]) -> list[Table]:
    law_rows, irregular_rows = [], list[Sequence[str]]()
    for number, law in enumerate(laws, 1):
        counts = str(len(law.examples)), str(len(law.exceptions))
        change = law.source, law.target, law.context
        law_rows.append((str(number), law.node, *change, *counts, ";".join(law.examples)))
        for each in law.exceptions:
            about = each.cognateset, law.node, str(number), ";".join(each.form_ids)
            irregular_rows.append((str(len(irregular_rows) + 1), *about, law.target, each.found))
    law_columns = (
        _ID,
        Column("Node_ID", "The law applies on the branch above this node", references="nodes.csv"),
        Column("Source", "The older sound, or ∅ for an insertion"),
        Column("Target", "The newer sound, or ∅ for a loss"),
        Column("Context", "In the older word; empty for an unconditioned change"),
        Column("Count", "The number of sets that show the law", datatype="integer"),
        Column("Exceptions", "The number of sets that break it", datatype="integer"),
        Column("Examples", "The sets that show it", separator=";"),
    )
    irregular_columns = (
        _ID,
        _SET,
        _NODE,
        Column("Law_ID", references="soundlaws.csv"),
        Column("Form_IDs", "The reflexes below the node", separator=";"),
        Column("Expected"),
        Column("Found"),
    )
    return [
        Table("soundlaws.csv", law_columns, law_rows, "Regular sound changes by branch"),
        Table(
            "irregular.csv", irregular_columns, irregular_rows, "Reflexes that break a sound law"
        ),
    ]


def disagreement_table(
    disagreements: Sequence[Disagreement], wordlist: Wordlist, evidence: Evidence, tree: Tree
) -> Table:
    sets, spell, set_index = evidence.sets, wordlist.inventory.spell, evidence.sets.set_index
    rows = [
        (
            str(number),
            wordlist.form_ids[sets.form[each.member]],
            sets.ids[set_index[each.member]],
            tree.ids[evidence.leaf[each.member]],
            " ".join(spell(evidence.alignments.words[each.member])),
            " ".join(spell(each.predicted)),
            f"{each.confidence:.2f}",
        )
        for number, each in enumerate(disagreements, 1)
    ]
    words = Column("Given", separator=" "), Column("Predicted", separator=" ")
    description = "Given proto-forms that differ from what the other sets predict"
    return Table(
        "disagreements.csv", (_ID, _FORM, _SET, _NODE, *words, _CONFIDENCE), rows, description
    )
