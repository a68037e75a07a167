"""The catalogs that cldfbench knows, and CLTS for rare symbols. None is required."""

from functools import cache
from pathlib import Path
from typing import Any

lazy from cldfcatalog import Config
lazy from pyclts import TranscriptionSystem

from ..errors import SoundChangeError
from ..sounds import Resolver


def configured(catalog: str) -> Path | None:
    """The clone that `cldfbench catconfig` has set up."""
    try:
        path = Config.from_file().get_clone(catalog)
    except KeyError, OSError:
        return None
    return path if path.is_dir() else None


def clts_resolver(path: Path) -> Resolver:
    """Loading CLTS takes a while, so it waits for the first symbol that linse lacks."""
    systems = path / "pkg" / "transcriptionsystems"
    if not (systems / "bipa").is_dir():
        raise SoundChangeError(f"{path} is not a copy of CLTS: it has no pkg/transcriptionsystems.")

    @cache
    def bipa() -> Any:
        return TranscriptionSystem(systems / "bipa", systems / "transcription-system-metadata.json")

    def resolve(symbol: str) -> tuple[str, str] | None:
        try:
            sound = bipa()[symbol]
        except ValueError:
            return None
        kinds = ("consonant", "vowel", "tone", "diphthong", "cluster")
        name = sound.name or ""
        return (str(sound), name) if name.endswith(kinds) else None

    return resolve
