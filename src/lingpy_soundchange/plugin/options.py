"""How the drop-in classes read LingPy's keywords. None is passed over without a word."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from ..errors import SoundChangeError
from .model import NAME, lingpy_model

TOKENISING = {
    *("breaks", "combiners", "diacritics", "stress", "tones", "vowels", "semi_diacritics"),
    *("expand_nasals", "merge_geminates", "merge_vowels", "cldf"),
}
# These tune SCA, and mean nothing to IWSA.
TUNING = {"mode", "gop", "scale", "factor", "restricted_chars", "restriction", "external_scorer"}
_TUNING = TUNING | {"transform", "gap_weight", "modes", "tree_calc", "classes", "sonar", "sonars"}
_AS_WE_DO = (("mode", "global"), ("method", "library"), ("iteration", True))


def warn_of(keywords: Mapping[str, Any], used: Collection[str] = (), remedy: str = "") -> None:
    """Of those that are not `used`, unless they ask for what happens anyway."""
    for key in keywords:
        if key not in used and (key, keywords[key]) not in _AS_WE_DO:
            warnings.warn(f"This call has no use for {key}.{remedy}", stacklevel=3)


def for_lingpy(keywords: Mapping[str, Any], *theirs: str) -> dict[str, Any] | None:
    """The keywords for LingPy's own aligner if they ask for what only it does, else None.

    That is another model, local alignment, or any of `theirs`. Unknown keywords are refused.
    """
    if not keywords:
        return None
    if unknown := keywords.keys() - _TUNING - {"model", "stress", *theirs}:
        raise TypeError(f"Unexpected keyword {min(unknown)!r}")
    model = keywords.get("model", NAME)
    ours = getattr(model, "name", model) == NAME
    if not ours or keywords.get("mode") == "local" or any(map(keywords.get, theirs)):
        return {**keywords, "model": lingpy_model() if ours else model}
    warn_of(keywords, ("model", *theirs), " Pass model='sca' for LingPy's aligner.")
    return None


def for_multiple(keywords: Mapping[str, Any]) -> dict[str, Any] | None:
    if keywords.get("mode") == "local":
        raise SoundChangeError("Only pairs can be aligned locally. Use Pairwise, or another mode.")
    return for_lingpy(keywords, "scoredict", "guide_tree")
