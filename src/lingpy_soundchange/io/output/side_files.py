"""Files beside a dataset: pages, figures, graphs, exports and models."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ...errors import SoundChangeError
from ..basis import digest
from ..transaction import commit, explained, locked, refuse_inputs
from .manifest import MANIFEST, Manifest

# Formats with comments end in a digest of the rest, by which we know our own unedited work.
_SEALS = {"markup": "<!-- soundchange {} -->\n", "dot": "// soundchange {}\n"}
_SEALED = re.compile(rb"(?:<!--|//) soundchange (\w+)(?: -->)?\r?\n\Z")


def sealed(text: str, syntax: str = "markup") -> bytes:
    content = (text.rstrip("\n") + "\n").encode()
    return content + _SEALS[syntax].format(digest(content)).encode()


def has_unbroken_seal(path: Path) -> bool:
    content = path.read_bytes()
    seal = _SEALED.search(content, max(len(content) - 80, 0))
    return bool(seal and seal[1].decode() == digest(content[: seal.start()]))


def check_side_file(
    path: Path,
    inputs: Iterable[Path],
    overwrite: bool,
    is_ours: Callable[[Path], bool] = has_unbroken_seal,
) -> None:
    """Refuse before any long work."""
    with explained(path.parent):
        if path.is_dir():
            raise SoundChangeError(f"{path} is a folder. Give the name of a file.")
        if not path.parent.is_dir():
            raise SoundChangeError(
                f"There is no folder {path.parent}. Name a file in a folder that exists."
            )
        if not os.access(path.parent, os.W_OK | os.X_OK):
            raise SoundChangeError(f"Cannot write to {path.parent}. Choose another folder.")
        refuse_inputs([path], inputs)
        result = Manifest.read(path.parent)
        if result and result.files.get(path.name) and path.name not in result.side_files:
            raise SoundChangeError(f"{path} is part of the dataset there. Choose another name.")
        if path.exists() and not overwrite and not is_ours(path):
            raise SoundChangeError(
                f"{path} exists, and may hold your own work. Choose another name, or replace it "
                "with --overwrite."
            )


def write_side_files(
    files: Mapping[Path, bytes],
    inputs: Iterable[Path] = (),
    overwrite: bool = False,
    is_ours: Callable[[Path], bool] = has_unbroken_seal,
) -> None:
    """A file in a result folder joins that result, so that it does not block the next run."""
    inputs = list(inputs)

    def check(paths: Iterable[Path]) -> None:
        for path in paths:
            check_side_file(
                path, inputs, overwrite, lambda p: p.read_bytes() == files[p] or is_ours(p)
            )

    check(files)
    for folder in dict.fromkeys(path.parent for path in files):
        own = {path.name: content for path, content in files.items() if path.parent == folder}
        with locked(folder):
            check(folder / name for name in own)
            if result := Manifest.read(folder):
                result.files |= {name: digest(content) for name, content in own.items()}
                result.side_files = sorted({*result.side_files, *own})
                own[MANIFEST] = result.content()
            commit(folder, own, inputs=inputs)
