"""Writing results: as a copy of the dataset with our tables, or into the dataset itself."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..errors import SoundChangeError
from . import transaction
from .changes import Changes
from .source import Source
from .tables import Table

MANIFEST = ".soundchange-result"
"""Lists the files of an output folder, which tells an earlier result from anything else."""


def check_output(source: Source, output: Path) -> set[str]:
    """Refuse a folder that we must not or cannot replace. Returns the files now in it."""
    output = output.resolve()
    with _explained(output):
        if output.exists() and not output.is_dir():
            raise SoundChangeError(f"{output} is a file. Give --output a folder.")
        _require_writable(next(folder for folder in (output, *output.parents) if folder.exists()))
        ours = _manifest(output) | transaction.strays(output) | {MANIFEST, ".DS_Store"}
        present = set()
        for path in output.rglob("*"):
            name = path.relative_to(output).as_posix()
            if name.startswith(transaction.STAGING_PREFIX) or (
                path.is_dir() and not path.is_symlink()
            ):
                continue
            if name not in ours:
                raise SoundChangeError(
                    f"{output} holds {name}, which is no part of an earlier result. Choose "
                    "another --output, or use --in-place to add the tables to a dataset."
                )
            present.add(name)
    return present


def check_in_place(source: Source) -> None:
    if not source.is_cldf:
        raise SoundChangeError(
            f"{source.name} is not CLDF, so it cannot take tables. Use --output."
        )
    _require_writable(source.files.directory)


def write_copy(
    source: Source,
    tables: Sequence[Table],
    output: Path,
    command: str,
    options: Mapping[str, object],
) -> Path:
    present = check_output(source, output)
    changes = Changes(source.files.metadata, command, False, source.notes)
    changes.apply(tables, options)
    directory = source.files.directory
    files: dict[str, bytes | Path] = {
        path.relative_to(directory).as_posix(): path for path in changes.before.data_files()
    }
    for name in changes.removed:
        files.pop(name, None)
    files |= changes.files
    listing = {MANIFEST: "\n".join(sorted(files)).encode()}
    is_new = not output.exists()
    with _explained(output):
        output.mkdir(parents=True, exist_ok=True)
        try:
            transaction.commit(output, listing | files, present - {*files, MANIFEST})
        finally:
            if is_new and not any(output.iterdir()):
                output.rmdir()
    return output / source.files.metadata.name


def write_in_place(
    source: Source, tables: Sequence[Table], command: str, options: Mapping[str, object]
) -> Path:
    check_in_place(source)
    directory = source.files.directory
    changes = Changes(source.files.metadata, command, True, source.notes)
    changes.apply(tables, options)
    with _explained(directory):
        for name in set(changes.created) - transaction.strays(directory):
            if (directory / name).exists():
                raise SoundChangeError(
                    f"{directory / name} exists but is not in the metadata, and is never "
                    "overwritten. Move it, or use --output."
                )
        files = dict(changes.files)
        if listed := _manifest(directory):
            files = {MANIFEST: "\n".join(sorted(listed | set(files))).encode()} | files
        transaction.commit(directory, files, changes.removed)
    return source.files.metadata


def _manifest(directory: Path) -> set[str]:
    path = directory / MANIFEST
    return set(path.read_text("utf-8").splitlines()) if path.is_file() else set()


def _require_writable(folder: Path) -> None:
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise SoundChangeError(f"Cannot write to {folder}. Choose another --output.")


@contextlib.contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SoundChangeError(
            f"Cannot write to {folder}: {error.strerror}. Choose another --output."
        ) from None


def check_file(path: Path) -> None:
    if path.is_dir():
        raise SoundChangeError(f"{path} is a folder. Give --output the name of a file.")
    _require_writable(path.resolve().parent)


def write_file(path: Path, content: bytes) -> Path:
    """Replace one file in a single step."""
    check_file(path)
    with _explained(path.parent):
        transaction.commit(path.parent, {path.name: content}, ())
    return path
