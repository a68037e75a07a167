"""Languages and contacts by their coordinates, on coastlines from Natural Earth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..data import Language, Tree
from ..findings.contacts import StoredContact
from . import svg
from .tree_figure import contact_arrow

LAND = Path(__file__).with_name("land.npz")
"""`steps` between the points of all rings in 1/UNITS_PER_DEGREE, and the `sizes` of the rings."""
UNITS_PER_DEGREE = 100
_WIDTH, _HEIGHT, _BORDER = 760.0, 600.0, 70.0
_CROWD = 150  # places; of more, only those in contact are named
_CROWDED_ENDS = 25
_CLOSE_UP_SIZE, _CLOSE_UP_SPAN = (460.0, 320.0), 5.0  # pixels; the least degrees across
_LABEL_DISTANCES = (7, 22, 38, 56, 76, 98, 122)  # from the dot; beyond the first with a line
_SEA, _LAND, _COAST = "#e8f0f6", "#fbfaf5", "#bcc7d0"


@dataclass(frozen=True)
class _Frame:
    """An equirectangular projection that is true at the middle latitude."""

    middle: np.ndarray  # longitude and latitude
    scale: np.ndarray  # pixels per degree
    size: np.ndarray

    @classmethod
    def around(
        cls,
        degrees: np.ndarray,
        size: tuple[float, float] = (_WIDTH, _HEIGHT),
        least_span: float = 0.05,
    ) -> _Frame:
        low, high = degrees.min(axis=0), degrees.max(axis=0)
        middle = (low + high) / 2
        squeeze = np.array([max(math.cos(math.radians(middle[1])), 0.3), 1])
        span = np.maximum((high - low) * squeeze, [least_span, 0.05])
        scale = min((np.array(size) - 2 * _BORDER) / span)
        height = max(span[1] * scale + 2 * _BORDER, 320 * size[0] / _WIDTH)
        return cls(middle, scale * squeeze * [1, -1], np.array([size[0], height]))

    def project(self, degrees: np.ndarray) -> np.ndarray:
        return (degrees - self.middle) * self.scale + self.size / 2


def node_places(tree: Tree, languages: Sequence[Language]) -> np.ndarray:
    """Longitude and latitude per node, or NaN. An ancestor lies amid its children.

    The world is cut in the widest gap between languages, so longitudes may pass 180.
    """
    places = np.full((len(tree), 2), np.nan)
    for node in np.flatnonzero(tree.language >= 0).tolist():
        each = languages[tree.language[node]]
        if each.longitude is not None and each.latitude is not None and abs(each.latitude) <= 90:
            places[node] = each.longitude % 360, each.latitude
    if len(known := np.sort(places[~np.isnan(places[:, 0]), 0])):
        west = known[np.diff(known, prepend=known[-1] - 360).argmax()]
        places[places[:, 0] < west, 0] += 360
    for node in reversed(range(len(tree))):
        below = [child for child in tree.children[node] if not np.isnan(places[child, 0])]
        if below and np.isnan(places[node, 0]):
            places[node] = places[below].mean(axis=0)
    return places


def crowded_part(places: np.ndarray, contacts: Sequence[StoredContact]) -> np.ndarray | None:
    """Only the places where contacts crowd, if the whole map is too small to tell them apart."""
    ends = places[sorted({node for each in contacts for node in (each.source, each.target)})]
    ends = ends[~np.isnan(ends[:, 0])]
    if len(ends) < _CROWDED_ENDS:
        return None
    radii = np.quantile(np.abs(ends[:, None] - ends).max(axis=2), 0.6, axis=1)
    if 5 * radii.min() > (np.nanmax(places, axis=0) - np.nanmin(places, axis=0)).max():
        return None
    inside = np.abs(places - ends[radii.argmin()]).max(axis=1) <= radii.min()
    return np.where(inside[:, None], places, np.nan)


def contact_map(tree: Tree, places: np.ndarray, contacts: Sequence[StoredContact]) -> str:
    ends = dict.fromkeys(node for each in contacts for node in (each.source, each.target))
    located = ~np.isnan(places[:, 0])
    nodes = [
        n for n in ends | dict.fromkeys(np.flatnonzero(tree.language >= 0).tolist()) if located[n]
    ]
    return _map(tree, _Frame.around(places[nodes]), places, nodes, contacts)


def close_up(tree: Tree, places: np.ndarray, contact: StoredContact) -> str:
    ends = [contact.source, contact.target]
    frame = _Frame.around(places[ends], _CLOSE_UP_SIZE, _CLOSE_UP_SPAN)
    return _map(tree, frame, places, ends, [contact])


def _map(
    tree: Tree,
    frame: _Frame,
    places: np.ndarray,
    nodes: Sequence[int],
    contacts: Sequence[StoredContact],
) -> str:
    ends = {node for each in contacts for node in (each.source, each.target)}
    points: dict[int, svg.Point] = {}
    linked = {(each.source, each.target) for each in contacts}
    for node, (x, y) in zip(nodes, frame.project(places[list(nodes)]).tolist()):
        turn, point = 0, (x, y)  # an arrow needs room between its ends
        partners = [points[n] for n in points if (n, node) in linked or (node, n) in linked]
        while any(math.dist(point, other) < 16 for other in partners):
            turn += 1
            point = x + 6 * turn**0.5 * math.cos(turn), y + 6 * turn**0.5 * math.sin(turn)
        points[node] = point
    width, height = frame.size.tolist()
    parts = [
        svg.element("rect", width=width, height=height, fill=_SEA),
        svg.element("path", d=_land(frame), fill=_LAND, stroke=_COAST, fill_rule="evenodd"),
        *_graticule(frame),
    ]
    for node, (x, y) in reversed(points.items()):
        colour = svg.INK if node in ends or not contacts else svg.MUTED
        fill, name = colour if tree.language[node] >= 0 else "white", tree.names[node]
        size = 3.5 if node in ends or len(points) <= _CROWD else 1.8
        mark = svg.element("circle", cx=x, cy=y, r=size, fill=fill, stroke=colour)
        parts.append(svg.link(mark, "node", tree.ids[node], name))
    for each in reversed(contacts):
        if each.source in points and each.target in points:
            curve = svg.bent(points[each.source], points[each.target], 0.2, (4, 4))
            parts.append(contact_arrow(tree, each, curve))
    labels = "".join(_labels(tree, points, ends, width, height))
    parts.append(svg.element("g", labels, font_size=11, pointer_events="none"))
    return svg.document(parts, width, height, "Map")


@cache
def _coasts() -> tuple[np.ndarray, np.ndarray]:
    with np.load(LAND) as stored:
        return stored["steps"].cumsum(axis=0) / UNITS_PER_DEGREE, stored["sizes"]


def _land(frame: _Frame) -> str:
    degrees, sizes = _coasts()
    paths, starts = [], np.cumsum(sizes) - sizes
    for shift in (-360, 0, 360, 720):
        points = frame.project(degrees + np.array([shift, 0]))
        low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
        for ring in np.flatnonzero(((high > 0) & (low < frame.size)).all(axis=1)):
            own = points[starts[ring] : starts[ring] + sizes[ring]]
            own = np.clip(own, -3, frame.size + 3).round().astype(int)
            steps = np.diff(own, axis=0)
            moves = " ".join(f"{dx},{dy}" for dx, dy in steps[steps.any(axis=1)].tolist())
            paths.append(f"M{own[0, 0]},{own[0, 1]}l{moves or '1,0'}z")
    return "".join(paths)


def _graticule(frame: _Frame) -> Iterator[str]:
    width, height = frame.size.tolist()
    half = frame.size / 2 / abs(frame.scale)
    step = next((s for s in (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30) if s > half[0] / 4), 60)
    for axis, signs in enumerate(("EW", "NS")):
        low, high = frame.middle[axis] - half[axis], frame.middle[axis] + half[axis]
        for count in range(math.ceil(low / step), math.ceil(high / step)):
            at = float(frame.project(np.full(2, count * step))[axis])
            value = round((count * step + 180) % 360 - 180, 2)
            if axis and abs(value) > 90:
                continue
            line = f"M0 {at:.1f}H{width:g}" if axis else f"M{at:.1f} 0V{height:.1f}"
            yield svg.element("path", d=line, stroke=_COAST, stroke_width=0.4)
            x, y = (4.0, at - 8) if axis else (at + 3, height - 9)
            label = f"{abs(value):g}°{signs[value < 0] if abs(value) % 180 else ''}"
            yield svg.text(label, x, y, font_size=9.5, fill=svg.MUTED)


def _labels(
    tree: Tree, points: dict[int, svg.Point], ends: set[int], width: float, height: float
) -> Iterator[str]:
    """In the order of `points`, each in the nearest free place. Only the `ends` of contacts may go
    far. A line leads to a label that could be taken for another dot's."""
    dots = list(points.values())
    named = {node: at for node, at in points.items() if node in ends or len(points) <= _CROWD}
    taken = [(x - 3, x + 3, y) for x, y in named.values()]
    for node, (x, y) in named.items():
        name = svg.shortened(tree.names[node], 28)
        length = svg.text_width(name, 11)
        for dx, dy in _places_around(_LABEL_DISTANCES if node in ends else _LABEL_DISTANCES[:1]):
            left = x + dx - length * (1 if dx < 0 else 0 if dx > 0 else 0.5)
            right, middle = left + length, y + dy
            if not (0 < left < width - length and 8 < middle < height - 8) or any(
                left < end and start < right and abs(middle - at) < 12 for start, end, at in taken
            ):
                continue
            nearest = min(
                dots, key=lambda d: math.hypot(max(left - d[0], 0, d[0] - right), d[1] - middle)
            )
            if nearest != (x, y) or math.hypot(dx, dy) > 14:
                if node not in ends:
                    continue
                line = f"M{x:.1f} {y:.1f}l{dx:.1f} {dy - math.copysign(5, dy) * (not dx):.1f}"
                yield svg.element("path", d=line, stroke=svg.INK, stroke_width=0.5)
            taken.append((left, right, middle))
            fill = svg.INK if node in ends or not ends else svg.MUTED
            yield svg.text(name, left + length / 2, middle, fill=fill, text_anchor="middle")
            break


def _places_around(distances: Sequence[int]) -> Iterator[svg.Point]:
    for far in distances:
        yield from ((far, 0), (-far, 0), (0, -far - 6), (0, far + 6))
        if far > distances[0]:
            yield from ((0.7 * far * dx, 0.7 * far * dy) for dx in (1, -1) for dy in (1, -1))
