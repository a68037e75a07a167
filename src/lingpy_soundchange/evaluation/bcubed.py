"""B-Cubed scores (Amigó et al. 2009) of one labelling against another."""

from collections import Counter
from collections.abc import Hashable, Iterable


def f_score(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def b_cubed(predicted: Iterable[Hashable], gold: Iterable[Hashable]) -> tuple[float, float, float]:
    """Precision, recall and F.

    >>> b_cubed("ABCD", "AABB")[:2]
    (1.0, 0.5)
    """
    joint = Counter(zip(predicted, gold, strict=True))
    scores = []
    for side in (0, 1):
        sizes: Counter[Hashable] = Counter()
        for labels, count in joint.items():
            sizes[labels[side]] += count
        agreement = sum(count**2 / sizes[labels[side]] for labels, count in joint.items())
        scores.append(agreement / max(joint.total(), 1))
    return scores[0], scores[1], f_score(*scores)
