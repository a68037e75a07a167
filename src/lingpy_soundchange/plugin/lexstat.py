"""`lingpy.LexStat` with our distances in the place of LexStat's."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import lingpy
import numpy as np

from ..alignment.correspondences import Correspondences
from ..alignment.lexicon import Lexicon
from ..alignment.paths import set_columns
from ..cognates.clustering import CLUSTERINGS, clusters
from ..cognates.comparisons import Comparisons
from ..cognates.detection import checked_threshold, form_distances
from ..data import Alignments, CognateSets, Wordlist
from .model import NAME, lingpy_model
from .options import TUNING, warn_of
from .tokens import matrices, wordlist_of

OUR_METHODS = {"lexstat": "learned", NAME: "learned", "iwd": "iwd"}
_COLUMN = f"{NAME}id"
_OF_THE_TABLE = """
    model merge_vowels transform check apply_checks defaults no_bscorer errors expand_nasals
    segments numbers classes transcription prostrings weights sonars langid duplicates tokenize
    get_prostring row col conf cldf morphemes partial_cognates split_on_tones
""".split()
_OF_PAIRS = ("method", "pprint", "distance", "return_distance", "return_raw", "defaults")
_OF_CLUSTERING = ("ref", "override", "defaults", "external_function", "guess_threshold")
_OF_LINGPYS_CLUSTERING = """
    inflation expansion max_steps add_self_loops mcl_logs matrix_type link_threshold
    gt_trange gt_mode
