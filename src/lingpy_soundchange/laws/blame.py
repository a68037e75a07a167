"""Which applications of the rules a branch's reflexes bear out."""

import numpy as np

from .application import PLACE
from .stages import LawStage


def blamed_events(stage: LawStage) -> np.ndarray:
    """Per cell of the edits: the last event that touched a wrong sound, or -1."""
    events, branch, (word, old, new) = stage.derivation, stage.branch, stage.edits
    last = np.full(branch.place_offsets[-1] + 2 * events.found.shape[1], -1)
    places = branch.place_offsets[events.word] + events.event_place
    for item in range(events.found.shape[1]):
        touched = np.flatnonzero((events.found[:, item] > 0) | (item == 0))
        np.maximum.at(last, places[touched] + 2 * item, touched)
    source = np.append(branch.partner, -1)[np.where(new > 0, np.cumsum(new > 0) - 1, -1)]
    place = np.where(old > 0, old >> PLACE, 2 * source + 1)
    return np.where(stage.wrong & (place >= 0), last[branch.place_offsets[word] + place], -1)
