"""Contact networks as GraphML and DOT, in which names stay text."""

import re
from typing import Any

lazy import networkx

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ARROWHEADS = {"undirected": "none", "bidirected": "both"}


def graphml_text(graph: Any) -> str:
    lines = networkx.generate_graphml(graph, named_key_ids=True)
    text = NOT_IN_XML.sub("\ufffd", "\n".join(lines))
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
    escaped = NOT_IN_XML.sub("\ufffd", text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "\\n".join(escaped.splitlines()) + '"'
