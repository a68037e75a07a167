"""How the drop-in classes read the keywords of LingPy's aligners."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from .model import NAME, lingpy_model

# These tune SCA, and mean nothing to IWSA.
_TUNING = frozenset(
    {"gop", "scale", "factor", "restricted_chars", "transform", "gap_weight", "modes", "tree_calc"}
    | {"classes", "sonar", "sonars", "stress", "mode"}
)


def for_lingpy(keywords: Mapping[str, Any], also: Collection[str] = ()) -> dict[str, Any] | None:
    """The keywords for LingPy's own method if they ask for what only it does, else None.

    Of the others, those in `also` are the caller's; any that LingPy has not either are refused.
    """
    if not keywords:
        return None
    model = keywords.get("model", NAME)
    ours = getattr(model, "name", model) == NAME
    if (
        not ours
        or keywords.get("mode") == "local"
        or any(keywords.get(key) for key in ("scoredict", "guide_tree", "defaults"))
    ):
        return {**keywords, "model": lingpy_model() if ours else model}
    given = keywords.keys() - {"model", "scoredict", "guide_tree", "defaults", *also}
    if given - _TUNING:
        raise TypeError(f"Unexpected keyword {min(given - _TUNING)!r}")
    if idle := sorted(key for key in given if (key, keywords[key]) != ("mode", "global")):
        message = f"IWSA has no use for {', '.join(idle)}. Pass model='sca' for LingPy's aligner."
        warnings.warn(message, stacklevel=3)
    return None
