"""Edit distance and B-Cubed F of proto-forms against an expert's (Rubehn 4.2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .bcubed import b_cubed

Word = Sequence[str]


@dataclass(frozen=True)
class FormScores:
    sets: int
    missing: int  # sets without a prediction, which count as wholly wrong
    ned: float  # mean edit distance, each divided by the length of the longer form
    exact: float
    b_cubed_f: float


def edit_alignment(a: Word, b: Word) -> list[tuple[str, str]]:
    """An alignment with the fewest edits; on a tie, a match before a deletion before an insertion.

    >>> edit_alignment("lima", "ima")[0]
    ('l', '-')
    """
    cost = [list(range(len(b) + 1))]
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b):
            row.append(min(cost[-1][j] + (x != y), cost[-1][j + 1] + 1, row[j] + 1))
        cost.append(row)
    pairs, i, j = [], len(a), len(b)
    while i or j:
        if i and j and cost[i][j] == cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]):
            i, j = i - 1, j - 1
            pairs.append((a[i], b[j]))
        elif i and cost[i][j] == cost[i - 1][j] + 1:
            i -= 1
            pairs.append((a[i], "-"))
        else:
            j -= 1
            pairs.append(("-", b[j]))
    return pairs[::-1]


def closest(form: Word, variants: Sequence[Word]) -> tuple[float, list[tuple[str, str]]]:
    """The normalised distance to the nearest variant, and the alignment with it."""
    scored = []
    for variant in variants:
        pairs = edit_alignment(form, variant)
        scored.append((sum(x != y for x, y in pairs) / max(len(form), len(variant), 1), pairs))
    return min(scored, key=lambda each: each[0])


def score_forms(predicted: Mapping[str, Word], gold: Mapping[str, Sequence[Word]]) -> FormScores:
    """Both are keyed by cognate set; the gold may have several variants."""
    scored = [closest(predicted.get(key, ()), variants) for key, variants in gold.items()]
    distances = [distance for distance, _ in scored]
    pairs = [pair for _, alignment in scored for pair in alignment]
    return FormScores(
        len(gold),
        len(gold.keys() - predicted.keys()),
        sum(distances) / len(gold),
        distances.count(0) / len(gold),
        b_cubed([x for x, _ in pairs], [y for _, y in pairs])[2],
    )
