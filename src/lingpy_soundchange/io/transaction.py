"""The one writer: it puts a group of files into a folder so that an interruption loses nothing."""

import contextlib
import json
import logging
import os
import shutil
import signal
import tempfile
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

lazy from filelock import FileLock, Timeout

from ..errors import SoundChangeError, file_errors

STAGING_PREFIX = ".soundchange-staging-"
LOCK = ".soundchange-lock"
_held = threading.local()


def interrupted(directory: Path) -> dict[str, set[str]]:
    """The files that killed runs were about to replace or remove, with their new checksums."""
    found: dict[str, set[str]] = {}
    for path in directory.glob(f"{STAGING_PREFIX}*/journal"):
        with contextlib.suppress(OSError, ValueError, AttributeError):  # no rename had begun
            for name, checksum in json.loads(path.read_bytes()).items():
                found.setdefault(name, set()).add(checksum)
    return found


def is_from_killed_run(directory: Path, name: str) -> bool:
    checksums, path = interrupted(directory).get(name), directory / name
    return bool(checksums and path.is_file() and _checksum(path.read_bytes()) in checksums)


def _checksum(content: bytes) -> str:
    return f"{len(content)}-{zlib.crc32(content):x}"


def explained(folder: Path) -> contextlib.AbstractContextManager[None]:
    remedy = "Nothing there was lost. Make room, or choose another --output."
    return file_errors(f"Cannot write to {folder}", remedy)


@contextlib.contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Wait until no other run works on the folder. One made for the lock goes if it stays empty."""
    held, directory = vars(_held).setdefault("folders", set()), directory.resolve()
    if directory in held:
        yield
        return
    lock, made = (
        FileLock(directory / LOCK),
        [p for p in (directory, *directory.parents) if not p.exists()],
    )
    with explained(directory):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            logging.getLogger(__package__).warning(f"Waiting for another run in {directory}.")
            lock.acquire()
    held.add(directory)
    try:
        yield
    finally:
        held.remove(directory)
        with contextlib.suppress(OSError):
            (directory / LOCK).unlink()
        lock.release()
        with contextlib.suppress(OSError):
            for folder in made:
                folder.rmdir()


def commit(
    directory: Path,
    files: Mapping[str, bytes | Path],
    remove: Iterable[str] = (),
    *,
    inputs: Iterable[Path] = (),
    finishes: bool = False,
) -> None:
    """Write or copy everything beside the targets, then rename into place in the given order.

    None of the `inputs` is ever replaced or removed. A commit that `finishes` leaves the folder
    consistent, whatever killed runs did to it.
    """
    with explained(directory):
        abandoned = list(directory.glob(f"{STAGING_PREFIX}*")) if finishes else []
        staging = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=directory))
        begun = False
        try:
            journal = _stage(directory, staging, files) | dict.fromkeys(remove, "")
            refuse_inputs([directory / name for name in journal], inputs)
            (staging / "journal").write_text(json.dumps(journal), "utf-8")
            with _signals_deferred():
                for number, (name, checksum) in enumerate(journal.items()):
                    if checksum:
                        (directory / name).parent.mkdir(parents=True, exist_ok=True)
                        (staging / str(number)).replace(directory / name)
                    else:
                        (directory / name).unlink(missing_ok=True)
                    begun = True
                for folder in (*abandoned, staging):
                    shutil.rmtree(folder, ignore_errors=True)
        finally:
            if not begun:  # else the journal tells the next run what is half done
                shutil.rmtree(staging, ignore_errors=True)


def _stage(directory: Path, staging: Path, files: Mapping[str, bytes | Path]) -> dict[str, str]:
    staged: dict[str, str] = {}
    for name, content in files.items():
        target, path = directory / name, staging / str(len(staged))
        content = content.read_bytes() if isinstance(content, Path) else content
        if target.is_file() and target.read_bytes() == content:
            continue
        with path.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, path)
        staged[name] = _checksum(content)
    return staged


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Under any name or link."""
    return path.exists() and any(each.exists() and path.samefile(each) for each in others)


def refuse_inputs(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    inputs = list(inputs)
    for target in targets:
        if is_among(target, inputs):
            raise SoundChangeError(
                f"{target} is an input, or part of the dataset, and is never replaced. Choose "
                "another name for the output."
            )


@contextlib.contextmanager
def _signals_deferred() -> Iterator[None]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (numbers if threading.current_thread() is threading.main_thread() else ())
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for caught in received:
            signal.raise_signal(caught)
