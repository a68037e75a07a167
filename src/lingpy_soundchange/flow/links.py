"""What every method returns."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["inheritance", "directed", "undirected", "bidirected"]


@dataclass(frozen=True)
class Link:
    """Between two nodes of the lexicon's tree."""

    source: int
    target: int
    kind: Kind
    weight: float  # words that the link alone explains, per concept that both ends attest
    support: float | None = None  # for contact between the two
    direction_support: float | None = None  # for the way it is written, given that contact


@dataclass(frozen=True)
class Loan:
    """Forms are indices into the wordlist."""

    link: int  # index into the links
    target_form: int
    source_form: int
    score: float
