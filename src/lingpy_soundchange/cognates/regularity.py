"""How well two words fit the correspondences that the other words of their languages show."""

import numpy as np

from ..alignment.lexicon import Lexicon
from ..alignment.pairwise import combined_information, longest_word
from ..alignment.paths import least_cost
from ..alignment.trellis import INFORMATION, Trellis, posteriors, workspace
from ..jit import kernel, lean_kernel, parallel_map
from ..sounds import CONSONANT, VOWEL
from .comparisons import Comparisons, batches

# Per pair of words. The first seven add up log-odds: of matched sounds by kind, of the consonants
# that speak against cognacy, of the first consonants, beyond the global scores, and of gaps.
MEASURES = (
    *("consonants", "vowels", "tones", "against", "first", "gain", "gaps", "recurrent"),
    *("best_path", "best_path_per_sound", "least_covered", "most_covered", "support"),
)
_RECORD = np.dtype([(name, np.float32) for name in MEASURES])
_HOPELESS = 0.015  # pairs less likely than this are not worth the time
_LIKELY_MATCH = 0.2
_PRIOR_CASES = 3.0
_PRIOR_GAP = 0.15


def regularity(
    lexicon: Lexicon, trellis: Trellis, comparisons: Comparisons, probability: np.ndarray
) -> np.ndarray:
    """Shape (pairs, MEASURES). Each pair counts by its `probability`, but not for its concept."""
    wordlist, blocks = lexicon.wordlist, comparisons.by_block
    inventories, local = lexicon.inventories
    language = wordlist.language[local.row_of_value]
    weight = np.bincount(
        inventories.offsets[language] + local.values, lexicon.information, len(inventories.values)
    )
    owner = inventories.row_of_value
    shares = weight / np.maximum(np.bincount(owner, weight), 1e-9)[owner]
    known = wordlist.inventory.kinds, np.exp(lexicon.overall.pmi), local.values
    sounds = (*known, inventories.values, inventories.offsets, shares)
    compared = comparisons.first, comparisons.second, probability, wordlist.concept
    measures = np.zeros(len(comparisons), _RECORD)

    def measure(span: tuple[int, int]) -> None:
        part = comparisons.languages[slice(*span)], blocks.values, blocks.offsets[span[0] :]
        _measure_blocks(trellis, sounds, compared, part, measures)

    parallel_map(measure, batches(blocks.offsets, 50_000), "Comparing languages")
    return measures.view(np.float32).reshape(-1, len(MEASURES))


@kernel
def _measure_blocks(
    trellis: Trellis, sounds: tuple, compared: tuple, blocks: tuple, measures: np.ndarray
) -> None:
    kinds, odds, local, inventories, bounds, shares = sounds
    (first, second, probability, concept), (languages, members, limits) = compared, blocks
    for block in range(len(languages)):
        pairs = members[limits[block] : limits[block + 1]]
        pairs = pairs[probability[pairs] > _HOPELESS]
        one, other, weights = first[pairs], second[pairs], probability[pairs]
        size = longest_word(trellis.offsets, one, other)
        partner, certainty = _likely_matches(trellis, one, other, size)
        left = slice(bounds[languages[block, 0]], bounds[languages[block, 0] + 1])
        right = slice(bounds[languages[block, 1]], bounds[languages[block, 1] + 1])
        prior = _prior(odds, (inventories[left], shares[left]), (inventories[right], shares[right]))
        counts = np.zeros((prior.shape[1] + 1, prior.shape[2] + 1))
        scratch, begin, support = np.zeros((3, size + 1, size + 1)), 0, 0.0
        for k in range(len(pairs)):
            _tally(trellis, local, (one[k], other[k], partner[k], certainty[k]), weights[k], counts)
            support += weights[k]
        for end in range(1, len(pairs) + 1):
            if end < len(pairs) and concept[one[end]] == concept[one[begin]]:
                continue
            for sign in (-1.0, 0.0, 1.0):  # take the concept out, measure it, and put it back
                for k in range(begin, end):
                    pair = one[k], other[k], partner[k], certainty[k]
                    if sign:
                        _tally(trellis, local, pair, np.float32(sign * weights[k]), counts)
                    else:
                        _log_odds(trellis.offsets, local, pair, (counts, prior), scratch)
                        _measure(trellis, kinds, pair, scratch, measures[pairs[k]])
                        measures[pairs[k]]["support"] = np.log1p(support)
            begin = end


@kernel
def _likely_matches(trellis: Trellis, first: np.ndarray, second: np.ndarray, size: int) -> tuple:
    """Per pair and sound of its first word: the likeliest partner and its probability, or 0."""
    partner, certainty = np.zeros((len(first), size), np.int64), np.zeros((len(first), size))
    offsets, work, match = trellis.offsets, workspace(size), np.zeros((size, size))
    for k in range(len(first)):
        posteriors(trellis, first[k], second[k], work, match)
        for i in range(offsets[first[k] + 1] - offsets[first[k]]):
            for j in range(offsets[second[k] + 1] - offsets[second[k]]):
                if match[i, j] > max(certainty[k, i], _LIKELY_MATCH):
                    partner[k, i], certainty[k, i] = j, match[i, j]
    return partner, certainty


@kernel
def _prior(odds: np.ndarray, one: tuple, other: tuple) -> np.ndarray:
    """Imaginary cases of b for a and of a for b, by the global odds; and chance, share by share."""
    (left, share_a), (right, share_b) = one, other
    prior = np.zeros((3, len(left), len(right)))
    row_sums, column_sums = np.full(len(left), 1e-9), np.full(len(right), 1e-9)
    for a in range(1, len(left)):
        for b in range(1, len(right)):
            row_sums[a] += odds[left[a], right[b]] * share_b[b]
            column_sums[b] += odds[left[a], right[b]] * share_a[a]
    for a in range(1, len(left)):
        for b in range(1, len(right)):
            cases = _PRIOR_CASES * (1 - _PRIOR_GAP) * odds[left[a], right[b]] + 1e-9
            prior[0, a, b] = cases * share_b[b] / row_sums[a]
            prior[1, a, b] = cases * share_a[a] / column_sums[b]
            prior[2, a, b] = share_a[a] * share_b[b]
    return prior


