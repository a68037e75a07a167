"""Putting a group of files into a folder so that an interruption loses nothing."""

import contextlib
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

STAGING_PREFIX = ".soundchange-staging-"


def strays(directory: Path) -> set[str]:
    """Files that a killed run may have put into the folder before it reached the metadata."""
    journals = directory.glob(f"{STAGING_PREFIX}*/journal")
    return {name for path in journals for name in path.read_text("utf-8").splitlines()}


def commit(directory: Path, files: Mapping[str, bytes | Path], remove: Iterable[str]) -> None:
    """Write or copy everything beside the targets, then rename into place in the given order."""
    abandoned = list(directory.glob(f"{STAGING_PREFIX}*"))
    staging = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=directory))
    try:
        moves = []
        for number, (name, content) in enumerate(files.items()):
            target, staged = directory / name, staging / str(number)
            content = content.read_bytes() if isinstance(content, Path) else content
            if target.is_file() and target.read_bytes() == content:
                continue
            with staged.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, staged)
            moves.append((staged, target))
        (staging / "journal").write_text("\n".join(files), "utf-8")
        with _signals_deferred():
            for staged, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(target)
            for name in remove:
                (directory / name).unlink(missing_ok=True)
        for folder in abandoned:
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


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