""".split()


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

    def rows(self, one: int, other: int) -> tuple[list[str], list[str], float]:
        forms, partner, distance = self.align(one, other)
        offsets, zeros = self.wordlist.sounds.offsets, np.zeros(2, np.int32)
        lengths = offsets[forms + 1] - offsets[forms]
        sets = CognateSets.from_members(["1"], zeros, forms, zeros, lengths, zeros - 1)
        columns = np.empty(lengths.sum(), np.int64)
        width = set_columns(partner, lengths[1], columns, columns[lengths[0] :])
        aligned = Alignments(sets.offsets, sets.words(self.wordlist), columns, np.array([width]))
        above, below = matrices(self.wordlist, sets, aligned)[0]
        return above, below, distance


class LexStat(lingpy.LexStat):
    """Takes what LingPy's class takes. The method "lexstat" is our trained scorer, as is the
    default, and "iwd" is the information-weighted distance. LingPy's other methods are unchanged.
    """

    def __init__(self, filename: Any, *, seed: int = 1, **keywords: Any) -> None:
        if keywords.get("model") == NAME:
            keywords["model"] = lingpy_model()
        warn_of(keywords, _OF_THE_TABLE)
        super().__init__(filename, **keywords)
        self.seed, self._method = seed, "learned"  # `check=True` may have replaced all attributes
        self._filled = {_COLUMN}  # columns that the script did not ask for

    def _ordered_keys(self) -> list[int]:
        """In the order of the commands, so that the order of rows does not matter."""
        places = self._colIdx, self._rowIdx
        return sorted(
            self,
            key=lambda key: (
                *(str(self[key][at]) for at in places),
                " ".join(self[key, self._segments]),
            ),
        )

    def _wordlist(self, keys: list[int], words: list[list[str]]) -> Wordlist:
        places = ([self[key][at] for key in keys] for at in (self._colIdx, self._rowIdx))
        return wordlist_of(words, *places)

    def _measures(self) -> _Measures:
        if "_known" not in vars(self):
            keys = self._ordered_keys()
            words = [self[key, self._segments] for key in keys]
            self._known = _Measures(self._wordlist(keys, words), keys, self.seed)
        return self._known

    def get_scorer(self, **keywords: Any) -> Any:
        """Our methods need no such step. LingPy's `cscorer` is computed if it is ever used."""
        if keywords.get("defaults"):
            return super().get_scorer(**keywords)
        for name in ("_known", "cscorer") if keywords.get("force") else ():
            self.__dict__.pop(name, None)
        warn_of(keywords, ["force"], " It would serve only LingPy's `cscorer`.")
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
        """As in LingPy. Our sets also go into `soundchangeid`, and have their own `threshold`."""
        keywords |= named(super().cluster, arguments, skip=3)
        column = keywords.get("ref") or ("scaid" if method == NAME else f"{method}id")
        if column in self._filled:
            keywords["override"] = True
            self._filled -= {column} - {_COLUMN}
        if method not in OUR_METHODS or keywords.get("defaults"):
            warn_of(keywords, (*TUNING, *_OF_CLUSTERING, *_OF_LINGPYS_CLUSTERING))
            threshold = 0.3 if threshold is None else threshold
            return super().cluster(method, cluster_method, threshold, **keywords)
        if method == NAME and not keywords.get("ref"):
            if column in self.header and not keywords.get("override"):
                warnings.warn(f"{column} exists and stays. See {_COLUMN}.", stacklevel=2)
                column, keywords["override"] = _COLUMN, True
            self._filled.add(column)
        limit = checked_threshold(OUR_METHODS[method], "upgma", threshold)
        lingpys = keywords.get("external_function") or keywords.get("guess_threshold")
        ours = cluster_method in CLUSTERINGS and not lingpys
        warn_of(keywords, (*_OF_CLUSTERING, *([] if ours else _OF_LINGPYS_CLUSTERING)))

        def labels(matrix: np.ndarray, cut: float) -> dict[int, int]:
            return dict(enumerate((clusters(matrix, cluster_method, cut, self.seed) + 1).tolist()))

        keywords |= {"ref": column} | ({"external_function": labels} if ours else {})
        self._method, self._as_arrays = OUR_METHODS[method], ours
        try:
            super().cluster("lexstat", cluster_method, limit, **keywords)
        finally:
            self._method, self._as_arrays = "learned", False
        return self.add_entries(_COLUMN, column, int, override=True)

    def get_distances(self, method: str = "sca", *arguments: Any, **keywords: Any) -> Any:
        keywords |= named(super().get_distances, arguments, skip=1)
        warn_of(keywords if method in OUR_METHODS else {}, ["aggregate"])
        return super().get_distances(method, **keywords)

    def get_random_distances(
        self, method: str = "lexstat", *arguments: Any, **keywords: Any
    ) -> Any:
        keywords |= named(super().get_random_distances, arguments, skip=1)
        warn_of(keywords if method in OUR_METHODS else {}, ["runs"])
        return super().get_random_distances(method, **keywords)

    def _get_matrices(self, concept: Any = False, method: str = "sca", **keywords: Any) -> Iterator:
        if method not in OUR_METHODS:
            yield from super()._get_matrices(concept, method, **keywords)
            return
        method = self._method if method == "lexstat" else OUR_METHODS[method]
        for name in [concept] if concept else sorted(self.rows):
            keys = self.get_list(row=name, flat=True)
            matrix = self._measures().matrix(keys, method)
            if not vars(self).get("_as_arrays"):
                matrix = np.nan_to_num(matrix, nan=1).tolist()
            yield matrix if concept else (name, keys, matrix)

    def _distance_method(self, method: str, **keywords: Any) -> Callable[[int, int], float]:
        if method not in OUR_METHODS:
            return super()._distance_method(method, **keywords)
        return lambda one, other: self._measures().align(one, other)[2]

    def _align_method(self, method: str, **keywords: Any) -> Callable[[int, int], float]:
        if method in OUR_METHODS:
            return self._distance_method(method)
        return super()._align_method(method, **keywords)

    def align_pairs(self, idxA: Any, idxB: Any, concept: Any = None, **keywords: Any) -> Any:
        """As in LingPy, but by IWSA under the correspondences of the two languages."""
        method, local = keywords.get("method", "lexstat"), keywords.get("mode") == "local"
        if not {"defaults", "return_raw"} <= keywords.keys():  # else LingPy is calling back
            lingpys = local or keywords.get("return_raw") or method not in OUR_METHODS
            warn_of(keywords, (*_OF_PAIRS, *(TUNING if lingpys else ())))
        if isinstance(idxA, str | tuple) or keywords.get("defaults"):
            return super().align_pairs(idxA, idxB, concept, **keywords)
        as_distance = keywords.get("distance", True)
        if local:  # which LingPy has for its Pairwise only
            pair = lingpy.Pairwise([(self[idxA, self._segments], self[idxB, self._segments])])
            tuning = {key: keywords[key] for key in TUNING & keywords.keys()}
            model = lingpy_model() if method in OUR_METHODS else self.model
            above, below, score = pair(model=model, distance=as_distance, **tuning)[0]
        elif method not in OUR_METHODS or keywords.get("return_raw"):
            return super().align_pairs(idxA, idxB, concept, **keywords)
        else:
            above, below, distance = self._measures().rows(idxA, idxB)
            score = distance if as_distance else 1 - distance
        if keywords.get("pprint", True):
            name = "Distance" if as_distance else "Similarity"
            print("\t".join(above), "\t".join(below), f"{name}: {score:.2f}", sep="\n")
        return score if keywords.get("return_distance") else (above, below, score)


def named(function: Callable, arguments: tuple, skip: int) -> dict[str, Any]:
    return dict(zip(list(inspect.signature(function).parameters)[skip:], arguments))
