"""Drift graphs (Dellert 2019, 4.4.4): sounds, joined the more thickly the better they match."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from . import svg
from .colours import colour_of

MAX_LINKS = 120
_EDGE, _GAP, _WIDTH = 74.0, 58.0, 860.0


class Drift(NamedTuple):
    source: str
    target: str
    strength: float  # from 0 to 1
    directed: bool
    title: str
    law: str = ""  # the ID of the law behind it


def drift_graph(drifts: Sequence[Drift], title: str, width: float = _WIDTH) -> str:
    """Of the first MAX_LINKS of `drifts`."""
    drifts = drifts[:MAX_LINKS]
    places, right, bottom = _places([(each.source, each.target) for each in drifts], width)
    radius = {sound: max(14.0, svg.text_width(sound, 14) / 2 + 4) for sound in places}
    parts, seen = [], list[tuple[str, str]]()
    for each in drifts:
        ends = each.source, each.target
        bend = 0.14 + 0.22 * seen.count(ends) if each.directed else 0.0
        seen.append(ends)
        clearance = radius[each.source] + 1, radius[each.target] + 1
        points = svg.bent(places[each.source], places[each.target], bend, clearance)
        colour = svg.GREEN if each.directed else svg.INK
        shape = svg.arrow(points, 0.6 + 4.0 * each.strength, colour, int(each.directed))
        group = svg.element("g", svg.element("title", svg.escaped(each.title)) + shape, opacity=0.8)
        parts.append(svg.link(group, "law", each.law) if each.law else group)
    for sound, (x, y) in places.items():
        fill = colour_of(sound)
        parts.append(svg.element("circle", cx=x, cy=y, r=radius[sound], fill=fill, stroke=svg.RULE))
        parts.append(svg.text(sound, x, y, text_anchor="middle", font_size=14))
    return svg.document(parts, right, bottom, title)


def _places(
    pairs: list[tuple[str, str]], width: float
) -> tuple[dict[str, svg.Point], float, float]:
    """Each connected group of sounds is laid out alone; the groups are set like words in lines."""
    group_of = {sound: [sound] for pair in pairs for sound in pair}
    for one, other in pairs:
        if group_of[one] is not group_of[other]:
            group_of[one].extend(group_of[other])
            group_of.update(dict.fromkeys(group_of[other], group_of[one]))
    groups = {group[0]: group for group in group_of.values()}.values()
    layouts = []
    for group in groups:
        edges = {(group.index(a), group.index(b)) for a, b in pairs if a in group}
        layouts.append((group, _layout(len(group), tuple(sorted(edges)))))
    places: dict[str, svg.Point] = {}
    x = top = right = bottom = 0.0
    for group, layout in sorted(layouts, key=lambda each: -round(each[1][:, 1].max())):
        size = layout.max(axis=0) + _GAP
        if x and x + size[0] > width:
            x, top = 0.0, bottom
        for sound, (dx, dy) in zip(group, layout.tolist()):
            places[sound] = x + dx + _GAP / 2, top + dy + _GAP / 2
        x, bottom = x + float(size[0]), max(bottom, top + float(size[1]))
        right = max(right, x)
    return places, right, bottom


@lru_cache(maxsize=4096)
def _layout(count: int, edges: tuple[tuple[int, int], ...]) -> np.ndarray:
    """Stress majorisation: distances on the page follow those in the graph. Long side across."""
    if count < 3:
        return _EDGE * np.array([[0.0, 0.0], [1.0, 0.0]])[:count]
    steps = np.full((count, count), float(count))
    for one, other in edges:
        steps[one, other] = steps[other, one] = 1
    np.fill_diagonal(steps, 0)
    for via in range(count):
        steps = np.minimum(steps, steps[:, [via]] + steps[[via]])
    weight = (steps > 0) / np.maximum(steps, 1) ** 2
    solve = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ steps**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    points += 0.01 * np.random.default_rng(0).normal(size=points.shape)  # parts twins
    for _ in range(20 + 3 * count):
        offsets = points[:, None] - points
        apart = np.maximum(np.linalg.norm(offsets, axis=2), 1e-6)
        pull = weight * steps / apart * np.where(apart < 0.6, 2.5, 1)  # circles must not touch
        points = (points + solve @ (pull[:, :, None] * offsets).sum(axis=1)) / 2
    points = points @ np.linalg.svd(points - points.mean(axis=0))[2].T
    points[:, 0] *= np.sign(sum(points[b, 0] - points[a, 0] for a, b in edges)) or 1
    return _EDGE * (points - points.min(axis=0))
