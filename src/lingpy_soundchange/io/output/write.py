"""Writing results: as a copy of the dataset with our tables, or into the dataset itself."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import SoundChangeError
from ...notes import Notes
from .. import transaction
from ..basis import SETS, WORDS, State, digest
from ..cldf import CldfFiles
from ..reading import Reading
from ..source import Source
from ..tables import Table
from .manifest import BACKUP, EDITED, MANIFEST, Manifest, files_in
from .update import DatasetUpdate


@dataclass(frozen=True)
class Run:
    source: Source
    tables: Sequence[Table]
    command: str
    options: Mapping[str, object]
    overwrite: bool


def is_itself(source: Source, output: Path) -> bool:
    return source.is_cldf and transaction.is_among(output, [source.files.directory])


def check_output(source: Source, output: Path, overwrite: bool) -> None:
    """Refuse a folder that we must not or cannot write to."""
    require_folder(output)
    with transaction.explained(output):
        result = Manifest.read(output)
        if is_itself(source, output):
            if result is None:
                raise SoundChangeError(
                    f"{output} is the input. Choose another --output, or use --in-place to add "
                    "the tables to it."
                )
            return
        inputs = source.input_files() if result else []
        work = (result or Manifest()).work_of_people(output, inputs)
        for name, how in () if overwrite else work:
            raise SoundChangeError(
                (
                    f"{output / name} was edited after we wrote it"
                    if how == "edited"
                    else f"{output} holds {name}, which is no part of an earlier result"
                )
                + ". Choose another --output, or write here all the same with --overwrite."
            )


def require_folder(output: Path) -> None:
    with transaction.explained(output):
        if output.exists() and not output.is_dir():
            raise SoundChangeError(f"{output} is a file. Give --output a folder.")
        require_writable(
            next(each for each in (output, *output.resolve().parents) if each.exists())
        )


def check_in_place(source: Source) -> None:
    if not source.is_cldf:
        raise SoundChangeError(
            f"{source.name} is not CLDF with metadata, so it cannot take tables. Use --output."
        )
    require_writable(source.files.directory)


def require_writable(folder: Path) -> None:
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise SoundChangeError(f"Cannot write to {folder}. Choose another --output.")


def _identity(source: Source) -> str:
    """Equal for runs on the same files, read in the same way."""
    files = {"": source.files.metadata} | source.files.data_files()
    parts = [f"{name} {digest(path.read_bytes())}" for name, path in sorted(files.items())]
    return digest("\n".join([*parts, source.reading.text()]).encode())


def earlier_result(source: Source, output: Path) -> Source | None:
    """What the folder holds for this very input, unless a person has changed its words."""
    result, metadata = Manifest.read(output), output / source.files.metadata.name
    if is_itself(source, output):
        return None
    if not (result and result.input and metadata.is_file()) or result.input != _identity(source):
        return None
    unfinished = transaction.interrupted(output)
    for name, path in {metadata.name: None, **source.files.data_files()}.items():
        copy = output / name
        if result.is_edited(output, name) or (name in result.files and not copy.is_file()):
            return None
        if (
            path
            and name in unfinished
            and (not copy.is_file() or copy.read_bytes() != path.read_bytes())
        ):
            return None
    if not all((output / name).is_file() for name in result.files if name not in result.side_files):
        return None
    return Source(metadata, source.name, Reading(), Notes(), source.resolver)


def write_copy(run: Run, output: Path) -> Path:
    """Results for the same input add up. Any other result in the folder is replaced."""
    source = run.source
    check_output(source, output, run.overwrite)
    if is_itself(source, output):
        return _update(run, in_place=False)
    with transaction.locked(output), transaction.explained(output):
        check_output(source, output, run.overwrite)
        result, earlier = Manifest.read(output) or Manifest(), earlier_result(source, output)
        changes = DatasetUpdate((earlier or source).files, source, run.command, in_place=False)
        if earlier:
            changes.restore_judgements(run.tables)
        changes.apply(run.tables, run.options, _as_read(source))
        _refuse_to_lose(changes.edited if earlier else [], output, run.overwrite)
        files: dict[str, bytes | Path] = dict(changes.base.data_files())
        files = {name: path for name, path in files.items() if name not in changes.removed}
        files |= changes.files

        inputs = source.input_files()
        only_added = earlier and not changes.altered
        kept = [name for name in result.side_files if only_added and (output / name).is_file()]
        remove = [
            name
            for name in files_in(output)
            if name in result.files or transaction.is_from_killed_run(output, name)
            if name not in (*files, *kept) and not transaction.is_among(output / name, inputs)
        ]
        unverified = [name for name in (*files, *remove) if result.files.get(name) == ""]
        backups = {} if run.overwrite else _backups(output, unverified, files, source.notes)
        digests = {name: digest(_bytes(content)) for name, content in files.items()}
        if earlier:  # what this run leaves alone stays as edited as it is
            alone = files.keys() - changes.files.keys()
            digests |= {name: EDITED for name in alone if result.is_edited(output, name)}
        digests |= {name: result.files[name] for name in kept}
        listing = {MANIFEST: Manifest(_identity(source), digests, kept).content()}
        if not earlier and result.input:
            source.notes.say(f"The earlier result in {output} was for other input, and is replaced")
        transaction.commit(output, backups | files | listing, remove, inputs=inputs, finishes=True)
    return output / source.files.metadata.name


def _as_read(source: Source) -> Reading:
    """With the languages that --only kept by their IDs, as its names may rest on a tree file."""
    kept = tuple(language.id for language in source.wordlist.languages)
    return replace(source.reading, only=source.reading.only and kept)


def write_in_place(run: Run) -> Path:
    check_in_place(run.source)
    return _update(run, in_place=True)


def _update(run: Run, in_place: bool) -> Path:
    source, directory = run.source, run.source.files.directory
    with transaction.locked(directory), transaction.explained(directory):
        now, result = CldfFiles(source.files.metadata), Manifest.read(directory)
        if now.description != source.files.description:
            then = State(source.files.table, "")
            if State(now.table, "").changed_since(then.record([WORDS, SETS])):
                raise SoundChangeError(f"{directory} changed during this run. Please run it again.")
        changes = DatasetUpdate(now, source, run.command, in_place)
        changes.apply(
            run.tables,
            run.options,
            _as_read(source) if result else replace(source.reading, only=()),
        )
        _refuse_to_lose(changes.edited, directory, run.overwrite)
        for name in changes.created:
            taken = (directory / name).exists() and not transaction.is_from_killed_run(
                directory, name
            )
            if taken and not run.overwrite:
                raise SoundChangeError(
                    f"{directory / name} exists but is not in the metadata, and is never replaced "
                    "unasked. Move it, or use --output or --overwrite."
                )
        files: dict[str, bytes | Path] = dict(changes.files)
        listed = {*now.data_files(), *files}
        remove = changes.removed + [
            name
            for name in transaction.interrupted(directory)
            if name not in listed and name not in (MANIFEST, now.metadata.name)
            if transaction.is_from_killed_run(directory, name)
        ]
        if result:
            outdated = [
                n for n in result.side_files if not (in_place or result.is_edited(directory, n))
            ]
            remove += [
                n for n in outdated if not transaction.is_among(directory / n, source.inputs)
            ]
            moved = (name for name in listed if transaction.is_from_killed_run(directory, name))
            result.files |= {name: digest((directory / name).read_bytes()) for name in moved}
            for name, content in changes.files.items():
                mixed = name not in changes.rewritten and result.is_edited(directory, name)
                result.files[name] = EDITED if mixed else digest(content)
            result.files = {name: mark for name, mark in result.files.items() if name not in remove}
            result.side_files = [name for name in result.side_files if name not in remove]
            files[MANIFEST] = result.content()
        backups = (
            {} if run.overwrite else _backups(directory, changes.unverified, files, source.notes)
        )
        transaction.commit(directory, backups | files, remove, inputs=source.inputs, finishes=True)
    return source.files.metadata


def _refuse_to_lose(edited: Sequence[str], directory: Path, overwrite: bool) -> None:
    if edited and not overwrite:
        raise SoundChangeError(
            f"{directory / edited[0]} was edited after we wrote it, and this run would replace or "
            "remove it. Choose another --output, or go on with --overwrite."
        )


def _backups(
    directory: Path, names: Sequence[str], files: Mapping[str, bytes | Path], notes: Notes
) -> dict[str, bytes | Path]:
    """Format 1 has no digests, so a file of it that is about to go may hold someone's edits."""
    backups: dict[str, bytes | Path] = {}
    for name in (name for name in names if (directory / name).is_file()):
        content = (directory / name).read_bytes()
        if name not in files or _bytes(files[name]) != content:
            taken = (directory / BACKUP / name).exists()
            backups[f"{BACKUP}/{f'{digest(content)}/' if taken else ''}{name}"] = content
    if backups:
        notes.say(
            f"The replaced files do not show whether they were edited, and are kept in {BACKUP}"
        )
    return backups


def _bytes(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content