@lean_kernel
def _tally(
    trellis: Trellis, local: np.ndarray, pair: tuple, weight: np.float32, counts: np.ndarray
) -> None:
    """Row and column 0 count gaps; the last row and column hold each sound's total."""
    offsets, vectors, (one, other, partner, certainty) = trellis.offsets, trellis.vectors, pair
    for b in range(offsets[other], offsets[other + 1]):
        counts[0, local[b]] += weight * vectors[b, INFORMATION]
        counts[-1, local[b]] += weight * vectors[b, INFORMATION]
    for i in range(offsets[one + 1] - offsets[one]):
        a, b = offsets[one] + i, offsets[other] + partner[i]
        mine, theirs = weight * vectors[a, INFORMATION], weight * vectors[b, INFORMATION]
        counts[local[a], local[b]] += certainty[i] * (mine + theirs) / 2
        counts[local[a], 0] += (1 - certainty[i]) * mine
        counts[0, local[b]] -= certainty[i] * theirs
        counts[local[a], -1] += mine


@lean_kernel
def _log_odds(
    offsets: np.ndarray, local: np.ndarray, pair: tuple, tables: tuple, out: np.ndarray
) -> None:
    """For each two sounds, numbered from 1 with 0 for the gap: log-odds, gain, and count."""
    (one, other, _, _), (counts, prior) = pair, tables
    n, m = offsets[one + 1] - offsets[one], offsets[other + 1] - offsets[other]
    for j in range(m):
        b = local[offsets[other] + j]
        gaps = max(counts[0, b], 0.0) + _PRIOR_CASES * _PRIOR_GAP
        out[0, 0, j + 1] = np.log(np.float32(gaps / (counts[-1, b] + _PRIOR_CASES)))
    for i in range(n):
        a = local[offsets[one] + i]
        of_a, gaps = counts[a, -1] + _PRIOR_CASES, max(counts[a, 0], 0.0)
        out[0, i + 1, 0] = np.log(np.float32((gaps + _PRIOR_CASES * _PRIOR_GAP) / of_a))
        for j in range(m):
            b = local[offsets[other] + j]
            seen = max(counts[a, b], 0.0)
            both = (seen + prior[0, a, b]) * (seen + prior[1, a, b])
            both /= of_a * (counts[-1, b] + _PRIOR_CASES)
            out[0, i + 1, j + 1] = max(np.log(np.float32(both / prior[2, a, b])) / 2, -5.0)
            out[1, i + 1, j + 1] = both * _PRIOR_CASES**2 / (prior[0, a, b] * prior[1, a, b])
            out[2, i + 1, j + 1] = seen


@lean_kernel
def _measure(
    trellis: Trellis, kinds: np.ndarray, pair: tuple, scores: np.ndarray, out: np.ndarray
) -> None:
    offsets, vectors, (one, other, partner, certainty) = trellis.offsets, trellis.vectors, pair
    a, b = offsets[one] - 1, offsets[other] - 1
    n, m = offsets[one + 1] - offsets[one], offsets[other + 1] - offsets[other]
    weight_a = weight_b = covered_a = covered_b = 0.0
    for j in range(1, m + 1):
        weight_b += vectors[b + j, INFORMATION]
        out["gaps"] += vectors[b + j, INFORMATION] * scores[0, 0, j]
    seen_consonant = False
    for i in range(1, n + 1):
        j, sure, kind = partner[i - 1] + 1, certainty[i - 1], kinds[trellis.sounds[a + i]]
        mine, theirs = vectors[a + i, INFORMATION], vectors[b + j, INFORMATION]
        weight_a += mine
        covered_a += sure * mine
        covered_b += sure * theirs
        out["gaps"] += (1 - sure) * mine * scores[0, i, 0] - sure * theirs * scores[0, 0, j]
        if not sure:
            continue
        weight = sure * combined_information(mine, theirs)
        odds = weight * scores[0, i, j]
        out["consonants"] += odds * (kind == CONSONANT)
        out["vowels"] += odds * (kind == VOWEL)
        out["tones"] += odds * (kind not in (CONSONANT, VOWEL))
        out["gain"] += weight * min(max(np.log(np.float32(scores[1, i, j])) / 2, -5.0), 5.0)
        if kind == CONSONANT:
            out["against"] += min(odds, 0.0)
            out["recurrent"] += weight * scores[2, i, j] / (scores[2, i, j] + 1)
            if not seen_consonant:
                out["first"], seen_consonant = odds, True
    out["least_covered"] = min(covered_a / weight_a, covered_b / weight_b)
    out["most_covered"] = max(covered_a / weight_a, covered_b / weight_b)

    costs = scores[1]  # IWSA under these odds, in the room that is no longer needed
    for j in range(1, m + 1):
        costs[0, j] = -vectors[b + j, INFORMATION] * scores[0, 0, j] / 2
    for i in range(1, n + 1):
        mine = vectors[a + i, INFORMATION]
        costs[i, 0] = -mine * scores[0, i, 0] / 2
        for j in range(1, m + 1):
            costs[i, j] = -combined_information(mine, vectors[b + j, INFORMATION]) * scores[0, i, j]
    out["best_path"] = best = -least_cost(costs, n, m, scores[2])
    out["best_path_per_sound"] = best / (weight_a + weight_b + 1)
