"""The colour of a segment, by the class of its sound."""

from functools import cache

from ..sounds import sounds_of
from ..sounds.lookup import look_up

# The first class that shares a word with the sound's CLTS name is the sound's.
_CLASSES = (
    ("tone", "#e4e4e4", "tone"),
    ("diphthong", "#f3e3c3", "diphthong"),
    ("open vowel", "#fff1bf", "open near-open"),
    ("front vowel", "#f4f8d4", "front near-front"),
    ("other vowel", "#ffe0bd", "vowel"),
    ("nasal", "#c3e8c8", "nasal"),
    ("liquid", "#bfeae4", "lateral trill tap"),
    ("glide", "#e0f3e6", "approximant"),
    ("sibilant, affricate", "#e2d0f3", "sibilant affricate"),
    ("labial", "#f9c9d4", "bilabial labio-dental linguolabial"),
    ("coronal", "#c4dcf7", "dental alveolar post-alveolar retroflex"),
    ("dorsal", "#f7bfae", "palatal velar uvular labio-velar alveolo-palatal"),
    ("laryngeal", "#d2cdc4", "glottal pharyngeal epiglottal"),
)
LEGEND = [(name, colour) for name, colour, _ in _CLASSES]


@cache
def colour_of(segment: str) -> str:
    """White for gaps, boundaries and unknown symbols."""
    sounds = sounds_of(segment)
    words = set(look_up(sounds[0]).name.split()) if sounds else set()
    return next((colour for _, colour, marks in _CLASSES if words & set(marks.split())), "#fff")
