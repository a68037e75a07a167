"""The linguist's decisions: from their own table, and from corrections in an export."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import SoundChangeError
from ..limits import MAX_DECISIONS
from ..sounds.segments import sounds_of
from ..sounds.transcription import is_word, variants
from .edictor import CLADE, GUESS
from .forms import NODE
from .marks import says_no
from .source import Source
from .spreadsheet import unguarded
from .text import read_delimited

FORM, PHONEME, LAW, NOT_LAW, LOAN = KINDS = ("form", "phoneme", "law", "not-law", "loan")


class Decision(NamedTuple):
    where: str  # for messages
    kind: str
    node: str
    subject: str
    value: str
    clade: str = ""  # two languages whose common ancestor the node is, should it have a new ID

    def __str__(self) -> str:
        return f"{self.where} ({' '.join(filter(None, self[1:5]))})"


def read_decisions(path: str | PathLike[str]) -> list[Decision]:
    """A form that is still empty is a question without an answer, and no decision."""
    table, found = read_delimited(path, required=["Kind"]), []
    if table.position("Subject") is None and table.position("Value") is None:
        raise SoundChangeError(f"{table.name} needs the columns Kind, Node_ID, Subject and Value.")
    if len(table) > MAX_DECISIONS:
        raise SoundChangeError(f"{table.name} has more than {MAX_DECISIONS:,} rows, the limit.")
    if (
        table.position("Node_ID", "Node", "Node ID") is None
        and len(list(filter(None, table.header))) > 3
    ):
        raise SoundChangeError(f"{table.name} has no column Node_ID. Add it, empty for the root.")
    columns = (
        table.optional("Kind"),
        table.optional("Node_ID", "Node", "Node ID"),
        table.optional("Subject"),
        table.optional("Value"),
    )
    for number, kind, node, subject, value in zip(
        table.numbers, *(map(unguarded, each) for each in columns)
    ):
        where, kind = (
            f"{Path(path).name}, row {number + 1}",
            "-".join(kind.casefold().replace("_", " ").split()),
        )
        if kind not in KINDS:
            raise SoundChangeError(
                f"{where}: the Kind is {kind!r}. Choose from {', '.join(KINDS)}."
            )
        if kind in (LAW, NOT_LAW) and not node:
            raise SoundChangeError(f"{where}: a law needs the node below its branch in Node_ID.")
        if kind not in (LAW, NOT_LAW) and not subject:
            raise SoundChangeError(f"{where}: the Subject is empty.")
        if kind not in (FORM, LOAN) and not value:
            raise SoundChangeError(f"{where}: the Value is empty.")
        if kind == LOAN and says_no(value):
            raise SoundChangeError(
                f"{where}: the Value is {value!r}, but such a row can only mark a loan. Remove it."
            )
        if kind == FORM and len(variants(value, segmented=" " in value)) > 1:
            raise SoundChangeError(f"{where}: the Value lists several forms. Choose one.")
        if kind != FORM or is_word(value):
            found.append(Decision(where, kind, node, subject, value))
    return found


def exported_nodes(source: Source) -> dict[int, tuple[str, str]]:
    """By language: the node and the clade of each proto-language that an export has added."""
    rows = zip(source.wordlist.language.tolist(), *map(source.forms.optional, (NODE, CLADE)))
    return {language: (node, clade) for language, node, clade in rows if node}


def corrections_in(source: Source) -> Iterator[Decision]:
    """The proto-forms of an export that are no longer our guesses, and rows added beside them."""
    nodes, wordlist, sets = exported_nodes(source), source.wordlist, source.cognates
    if not nodes or sets is None:
        return
    guesses, spellings = source.forms.column(GUESS), source.forms.optional("form")
    aligned = source.forms.optional("ALIGNMENT")
    for form, index in zip(sets.form.tolist(), sets.set_index.tolist()):
        if (language := wordlist.language[form]) in nodes:
            value, spelling = wordlist.segments[form], spellings[form].lstrip("*")
            guess = spelling if guesses is None else _joined(guesses[form])
            if _joined(value) == guess and spelling not in ("", guess):
                value = spelling
            elif _joined(value) == guess and _joined(aligned[form]) not in ("", guess):
                value = aligned[form]
            if _joined(value) != guess:
                node, clade = nodes[language]
                yield Decision(
                    f"{source.name}, ID {wordlist.form_ids[form]}",
                    FORM,
                    node,
                    sets.ids[index],
                    value,
                    clade,
                )


def _joined(segments: str) -> str:
    return "".join(sound for token in segments.split() for sound in sounds_of(token))
