"""Multiple alignments of all cognate sets of a wordlist."""

import numpy as np

from ..data import Alignments, CognateSets, Wordlist
from ..jit import kernel
from ..sounds import TONE
from ..sounds.distance import feature_distances


def align_sets(wordlist: Wordlist, sets: CognateSets, *, seed: int = 1) -> Alignments:
    words = sets.words(wordlist)
    scores = 1 - 2.5 * feature_distances(wordlist.inventory)
    tone = wordlist.inventory.kinds == TONE
    scores[tone[:, None] != tone] = -1e6
    columns = np.zeros(len(words.values), np.int32)
    widths = _align(words.values, words.offsets, sets.offsets, scores, columns)
    return Alignments(sets.offsets, words, columns, widths)


@kernel
def _align(
    sounds: np.ndarray,
    offsets: np.ndarray,
    sets: np.ndarray,
    scores: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    widths = np.zeros(len(sets) - 1, np.int32)
    for s in range(len(widths)):
        first, last = sets[s], sets[s + 1]
        size = offsets[last] - offsets[first]
        seen = np.zeros(len(scores))
        for at in range(offsets[first], offsets[last]):
            seen[sounds[at]] += 1 / (last - first)
        centrality = np.zeros(last - first)
        for w in range(first, last):
            for at in range(offsets[w], offsets[w + 1]):
                centrality[w - first] -= min(seen[sounds[at]], 1) - 0.25
        profile = np.zeros((min(size, 2000), len(scores)))
        filled = np.zeros(size)
        slots = np.zeros(0, np.int64)
        done = 0
        for w in np.argsort(centrality, kind="mergesort") + first:
            word = sounds[offsets[w] : offsets[w + 1]]
            n, m = len(word), len(slots)
            best = np.zeros((n + 1, m + 1))
            move = np.zeros((n + 1, m + 1), np.int8)
            for i in range(n + 1):
                for j in range(m + 1):
                    top = 0.0 if i + j == 0 else -1e18
                    if i and j:
                        held = filled[slots[j - 1]]
                        top = (
                            best[i - 1, j - 1]
                            + (
                                profile[slots[j - 1], word[i - 1]]
                                - (0.1 if j in (1, m) else 0.3) * (done - held)
                            )
                            / done
                        )
                    if j:
                        v = (
                            best[i, j - 1]
                            - (0.2 if i in (0, n) else 0.5) * filled[slots[j - 1]] / done
                        )
                        if v > top:
                            top, move[i, j] = v, 1
                    if i:
                        v = best[i - 1, j] - (0.35 if j in (0, m) else 0.6)
                        if v > top:
                            top, move[i, j] = v, 2
                    best[i, j] = top
            merged = np.zeros(n + m, np.int64)
            at, i, j, fresh = n + m, n, m, m
            while i or j:
                at -= 1
                step = move[i, j]
                if step == 2:
                    merged[at] = fresh
                    fresh += 1
                else:
                    j -= 1
                    merged[at] = slots[j]
                if step != 1:
                    i -= 1
                    columns[offsets[w] + i] = merged[at]
                    filled[merged[at]] += 1
                    for k in range(len(scores)):
                        profile[merged[at], k] += scores[word[i], k]
            slots = merged[at:]
            done += 1
        rank = np.argsort(slots, kind="mergesort")
        for at in range(offsets[first], offsets[last]):
            columns[at] = rank[columns[at]]
        widths[s] = len(slots)
    return widths
