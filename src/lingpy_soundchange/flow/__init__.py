"""Who passed words to whom: the methods of Dellert (2019), and a learned one."""

import importlib
from typing import Any

__all__ = ["detect_loans", "infer_network"]


def __getattr__(name: str) -> Any:
    """Resolved on first use, as the command line imports `options` on every call."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.network"), name)
