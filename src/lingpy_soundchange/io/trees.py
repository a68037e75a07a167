"""The trees that a user, a dataset or Glottolog provides, with languages on their leaves."""

import re
import unicodedata
import zipfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlparse

from pycldf.media import Mimetype, read_data_url

from ..data import Language
from ..data.mappings import grouped
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..notes import Notes
from .cldf import CldfFiles, made_by
from .glottolog import Classification
from .marks import flags
from .newick_text import parse_trees
from .tables import OUR_PREFIX
from .text import decode, read_text

INFER = "infer"
"""In the place of a tree file, asks for a tree from the data."""


def from_file(path: Path, notes: Notes | None = None) -> list[Clade]:
    return parse_trees(read_text(path), path.name, notes=notes)


def from_tree_table(files: CldfFiles, notes: Notes) -> list[Clade]:
    """The authors' summary trees, else their first tree, or the whole of a sample in one file."""
    trees, media = files.table("TreeTable"), files.table("MediaTable")
    if not trees or not media:
        return []
    said = trees.optional("treeIsRooted")
    cells = map(trees.optional, ("id", "name", "mediaReference", "treeType"))
    rows = zip(*cells, said, flags(said, trees.title("treeIsRooted")))
    theirs = [row for row in rows if not row[0].startswith(OUR_PREFIX)]
    summaries, urls = [row for row in theirs if row[3] == "summary"], files.media_urls()
    is_sample = not summaries and sum(row[2:4] == (theirs[0][2], "sample") for row in theirs) > 1
    in_zip = dict(zip(media.required("id"), media.optional("pathInZip")))
    roots: list[Clade] = []
    seen: set[str] = set()
    for tree_id, name, media_id, _, cell, is_rooted in summaries or theirs[:1]:
        text = _media_text(files, urls.get(media_id, ""), in_zip.get(media_id, ""))
        if text is None:
            notes.say(f"The tree {tree_id} is not stored with the dataset, and is not used")
            continue
        title = f"The dataset's tree {tree_id}"
        for root in parse_trees(text, title, None if is_sample else name, notes):
            root.is_rooted = is_rooted if cell else root.is_rooted
            leaves = {node.label for node in root.walk() if not node.children}
            roots += [] if leaves & seen else [root]
            seen |= leaves
    return roots


def _media_text(files: CldfFiles, url: str, path_in_zip: str) -> str | None:
    try:
        if url.startswith("data:"):
            return str(read_data_url(urlparse(url), Mimetype("text/plain")))
        path = files.media_file(url)
        if path is None or not path.is_file():
            return None
        if not path_in_zip:
            return read_text(path)
        with zipfile.ZipFile(path) as zipped:
            return decode(zipped.read(path_in_zip), path_in_zip)
    except (ValueError, KeyError, AttributeError, zipfile.BadZipFile) as error:
        raise SoundChangeError(f"Cannot read the dataset's tree: {error} Use --tree.") from None


def from_earlier_run(files: CldfFiles) -> tuple[list[Clade], str]:
    """The tree in our own nodes.csv, and where it came from."""
    described = files.dataset.get("nodes.csv")
    table = files.table("nodes.csv") if described is not None and made_by(described) else None
    if described is None or table is None:
        return [], ""
    top = Clade()
    clades: dict[str, Clade] = {}
    columns = map(
        table.optional, ("ID", "Name", "Parent_ID", "Branch_Length", "Support", "Rival_Root")
    )
    for node_id, name, parent, *numbers in zip(*columns):
        clade = Clade(node_id, name=name)
        clade.length, clade.support, clade.rival_root = (
            float(cell if re.fullmatch(r"\d+(\.\d+)?", cell) else "nan") for cell in numbers
        )
        if parent and parent not in clades:
            raise SoundChangeError(f"In nodes.csv, {node_id} precedes its parent. Use --tree.")
        clades.get(parent, top).children.append(clade)
        clades[node_id] = clade
    return top.children, str(described.common_props.get("dc:source", ""))


def from_glottolog(found: Classification, languages: dict[int, Language]) -> list[Clade]:
    """Each language hangs below the node of its Glottocode, be that a family or a dialect."""
    top = Clade()
    clades: dict[str, Clade] = {}
    for index, language in languages.items():
        parent = top
        for code in found.lineages.get(language.glottocode, ()):
            if code not in clades:
                clades[code] = Clade(code)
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
    tips = [node for node in nodes if node.label and not node.children]
    leaves = grouped((node.label, node) for node in tips)
    alike = grouped((text, x) for x in tips for text in {loose(x.label), loose(x.name)} - {""})
    inner: dict[str, Clade] = {}
    for node in (node for node in nodes if node.children):
        inner |= {node.label: node} | ({loose(node.name): node} if node.name else {})
    ids = {language.id for language in languages}
    matched: dict[Clade, list[int]] = {}
    for index in wanted:
        language = languages[index]
        others = (loose(text) for text in (language.id, language.name, language.glottocode) if text)
        candidates = leaves.get(language.id) or [
            node
            for key in dict.fromkeys(others)
            for node in alike.get(key, ())
            if node.label not in ids
        ]
        if len(candidates) > 1 and candidates[0].label == candidates[1].label:
            raise SoundChangeError(
                f"The tree has the leaf {candidates[0].label} twice. Remove one."
            )
        place = candidates[0] if candidates else inner.get(language.id)
        if place is None and language.glottocode:
            place = inner.get(language.glottocode)
        place = place or inner.get(loose(language.name))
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


def loose(label: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFC", label.strip())).casefold()
