"""`lingpy.Multiple` with T-Coffee over information-weighted pairs."""

from collections.abc import Callable
from typing import Any

import lingpy

from .model import NAME, lingpy_model
from .options import TOKENISING, for_multiple, warn_of
from .tokens import align_alone

_OF_THE_WORDS = {*TOKENISING, "unique_seqs"}
# What LingPy's aligner leaves behind for swap_check, sum_of_pairs, get_peaks and the like.
_WORKING_STATE = frozenset(
    {"model", "classes", "height", "int2ext", "scorer", "scoredict", "matrix", "tree_matrix"}
    | {"tree", "_alm_matrix", "_classes", "_numbers", "_sonars", "_prostrings"}
)


def _unless_refined(name: str) -> Callable[..., None]:
    def iterate(self: Multiple, *arguments: Any, **keywords: Any) -> None:
        """Our alignments are refined already; one by LingPy's aligner is refined as usual."""
        if vars(self).get("params") != NAME:
            getattr(lingpy.Multiple, name)(self, *arguments, **keywords)
        else:
            warn_of(keywords | {f"the argument {each!r}": each for each in arguments})

    return iterate


class Multiple(lingpy.Multiple):
    """Takes what LingPy's class takes. `prog_align` and `lib_align` give the same result."""

    iterate_orphans = _unless_refined("iterate_orphans")
    iterate_clusters = _unless_refined("iterate_clusters")
    iterate_similar_gap_sites = _unless_refined("iterate_similar_gap_sites")
    iterate_all_sequences = _unless_refined("iterate_all_sequences")

    def __init__(self, seqs: Any, **keywords: Any) -> None:
        warn_of(keywords, _OF_THE_WORDS)
        super().__init__(seqs, **keywords)

    def prog_align(self, **keywords: Any) -> None:
        self._align_by(super().prog_align, keywords)

    def lib_align(self, **keywords: Any) -> None:
        self._align_by(super().lib_align, keywords)

    def _align_by(self, lingpys: Callable[..., None], keywords: dict[str, Any]) -> None:
        if (theirs := for_multiple(keywords)) is None:
            warn_of({} if self.unique_seqs else {"unique_seqs": False})
            self.adopt(align_alone(self.tokens))
        else:
            warn_of(
                {"scoredict": 0} if theirs.get("scoredict") and theirs.get("classes", 1) else {}
            )
            lingpys(**theirs)

    def adopt(self, matrix: list[list[str]]) -> None:
        """Take `matrix` as the alignment of the words."""
        for name in _WORKING_STATE:
            self.__dict__.pop(name, None)
        self.alm_matrix, self.params = matrix, NAME

    def __getattr__(self, name: str) -> Any:
        """LingPy's working state costs more than the alignment, so it is made when asked for."""
        if name not in _WORKING_STATE or vars(self).get("params") != NAME:
            raise AttributeError(name)
        unique = vars(self)["unique_seqs"]
        self.unique_seqs = False  # LingPy would give words with equal classes a single row
        self._set_model(lingpy_model())
        self.unique_seqs = unique
        self._set_scorer("classes")
        self._get_pairwise_alignments()
        self._make_guide_tree()
        self._alm_matrix = [
            ["X" if cell == "-" else next(numbers, "X") for cell in row]
            for row, numbers in zip(self.alm_matrix, map(iter, self._numbers))
        ]
        return vars(self)[name]
