"""Rebuild the report's coastlines: python -m training.coastlines land-50m.json

The input is Natural Earth's land at 1:50 million (public domain) as TopoJSON, as the package
world-atlas has it.
"""

import json
import sys
from pathlib import Path

import numpy as np

from lingpy_soundchange.report.map_figure import LAND, UNITS_PER_DEGREE

_ANTARCTICA = -60


def rings(topology: dict) -> list[np.ndarray]:
    """Longitudes run on past 180 degrees, so that no ring jumps across the map."""
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    found = []
    for polygon in topology["objects"]["land"]["geometries"][0]["arcs"]:
        for ring in polygon:
            points = np.concatenate([arcs[at] if at >= 0 else arcs[~at][::-1] for at in ring])
            points[:, 0] = np.unwrap(points[:, 0], period=360)
            if points[:, 1].max() > _ANTARCTICA:
                found.append(np.round(points * UNITS_PER_DEGREE).astype(np.int32))
    return found


if __name__ == "__main__":
    land = rings(json.loads(Path(sys.argv[1]).read_text("utf-8")))
    steps = np.diff(np.concatenate(land), axis=0, prepend=0).astype(np.int32)
    np.savez_compressed(LAND, steps=steps, sizes=np.array(list(map(len, land)), np.int32))
