"""From a DATASET argument to a file, without importing any dataset's code."""

import json
from importlib import metadata, util
from pathlib import Path

from ..errors import SoundChangeError, file_errors

FORMS = "forms.csv"


def locate(dataset: str) -> Path:
    """A CLDF metadata file, or a wordlist in one table."""
    path = Path(dataset).expanduser()
    with file_errors(f"Cannot read {dataset}"):
        if not path.exists():
            path = _installed(dataset)
        if path.is_file() and path.suffix != ".py":
            described = (
                each
                for each in sorted(path.parent.glob("*metadata*.json"))
                if _has_forms_in(each, path.name)
            )
            return path if path.suffix == ".json" else next(described, path)
        folder = path if path.is_dir() else path.parent
        found = _wordlists(folder / "cldf") or _wordlists(folder)
        found = (
            found
            or [each for each in (folder / "cldf" / FORMS, folder / FORMS) if each.is_file()][:1]
        )
    if not found:
        raise SoundChangeError(
            f"{folder} holds no CLDF metadata with a FormTable and no {FORMS}, nor does its cldf/ "
            "folder. Name the file with the words, or run `cldfbench lexibank.makecldf` first."
        )
    usual = [path for path in found if path.name == "cldf-metadata.json"]
    if len(found) > 1 and not usual:
        names = ", ".join(path.name for path in found)
        raise SoundChangeError(f"{folder} holds several wordlists ({names}). Name one of them.")
    return (usual or found)[0]


def _wordlists(folder: Path) -> list[Path]:
    """Metadata files with a FormTable; those of the Wordlist module if there are any."""
    modules = {}
    for path in sorted(filter(Path.is_file, folder.glob("*.json"))):
        content = path.read_bytes()
        if b"#FormTable" in content:
            try:
                modules[path] = str(json.loads(content)["dc:conformsTo"])
            except ValueError, KeyError, TypeError, RecursionError:
                modules[path] = ""  # loading it gives the proper message
    return [path for path in modules if modules[path].endswith("#Wordlist")] or list(modules)


def _has_forms_in(metadata: Path, name: str) -> bool:
    try:
        return any(
            table["url"] == name and table.get("dc:conformsTo", "").endswith("#FormTable")
            for table in json.loads(metadata.read_bytes())["tables"]
        )
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        return False


def _installed(name: str) -> Path:
    for group in ("lexibank.dataset", "cldfbench.dataset"):
        for entry in metadata.entry_points(group=group, name=name):
            spec = util.find_spec(entry.module.partition(".")[0])
            if spec and spec.origin:
                return Path(spec.origin)
    raise SoundChangeError(
        f"{name} is neither a file, a folder nor the ID of an installed dataset. Check the path."
    )
