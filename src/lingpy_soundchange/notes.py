"""What a run left out or reinterpreted: each kind once, with a count and an example."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import SupportsInt


@dataclass(frozen=True)
class Note:
    text: str
    count: int = 0
    example: str = ""

    def __str__(self) -> str:
        example = f" (e.g. {self.example})" if self.example else ""
        return f"{self.text}: {self.count:,}{example}" if self.count else self.text


class Notes:
    def __init__(self) -> None:
        self._notes: dict[str, Note] = {}

    def count(self, text: str, example: str, times: SupportsInt = 1) -> None:
        """Record `times` more cases of a kind; the first example stays."""
        if times:
            known = self._notes.get(text, Note(text, 0, example))
            self._notes[text] = Note(text, known.count + int(times), known.example)

    def say(self, text: str) -> None:
        self._notes[text] = Note(text)

    def __iter__(self) -> Iterator[Note]:
        return iter(self._notes.values())
