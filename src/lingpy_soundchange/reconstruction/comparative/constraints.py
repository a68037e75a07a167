"""What the linguist has decided, in the terms of the algorithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...laws.notation import Rule


class GivenForm(NamedTuple):
    set_index: int
    node: int
    sounds: tuple[int, ...]
    member: int = -1  # where it is a word of the dataset


class Renaming(NamedTuple):
    node: int
    subject: int | str  # a proto-sound, or the ID of a pattern
    sound: int


class GivenLaw(NamedTuple):
    node: int  # below the branch
    rule: Rule
    holds: bool


@dataclass(frozen=True)
class Constraints:
    forms: Sequence[GivenForm] = ()
    renamings: Sequence[Renaming] = ()
    laws: Sequence[GivenLaw] = ()

    def __bool__(self) -> bool:
        return bool(self.forms or self.renamings or self.laws)

    def rules(self, node: int, holding: bool) -> list[Rule]:
        return [law.rule for law in self.laws if law.node == node and law.holds == holding]
