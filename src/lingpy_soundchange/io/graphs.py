"""Contact networks as GraphML and DOT, in which names stay text."""

import re
from pathlib import Path
from typing import Any

from ..errors import SoundChangeError
from .write import MANIFEST

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ARROWHEADS = {"undirected": "none", "bidirected": "both"}


def graphml_text(graph: Any) -> str:
    import networkx

    lines = networkx.generate_graphml(graph, named_key_ids=True)
    text = _NOT_IN_XML.sub("\ufffd", "\n".join(lines))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def dot_text(graph: Any) -> str:
    """The tree is grey and lays the graph out; a contact is the wider the more words it has."""
    lines = ["digraph flow {", "  rankdir=LR;"]
    for node, about in graph.nodes(data=True):
        label = _quoted(about["name"].replace("&", "&amp;"))
        lines.append(
            f"  {_quoted(node)} [label={label}, shape={'box' if about['attested'] else 'ellipse'}];"
        )
    for source, target, about in graph.edges(data=True):
        style = "color=gray"
        if about["kind"] != "inheritance":
            width, heads = 1 + 12 * about["weight"], _ARROWHEADS.get(about["kind"], "forward")
            style = f"color=darkgreen, constraint=false, penwidth={width:.1f}, dir={heads}"
        lines.append(f"  {_quoted(source)} -> {_quoted(target)} [{style}];")
    return "\n".join([*lines, "}\n"])


def _quoted(text: str) -> str:
    escaped = _NOT_IN_XML.sub("\ufffd", text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "\\n".join(escaped.splitlines()) + '"'


def check_export(path: Path, output: Path | None) -> None:
    """Refuse before any long work. The folder `output` is yet to be made."""
    folder = path.resolve().parent
    if path.is_dir() or not (folder.is_dir() or (output and folder == output.resolve())):
        raise SoundChangeError(f"Cannot write {path}. Name a file in a folder that exists.")


def write_export(path: Path, text: str, output: Path | None = None) -> None:
    """A file inside the result folder `output` becomes part of that result, so that the next run
    may replace it."""
    try:
        path.write_text(text, "utf-8", newline="\n")
        if output and path.resolve().parent == output.resolve():
            with (output / MANIFEST).open("a", encoding="utf-8") as listing:
                listing.write(f"\n{path.name}")
    except OSError as error:
        raise SoundChangeError(
            f"Cannot write {path}: {error.strerror}. Name another file."
        ) from None
