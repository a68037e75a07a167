"""What every command returns: tables that can be written, and a summary."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import ClassVar

from ..io import write
from ..io.source import Source
from ..io.tables import Table


@dataclass(frozen=True, eq=False)
class Result(ABC):
    command: ClassVar[str]

    source: Source
    options: Mapping[str, object]  # for the provenance: whatever shaped the result, and no paths

    @abstractmethod
    def tables(self) -> list[Table]: ...

    @abstractmethod
    def describe(self) -> list[str]:
        """The lines of the summary that are particular to the command."""

    def summary(self) -> str:
        notes = [f"  {note}" for note in self.source.notes]
        return "\n".join([*self.describe(), *(["", "Notes:", *notes] if notes else [])])

    def write(self, output: str | PathLike[str]) -> Path:
        """Write the input and the new tables as one CLDF dataset. Returns its metadata file."""
        return write.write_copy(
            self.source, self.tables(), Path(output), self.command, self.options
        )

    def write_in_place(self) -> Path:
        """Add the new tables to the dataset itself. Returns its metadata file."""
        return write.write_in_place(self.source, self.tables(), self.command, self.options)
