"""The book's measure: information-weighted distance under each pair's correspondences."""

import numpy as np

from ..alignment.lexicon import Lexicon
from ..data import Wordlist
from ..jit import parallel_map
from .comparisons import Comparisons, batches


def weighted_distances(wordlist: Wordlist, comparisons: Comparisons, seed: int) -> np.ndarray:
    """Per compared pair: its IWD (Dellert 2019: 4.4.5)."""
    lexicon = Lexicon.of(wordlist, seed=seed)
    blocks = comparisons.by_block
    distances = np.empty(len(comparisons), np.float32)

    def measure(span: tuple[int, int]) -> None:
        for block in range(*span):
            pairs = blocks[block]
            forms = comparisons.first[pairs], comparisons.second[pairs]
            one, other = comparisons.languages[block].tolist()
            distances[pairs] = lexicon.align(*forms, lexicon.between(one, other, forms)).distance

    parallel_map(measure, batches(blocks.offsets, 50_000), "Comparing languages")
    return distances
