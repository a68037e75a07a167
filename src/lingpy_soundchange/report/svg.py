"""SVG as text. Whatever comes from a dataset passes through `escaped`."""

import html
import math
import unicodedata
from urllib.parse import urlencode

from ..io.graphs import NOT_IN_XML

INK, MUTED, RULE, BAND = "#1f2933", "#66727f", "#aab3bd", "#f4f6f8"
GREEN, RED, BLUE = "#1b7f4f", "#b8431f", "#1d5c96"
FONT = "'Noto Sans', 'Segoe UI', 'Helvetica Neue', 'DejaVu Sans', Arial, sans-serif"
Point = tuple[float, float]


def escaped(content: str) -> str:
    return html.escape(NOT_IN_XML.sub("\ufffd", content))


def element(name: str, markup: str = "", /, **attributes: object) -> str:
    """Underscores in the names of attributes become hyphens, and a last one is dropped."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="'
        + (f"{round(value, 2):g}" if isinstance(value, float) else escaped(str(value)))
        + '"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{markup}</{name}>" if markup else f"<{name}{written}/>"


def text(content: str, x: float, y: float, **attributes: object) -> str:
    """`y` is the middle of the line."""
    return element("text", escaped(content), x=x, y=y + 4.3, **attributes)


def link(markup: str, view: str, key: str, title: str = "") -> str:
    tooltip = element("title", escaped(title)) if title else ""
    return element("a", tooltip + markup, href=f"#{urlencode({view: key})}")


def document(parts: list[str], width: float, height: float, title: str) -> str:
    size = {"width": math.ceil(width), "height": math.ceil(height)}
    return element(
        "svg",
        element("title", escaped(title)) + element("rect", fill="white", **size) + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {size['width']} {size['height']}",
        font_family=FONT,
        font_size=12.5,
        fill=INK,
        **size,
    )


def text_width(content: str, size: float = 12.5) -> float:
    """An estimate, as the font is the reader's."""

    def share(sign: str) -> float:
        if unicodedata.combining(sign):
            return 0.0
        if unicodedata.east_asian_width(sign) == "W" or sign in "mwMW∅":
            return 0.95
        return 0.33 if sign in " iljtfr().,'-/" else 0.68 if sign.isupper() else 0.6

    return size * sum(map(share, content))


def shortened(name: str, limit: int = 40) -> str:
    return name if len(name) <= limit else f"{name[: limit - 1]}…"


def towards(start: Point, end: Point, distance: float) -> Point:
    length = math.dist(start, end) or 1.0
    return (
        start[0] + (end[0] - start[0]) * distance / length,
        start[1] + (end[1] - start[1]) * distance / length,
    )


def bent(start: Point, end: Point, bend: float, clearance: tuple[float, float]) -> list[Point]:
    """A curve that bows to its right, so that opposite arrows part, and stops short of its ends."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    control = start[0] + dx / 2 - bend * dy, start[1] + dy / 2 + bend * dx
    return [towards(start, control, clearance[0]), control, towards(end, control, clearance[1])]


def arrow(points: list[Point], width: float, colour: str, heads: int, dashed: bool = False) -> str:
    """A Bézier curve of three or four points, with a head at neither end, the last, or both.

    Heads are polygons, as drawing programs differ on markers.
    """
    points, size, shapes = list(points), 6 + 1.6 * width, []
    for tip, before in [(-1, -2), (0, 1)][:heads]:
        (x, y), base = points[tip], towards(points[tip], points[before], size)
        dx, dy = 0.45 * (base[0] - x), 0.45 * (base[1] - y)
        corners = [(x, y), (base[0] - dy, base[1] + dx), (base[0] + dy, base[1] - dx)]
        shapes.append(element("polygon", points=_listed(corners), fill=colour))
        points[tip] = towards(points[tip], base, 0.8 * size)
    path = f"M{_listed(points[:1])}{'Q' if len(points) == 3 else 'C'}{_listed(points[1:])}"
    dashes = "5 3" if dashed else None
    line = element(
        "path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_dasharray=dashes
    )
    return line + "".join(shapes)


def _listed(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
