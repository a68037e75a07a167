"""What the commands share that write files beside a dataset, and not tables into it."""

from pathlib import Path

from ..errors import SoundChangeError
from ..io.source import Source
from ..io.write import check_file


def check_side_file(source: Source, path: Path) -> None:
    """Refuse before any long work."""
    if not path.parent.is_dir():
        raise SoundChangeError(f"There is no folder {path.parent}. Make it, or choose another.")
    check_file(path)
    if path.resolve() in (source.files.metadata, *map(Path.resolve, source.files.data_files())):
        raise SoundChangeError(f"{path} is part of the dataset. Choose another --output.")


def summary(source: Source, lines: list[str], written: str) -> str:
    notes = [f"  {note}" for note in source.notes]
    return "\n".join(
        [*lines, *(["", "Notes:", *notes] if notes else []), "", f"Written to {written}"]
    )
