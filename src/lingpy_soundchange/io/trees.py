"""The trees that a user, a dataset or Glottolog provides, with languages on their leaves."""

import re
import unicodedata
import zipfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlparse

from pycldf.media import Mimetype, read_data_url

from ..data import Language
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..notes import Notes
from .catalogs import read_glottolog
from .cldf import made_by
from .newick_text import parse_trees
from .source import Source
from .tables import OUR_PREFIX
from .text import decode, read_text


def from_file(path: Path) -> list[Clade]:
    return parse_trees(read_text(path), path.name)


def from_tree_table(source: Source) -> list[Clade]:
    """The authors' summary trees, else their first tree."""
    trees, media = source.table("TreeTable"), source.table("MediaTable")
    if not trees or not media:
        return []
    rows = zip(*map(trees.optional, ("id", "name", "mediaReference", "treeType")))
    theirs = [row for row in rows if not row[0].startswith(OUR_PREFIX)]
    files = dict(zip(media.required("id"), zip(*map(media.optional, ("downloadUrl", "pathInZip")))))
    roots: list[Clade] = []
    seen: set[str] = set()
    for tree_id, name, media_id, _ in [row for row in theirs if row[3] == "summary"] or theirs[:1]:
        text = _media_text(source, *files.get(media_id, ("", "")))
        if text is None:
            source.notes.say(f"The tree {tree_id} is not stored with the dataset, and is not used")
            continue
        for root in parse_trees(text, f"The dataset's tree {tree_id}", name):
            leaves = {node.label for node in root.walk() if not node.children}
            roots += [] if leaves & seen else [root]
            seen |= leaves
    return roots


def _media_text(source: Source, url: str, path_in_zip: str) -> str | None:
    try:
        if url.startswith("data:"):
            return str(read_data_url(urlparse(url), Mimetype("text/plain")))
        path = source.files.media_file(url)
        if path is None or not path.is_file():
            return None
        if not path_in_zip:
            return read_text(path)
        with zipfile.ZipFile(path) as zipped:
            return decode(zipped.read(path_in_zip), path_in_zip)
    except (ValueError, KeyError, AttributeError, zipfile.BadZipFile) as error:
        raise SoundChangeError(f"Cannot read the dataset's tree: {error} Use --tree.") from None


def from_earlier_run(source: Source) -> tuple[list[Clade], str]:
    """The tree in our own nodes.csv, and where it came from."""
    described = source.files.dataset.get("nodes.csv")
    table = source.table("nodes.csv") if described is not None and made_by(described) else None
    if described is None or table is None:
        return [], ""
    top = Clade()
    clades: dict[str, Clade] = {}
    columns = map(table.optional, ("ID", "Name", "Parent_ID", "Branch_Length"))
    for node_id, name, parent, length in zip(*columns):
        clade = Clade(node_id, name=name)
        clade.length = float(length) if re.fullmatch(r"\d+(\.\d+)?", length) else clade.length
        if parent and parent not in clades:
            raise SoundChangeError(f"In nodes.csv, {node_id} precedes its parent. Use --tree.")
        clades.get(parent, top).children.append(clade)
        clades[node_id] = clade
    return top.children, str(described.common_props.get("dc:source", ""))


def from_glottolog(path: Path, languages: dict[int, Language]) -> list[Clade]:
    """Each language hangs below the node of its Glottocode, be that a family or a dialect."""
    found = read_glottolog(path, {each.glottocode for each in languages.values()})
    top = Clade()
    clades: dict[str, Clade] = {}
    for index, language in languages.items():
        parent = top
        for code in found.lineages.get(language.glottocode, ()):
            if code not in clades:
                clades[code] = Clade(code, name=found.names.get(code, code))
                parent.children.append(clades[code])
            parent = clades[code]
        if parent is not top:
            parent.children.append(Clade(language.id, language=index, name=language.name))
    return top.children


def put_languages(
    roots: Sequence[Clade], languages: Sequence[Language], wanted: Sequence[int], notes: Notes
) -> None:
    """Match labels to the `wanted` languages by ID, else by name, else by Glottocode."""
    nodes = [node for root in roots for node in root.walk()]
    leaves: dict[str, list[Clade]] = {}
    loose: dict[str, list[Clade]] = {}
    for node in nodes:
        if node.label and not node.children:
            leaves.setdefault(node.label, []).append(node)
            loose.setdefault(_loose(node.label), []).append(node)
    inner = {node.label: node for node in nodes if node.children}
    ids = {language.id for language in languages}
    matched: dict[Clade, list[int]] = {}
    for index in wanted:
        language = languages[index]
        others = (
            _loose(text) for text in (language.id, language.name, language.glottocode) if text
        )
        candidates = leaves.get(language.id) or [
            node
            for key in dict.fromkeys(others)
            for node in loose.get(key, ())
            if node.label not in ids
        ]
        if len(candidates) > 1 and candidates[0].label == candidates[1].label:
            raise SoundChangeError(
                f"The tree has the leaf {candidates[0].label} twice. Remove one."
            )
        place = candidates[0] if candidates else inner.get(language.id)
        if place is None and language.glottocode:
            place = inner.get(language.glottocode)
        if place is not None:
            matched.setdefault(place, []).append(index)

    for label, same in leaves.items():
        if same[0] not in matched and label not in ids:
            notes.count("Leaves of the tree left out, as they are not in the data", label)
    names = {language.id: language.name for language in languages}
    for node in nodes:
        node.name = node.name or names.get(node.label, "")
    for node, indices in matched.items():
        found = [Clade(languages[i].id, language=i, name=languages[i].name) for i in indices]
        if node.children or len(found) > 1:
            node.children += found
        else:
            node.label, node.language, node.name = found[0].label, found[0].language, found[0].name


def _loose(label: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFC", label)).casefold()
