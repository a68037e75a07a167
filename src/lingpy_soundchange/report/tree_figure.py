"""The tree with its sound laws, or with contacts. Every node has a row of its own."""

import heapq
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..data import Tree
from ..findings.contacts import StoredContact
from ..findings.laws import StoredLaw, by_rule, wording
from . import svg

WHOLE_UP_TO = 250  # nodes; a larger tree is shown in parts
_PART_ROWS = 90
_ROW, _MARGIN, _LAW_ROOM = 21, 14.0, 360


@dataclass(frozen=True)
class _Drawing:
    parts: list[str]
    y: dict[int, float]
    label_end: dict[int, float]
    width: float
    height: float


def tree_parts(tree: Tree) -> dict[int, list[int]]:
    """The nodes shown in each part, by its top node; -1 for the part that has the roots."""
    if len(tree) <= WHOLE_UP_TO:
        return {-1: list(range(len(tree)))}
    parts, waiting = {}, [-1]
    for top in waiting:
        shown = [top, *tree.children[top]] if top >= 0 else tree.roots.tolist()
        closed = sorted((node - tree.end[node], node) for node in shown if node != top)
        while closed:
            node = heapq.heappop(closed)[1]
            children = tree.children[node]
            if children and len(shown) + len(children) > _PART_ROWS:
                waiting.append(node)
                continue
            shown.extend(children)
            for child in children:
                heapq.heappush(closed, (child - tree.end[child], child))
        parts[top] = sorted(shown)
    return parts


def law_tree(
    tree: Tree,
    shown: Sequence[int],
    laws: Mapping[int, Sequence[StoredLaw]],
    support: Mapping[int, float],
) -> str:
    """`laws` holds, per node, those on the branch above it."""
    drawing = _draw(tree, shown, support, closed_clades=True)
    left, parts, bands = drawing.width + 10, [], []
    width = left + (_LAW_ROOM + 80 if any(node in laws for node in shown) else 0)
    for row, (node, y) in enumerate(drawing.y.items()):
        if row % 2 and width > left:
            top = y - _ROW / 2
            bands.append(svg.element("rect", y=top, width=width, height=_ROW, fill=svg.BAND))
        x, rules = left, by_rule(laws.get(node, ()))
        for count, rows in enumerate(rules):
            label = svg.shortened(wording(rows), 50)
            if count and x + svg.text_width(label) > left + _LAW_ROOM:
                more = svg.text(f"+{len(rules) - count} more", x, y, fill=svg.MUTED, font_size=11)
                parts.append(svg.link(more, "node", tree.ids[node]))
                break
            written = svg.text(label, x, y, fill=svg.BLUE)
            parts.append(svg.link(written, "law", rows[0].id, wording(rows)))
            x += svg.text_width(label) + 20
    # The page keeps this group in view while the laws scroll under it.
    cover = svg.element("rect", width=left - 6, height=drawing.height, fill="none")
    names = svg.element("g", cover + "".join(drawing.parts), class_="names")
    return svg.document([*bands, *parts, names], width, drawing.height, "Family tree")


def contact_tree(tree: Tree, contacts: Sequence[StoredContact]) -> str:
    """Of a large tree, only the nodes in contact and their ancestors."""
    ends = {node for each in contacts for node in (each.source, each.target)}
    shown = set(range(len(tree)) if len(tree) <= WHOLE_UP_TO else ends)
    for node in reversed(range(len(tree))):
        if node in shown and tree.parent[node] >= 0:
            shown.add(int(tree.parent[node]))
    drawing = _draw(tree, sorted(shown), {}, closed_clades=False)
    left, parts = drawing.width + 4, []
    for node in sorted(ends):
        leader = f"M{drawing.label_end[node] + 6:.1f} {drawing.y[node]}H{left - 3:.1f}"
        parts.append(svg.element("path", d=leader, stroke=svg.RULE, stroke_dasharray="1 3"))
    width = left
    for each in reversed(contacts):
        start, end = drawing.y[each.source] - 2.5, drawing.y[each.target] + 2.5
        far = left + 30 + 6 * abs(end - start) ** 0.5
        points = [(left, start), (far, start), (far, end), (left, end)]
        parts.append(contact_arrow(tree, each, points))
        width = max(width, left + 0.75 * (far - left))
    return svg.document(
        drawing.parts + parts, width + _MARGIN, drawing.height, "Contacts on the tree"
    )


def contact_arrow(tree: Tree, contact: StoredContact, points: list[svg.Point]) -> str:
    width = 1.2 + 6 * min(max(contact.weight, 0.0), 0.5) ** 0.7
    colour = svg.RED if contact.heads == 1 else svg.MUTED
    shape = svg.arrow(points, width, colour, contact.heads, dashed=contact.heads == 0)
    target = svg.arrow(points, 10.0, "none", 0)  # easier to hit than a thin line
    group = svg.element("g", target + shape, opacity=0.8, pointer_events="stroke")
    return svg.link(group, "contact", contact.id, contact.title(tree))


def _row_order(tree: Tree, shown: Collection[int]) -> list[int]:
    """An inner node stands between the two halves of its children."""
    order = []
    stack = [
        (node, False) for node in sorted(shown, reverse=True) if tree.parent[node] not in shown
    ]
    while stack:
        node, placed = stack.pop()
        if placed:
            order.append(node)
            continue
        below = [(child, False) for child in tree.children[node] if child in shown]
        below.insert(len(below) // 2, (node, True))
        stack += reversed(below)
    return order


def _draw(
    tree: Tree, shown: Sequence[int], support: Mapping[int, float], closed_clades: bool
) -> _Drawing:
    y = {
        node: _MARGIN + _ROW * (row + 0.5) for row, node in enumerate(_row_order(tree, set(shown)))
    }
    depth: dict[int, int] = {}
    for node in shown:
        depth[node] = depth.get(tree.parent[node], -1) + 1
    step = min(26.0, max(9.0, 170 / max(*depth.values(), 1)))
    lines, parts, label_end, is_leaf = [], [], {}, tree.is_leaf
    for node in shown:
        x, name, inner = _MARGIN + step * depth[node], tree.names[node], not is_leaf[node]
        if depth[node]:
            lines.append(f"M{x - step:.1f} {y[tree.parent[node]]}V{y[node]}H{x:.1f}")
        label = svg.shortened(name)
        closed = closed_clades and inner and tree.children[node][0] not in y
        if closed:
            label += f" ({is_leaf[node : tree.end[node]].sum():,}) ▸"
        if inner and tree.parent[node] < 0:
            label += " (root)"
        if node in support:
            label += f" · {support[node]:.2f}"
        fill = svg.INK if tree.language[node] >= 0 else "white"
        mark = svg.element("circle", cx=x, cy=y[node], r=3, fill=fill, stroke=svg.INK)
        written = svg.text(label, x + 8, y[node], font_weight=600 if inner else None)
        parts.append(svg.link(mark + written, "node", tree.ids[node], f"{name} ({tree.ids[node]})"))
        label_end[node] = x + 8 + svg.text_width(label) * (1.06 if inner else 1)
    branches = svg.element("path", d="".join(lines), fill="none", stroke=svg.MUTED)
    height = 2 * _MARGIN + _ROW * len(y)
    return _Drawing([branches, *parts], y, label_end, max(label_end.values()) + _MARGIN, height)
