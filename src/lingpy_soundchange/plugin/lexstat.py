"""`lingpy.LexStat` with our distances in the place of LexStat's."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import lingpy
import numpy as np

from ..alignment.correspondences import Correspondences
from ..alignment.counting import identify
from ..alignment.lexicon import Lexicon
from ..cognates.clustering import CLUSTERINGS, clusters
from ..cognates.comparisons import Comparisons
from ..cognates.detection import checked_threshold, form_distances
from ..data import Alignments, CognateSets, Wordlist
from .model import NAME, lingpy_model
from .tokens import matrices, wordlist_of

_OUR_METHODS = {"lexstat": "learned", NAME: "learned", "iwd": "iwd"}


class _Measures:
    """The words of a LexStat in our arrays, and whatever has been computed of them."""

    def __init__(self, wordlist: Wordlist, keys: list[int], seed: int) -> None:
        self.wordlist, self.seed = wordlist, seed
        self.form = {key: form for form, key in enumerate(keys)}
        self._distances: dict[str, np.ndarray] = {}
        self._between: dict[tuple[int, int], Correspondences] = {}

    @cached_property
    def comparisons(self) -> Comparisons:
        return Comparisons.of(self.wordlist)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.wordlist, seed=self.seed)

    def matrix(self, keys: list[int], method: str) -> np.ndarray:
        """The distances between words of one concept; NaN where they were not compared."""
        wordlist, comparisons = self.wordlist, self.comparisons
        if method not in self._distances:
            self._distances[method] = form_distances(wordlist, comparisons, method, self.seed)
        forms = np.array([self.form[key] for key in keys])
        spoken = np.flatnonzero(wordlist.sounds.offsets[forms + 1] > wordlist.sounds.offsets[forms])
        places = comparisons.place[forms[spoken]]
        known = comparisons.matrix(wordlist.concept[forms[0]], self._distances[method])
        matrix = np.full((len(keys), len(keys)), np.nan, np.float32)
        matrix[np.ix_(spoken, spoken)] = known[np.ix_(places, places)]
        np.fill_diagonal(matrix, 0)
        return matrix

    def align(self, one: int, other: int) -> tuple[np.ndarray, np.ndarray, float]:
        """The two forms, the partner of each sound of the first, and their IWD."""
        forms = np.array([self.form[one], self.form[other]], np.int32)
        a, b = self.wordlist.language[forms].tolist()
        if (a, b) not in self._between:
            self._between[a, b] = self.lexicon.between(a, b)
        aligned = self.lexicon.align(forms[:1], forms[1:], self._between[a, b])
        return forms, aligned.partner.values, float(aligned.distance[0])

    def rows(self, forms: np.ndarray, partner: np.ndarray) -> list[list[str]]:
        offsets, zeros = self.wordlist.sounds.offsets, np.zeros(2, np.int32)
        lengths = offsets[forms + 1] - offsets[forms]
        sets = CognateSets.from_members(["1"], zeros, forms, zeros, lengths, zeros - 1)
        # Sounds sort by the last matched sound of the second word, then by their own place.
        stride = len(partner) + 1
        passed = np.maximum.accumulate(partner.astype(np.int64)) * stride
        first = np.where(partner < 0, passed + 1 + np.arange(len(partner)), passed)
        used, columns = np.unique([*first, *np.arange(lengths[1]) * stride], return_inverse=True)
        aligned = Alignments(
            sets.offsets, sets.words(self.wordlist), columns, np.array([len(used)])
        )
        return matrices(self.wordlist, sets, aligned)[0]


class LexStat(lingpy.LexStat):
    """Takes what LingPy's class takes. The method "lexstat" is our trained scorer, as is the
    default, and "iwd" is the information-weighted distance. LingPy's other methods are unchanged.
    """

    def __init__(self, filename: Any, *, seed: int = 1, **keywords: Any) -> None:
        if keywords.get("model") == NAME:
            keywords["model"] = lingpy_model()
        super().__init__(filename, **keywords)
        self.seed, self._method = seed, "learned"  # `check=True` may have replaced all attributes

    def _measures(self) -> _Measures:
        if "_known" not in vars(self):
            keys = list(self)
            words = [self[key, self._segments] for key in keys]
            places = ([self[key][at] for key in keys] for at in (self._colIdx, self._rowIdx))
            self._known = _Measures(wordlist_of(words, *places), keys, self.seed)
        return self._known

    def get_scorer(self, **keywords: Any) -> Any:
        """Our methods need no such step. LingPy's `cscorer` is computed if it is ever used."""
        if keywords.get("defaults"):
            return super().get_scorer(**keywords)
        for name in ("_known", "cscorer") if keywords.get("force") else ():
            self.__dict__.pop(name, None)
        self._scorer_options = keywords
        return None

    def __getattr__(self, name: str) -> Any:
        if name == "cscorer" and "_scorer_options" in vars(self):
            super().get_scorer(**self.__dict__.pop("_scorer_options"))
            return self.cscorer
        return super().__getattr__(name)

    def cluster(
        self,
        method: str = NAME,
        cluster_method: str = "upgma",
        threshold: float | None = None,
        *arguments: Any,
        **keywords: Any,
    ) -> Any:
        """As in LingPy. Without a `threshold` each method takes its own."""
        if method not in _OUR_METHODS:
            threshold = 0.3 if threshold is None else threshold
            return super().cluster(method, cluster_method, threshold, *arguments, **keywords)
        self._method = _OUR_METHODS[method]
        ours = cluster_method in CLUSTERINGS
        threshold = checked_threshold(self._method, cluster_method if ours else "upgma", threshold)
        self._as_arrays = ours and not any(
            map(keywords.get, ("external_function", "guess_threshold"))
        )
        if self._as_arrays:

            def labels(matrix: np.ndarray, limit: float) -> dict[int, int]:
                found = identify(clusters(matrix, cluster_method, limit, self.seed))
                return dict(enumerate((found + 1).tolist()))

            keywords["external_function"] = labels
        if len(arguments) < 7 and not keywords.get("ref"):
            keywords["ref"] = f"{method}id"
        try:
            return super().cluster("lexstat", cluster_method, threshold, *arguments, **keywords)
        finally:
            self._method, self._as_arrays = "learned", False

    def _get_matrices(self, concept: Any = False, method: str = "sca", **keywords: Any) -> Iterator:
        if method not in _OUR_METHODS:
            yield from super()._get_matrices(concept, method, **keywords)
            return
        method = self._method if method == "lexstat" else _OUR_METHODS[method]
        for name in [concept] if concept else sorted(self.rows):
            keys = self.get_list(row=name, flat=True)
            matrix = self._measures().matrix(keys, method)
            if not vars(self).get("_as_arrays"):
                matrix = np.nan_to_num(matrix, nan=1).tolist()
            yield matrix if concept else (name, keys, matrix)

    def _distance_method(self, method: str, **keywords: Any) -> Callable[[int, int], float]:
        if method not in _OUR_METHODS:
            return super()._distance_method(method, **keywords)
        return lambda one, other: self._measures().align(one, other)[2]

    def _align_method(self, method: str, **keywords: Any) -> Callable[[int, int], float]:
        if method in _OUR_METHODS:
            return self._distance_method(method)
        return super()._align_method(method, **keywords)

    def align_pairs(self, idxA: Any, idxB: Any, concept: Any = None, **keywords: Any) -> Any:
        """As in LingPy, but by IWSA under the correspondences of the two languages."""
        if (
            isinstance(idxA, str | tuple)  # LingPy calls back with the words' numbers
            or keywords.get("method", "lexstat") not in _OUR_METHODS
            or any(map(keywords.get, ("defaults", "return_raw")))
        ):
            return super().align_pairs(idxA, idxB, concept, **keywords)
        forms, partner, distance = self._measures().align(idxA, idxB)
        above, below = self._measures().rows(forms, partner)
        name, score = "Distance", distance
        if not keywords.get("distance", True):
            name, score = "Similarity", 1 - distance
        if keywords.get("pprint", True):
            print("\t".join(above), "\t".join(below), f"{name}: {score:.2f}", sep="\n")
        return score if keywords.get("return_distance") else (above, below, score)
