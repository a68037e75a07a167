"""Multiple alignment of groups of distinct words, of any size."""

from itertools import pairwise

import numpy as np

from ..data.ragged import spans
from ..jit import chunks, kernel, parallel_map
from ..learning.network import Networks
from ..learning.weights import shipped
from ..sounds import Inventory
from ..sounds.distance import feature_distances
from .context import Words
from .correspondences import Correspondences
from .model import PairModel
from .pairwise import longest_word
from .paths import best_path
from .tcoffee import SoundTraits, align_all, gain_of, matches
from .trellis import Trellis, workspace

CORE_WORDS = 40
CORE_SOUNDS = 2_000  # the library is quadratic in these
_KINDS = 5
_SLOTS = 2**16  # room between two columns of the core for any run of further sounds
_GROUPS_AT_ONCE = 200


class Aligner:
    def __init__(
        self, inventory: Inventory, found: Correspondences, networks: Networks | None = None
    ) -> None:
        self.model = PairModel(networks or shipped("aligner"), "pairs", inventory, found)
        self.sounds = SoundTraits(inventory.kinds, feature_distances(inventory).astype(np.float32))

    def columns(self, words: Words, bounds: list[int], counts: np.ndarray) -> np.ndarray:
        """Per sound: its column. Group `g` is the words from `bounds[g]` to `bounds[g + 1]`.

        Words have sounds, differ within their group, and stand for `counts` members each.
        """
        trellis, offsets = self.model.trellis(words)[0], words.sounds.offsets
        columns = np.empty(offsets[-1], np.int32)

        def align(span: tuple[int, int]) -> None:
            for start, stop in pairwise(bounds[span[0] : span[1] + 1]):
                found = _align_group(trellis, self.sounds, start, counts[start:stop])
                columns[offsets[start] : offsets[stop]] = found

        if len(bounds) > _GROUPS_AT_ONCE:
            parallel_map(align, chunks(len(bounds) - 1, _GROUPS_AT_ONCE), "Aligning")
        else:
            align((0, len(bounds) - 1))
        return columns


def _align_group(
    trellis: Trellis, sounds: SoundTraits, start: int, counts: np.ndarray
) -> np.ndarray:
    """A core is aligned in full. Each further word is then fitted to the core alone, so that
    time grows with the number of words and not with its square.
    """
    offsets = trellis.offsets[start : start + len(counts) + 1]
    size, words = offsets[-1] - offsets[0], np.arange(start, start + len(counts), dtype=np.int32)
    if len(words) < 2:
        return np.arange(size)
    if len(words) <= CORE_WORDS and size <= CORE_SOUNDS:
        return align_all(trellis, sounds, words)
    lengths = np.diff(offsets)
    core = _choose_core(counts, lengths)
    rest = np.delete(np.arange(len(words)), core)
    known = align_all(trellis, sounds, words[core])
    slots = np.empty(size, np.int64)
    slots[spans(offsets[core] - offsets[0], lengths[core])] = (known + 1) * _SLOTS
    fitted = _fit_to_core(trellis, sounds, words[core], known, words[rest])
    slots[spans(offsets[rest] - offsets[0], lengths[rest])] = fitted
    return np.unique(slots, return_inverse=True)[1]


def _choose_core(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The commonest words, which tend to be bare stems, and others spread over the group."""
    by_count = np.argsort(-counts, kind="stable")
    common, others = by_count[: CORE_WORDS // 2], np.sort(by_count[CORE_WORDS // 2 :])
    spread = min(len(others), CORE_WORDS - len(common))
    core = np.append(common, others[np.arange(spread) * len(others) // max(spread, 1)])
    return np.sort(core[np.cumsum(lengths[core]) <= CORE_SOUNDS])


@kernel
def _fit_to_core(
    trellis: Trellis,
    sounds: SoundTraits,
    core: np.ndarray,
    columns: np.ndarray,
    words: np.ndarray,
) -> np.ndarray:
    """The slot of each sound of `words`: a column of the core, or a place beside one.

    Sounds beside the core share places by kind, and keep close to the sounds that fit.
    """
    offsets, width, total = trellis.offsets, columns.max() + 1, 0
    for word in words:
        total += offsets[word + 1] - offsets[word]
    longest = max(longest_word(offsets, core, core), longest_word(offsets, words, words))
    work, match = workspace(longest), np.zeros((longest, longest))
    partner = np.empty(longest, np.int64)
    slots, done = np.empty(total, np.int64), 0
    for word in words:
        start, size = offsets[word], offsets[word + 1] - offsets[word]
        costs, at = np.zeros((size + 1, width + 1)), 0
        for other in core:
            alike = matches(trellis, sounds, word, other, work, match)
            for j in range(offsets[other + 1] - offsets[other]):
                for i in range(size):
                    x, y = trellis.sounds[start + i], trellis.sounds[offsets[other] + j]
                    costs[i + 1, columns[at] + 1] -= gain_of(sounds, x, y, match[i, j], alike)
                at += 1
        best_path(costs, size, width, np.empty_like(costs), partner)
        anchor = -1
        for i in range(size):
            if partner[i] >= 0:
                slots[done + i] = (partner[i] + 1) * _SLOTS
                anchor = i if anchor < 0 else anchor
            elif anchor >= 0 or i == size - 1:
                slots[done + i] = slots[done + i - 1] if anchor >= 0 else width * _SLOTS
                anchor = i if anchor < 0 else anchor
                kind = sounds.kinds[trellis.sounds[start + i]]
                slots[done + i] += 1 + (kind - slots[done + i] - 1) % _KINDS
        for i in range(anchor - 1, -1, -1):
            kind = sounds.kinds[trellis.sounds[start + i]]
            slots[done + i] = slots[done + i + 1] - 1 - (slots[done + i + 1] - 1 - kind) % _KINDS
        done += size
    return slots
