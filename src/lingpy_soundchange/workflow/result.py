"""What every command returns: tables that can be written, and a summary."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import ClassVar

from ..io.output.write import Run, write_copy, write_in_place
from ..io.source import Source
from ..io.tables import Table


def summary_of(source: Source, lines: Sequence[str], written: str = "") -> str:
    """`lines`, then how the dataset was read."""
    columns = "; ".join(f"{role} = {title}" for role, title in source.roles().items())
    notes = [f"  {note}" for note in source.notes]
    ending = ["", f"Written to {written}"] if written else []
    return "\n".join(
        [*lines, "", f"Columns: {columns}", *(["Notes:"] if notes else []), *notes, *ending]
    )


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

    def provenance(self) -> Mapping[str, object]:
        return self.options

    def summary(self) -> str:
        return summary_of(self.source, self.describe())

    def write(self, output: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the input and the new tables as one CLDF dataset. Returns its metadata file.

        A folder with files that a person edited or added is refused, unless `overwrite`.
        """
        return write_copy(self._run(overwrite), Path(output))

    def write_in_place(self, *, overwrite: bool = False) -> Path:
        """Add the new tables to the dataset itself. Returns its metadata file."""
        return write_in_place(self._run(overwrite))

    def _run(self, overwrite: bool) -> Run:
        return Run(self.source, self.tables(), self.command, self.provenance(), overwrite)
