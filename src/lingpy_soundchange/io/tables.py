"""Tables to add to a dataset, described without reference to where they will be written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from .cldf import LISTS, TERMS

OUR_PREFIX = "soundchange-"
"""Starts the ID of every row that we add to a table that may also hold the authors' rows."""
REVIEW = "cognate-review.csv"
"""Only a result whose cognate judgements were extended has this table."""


@dataclass(frozen=True)
class Column:
    name: str
    description: str = ""
    term: str = ""  # a CLDF property such as "formReference"
    datatype: str = "string"
    separator: str = ""
    references: str = ""  # a file such as "nodes.csv", or a component such as "FormTable"

    def spec(self) -> dict[str, str]:
        """As the metadata describes it."""
        spec = {
            "name": self.name,
            "datatype": self.datatype,
            "propertyUrl": self.term and TERMS + self.term,
            "separator": self.separator or LISTS.get(self.term, ""),
            "dc:description": self.description,
        }
        return {key: value for key, value in spec.items() if value}


@dataclass(frozen=True)
class Table:
    """Rows of text in the order of `columns`; the first column is the ID.

    The mode says what happens to a table that the dataset already has:

    - `own`: the table is ours, and is replaced.
    - `append`: the authors' rows stay, and rows whose ID starts with OUR_PREFIX are replaced.
    - `replace`: a standard component is written anew, whoever made it. Refused in place when
      the component holds the authors' rows.
    - `fill`: cells of existing rows are set. The first column is the row's number, from 0.

    Columns of a component are matched by `term`, and added where missing.
    """

    url: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[str]]
    description: str = ""
    component: str = ""
    mode: Literal["own", "append", "replace", "fill"] = "own"
    source: str = ""  # where the content comes from, for the metadata
    basis: Sequence[str] = ("words", "sets", "tree")  # a change to one of these makes it stale
    sections: Sequence[str] = ()  # columns; earlier rows with other values in these stay
    restates_sets: bool = False  # a CognateTable with the judgements that the FormTable had
