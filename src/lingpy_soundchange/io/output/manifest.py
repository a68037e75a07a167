"""The list of the files in a result folder, which tells them from anything a person put there."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...errors import SoundChangeError
from ..basis import digest
from ..transaction import LOCK, STAGING_PREFIX, is_among, is_from_killed_run

MANIFEST = ".soundchange-result"
BACKUP = "soundchange-backup"
FORMAT = 2
EDITED = "edited"  # in place of a digest, once we have changed a file that a person had changed
# What file managers and spreadsheets leave in a folder that is only looked at.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", ".~lock.", "~$", "._")


@dataclass
class Manifest:
    input: str = ""  # a digest of the dataset that the result is for
    files: dict[str, str] = field(default_factory=dict)  # digests; empty in format 1
    side_files: list[str] = field(default_factory=list)  # pages, figures and exports among them

    @classmethod
    def read(cls, directory: Path) -> Manifest | None:
        if not (directory / MANIFEST).is_file():
            return None
        text = (directory / MANIFEST).read_text("utf-8", "replace")
        if not text.startswith("{"):
            return cls(files=dict.fromkeys(text.splitlines(), ""))
        try:
            saved = json.loads(text)
            if saved["format"] > FORMAT:
                raise SoundChangeError(f"{directory} is from a later version. Please upgrade.")
            return cls(str(saved["input"]), dict(saved["files"]), list(saved["side_files"]))
        except json.JSONDecodeError, KeyError, TypeError:
            return cls()

    def content(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1, sort_keys=True).encode()

    def is_edited(self, directory: Path, name: str) -> bool:
        path, recorded = directory / name, self.files.get(name)
        differs = recorded and path.is_file() and digest(path.read_bytes()) != recorded
        return bool(differs) and not is_from_killed_run(directory, name)

    def work_of_people(self, directory: Path, inputs: Iterable[Path]) -> Iterator[tuple[str, str]]:
        """The files that were added or edited, each with that word."""
        for name in files_in(directory):
            if is_among(directory / name, inputs):
                continue
            if name not in self.files and not is_from_killed_run(directory, name):
                yield name, "added"
            elif self.is_edited(directory, name):
                yield name, "edited"


def files_in(directory: Path) -> Iterator[str]:
    for path in directory.rglob("*"):
        name = path.relative_to(directory).as_posix()
        ours = name.startswith((STAGING_PREFIX, f"{BACKUP}/")) or name in (MANIFEST, LOCK)
        if not (ours or path.name.startswith(_LITTER)) and (path.is_symlink() or not path.is_dir()):
            yield name
