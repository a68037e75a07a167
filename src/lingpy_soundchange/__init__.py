"""Alignments, cognates, proto-forms, sound laws and lexical flow for CLDF wordlists."""

import importlib
from typing import Any

__version__ = "0.1.0"

# Resolved on first use: cldfbench imports this package on every call, `cldfbench -h` included.
_PUBLIC = {
    "SoundChangeError": "errors",
    "read": "workflow.reading",
    "align": "workflow.align",
    "correspondences": "workflow.correspondences",
    "detect_cognates": "workflow.cognates",
    "infer_tree": "workflow.tree",
    "reconstruct": "workflow.reconstruct",
    "predict": "workflow.predict",
    "load_model": "change.storage",
    "train": "workflow.train",
    "evaluate_forms": "workflow.evaluate",
    "evaluate_cognates": "workflow.evaluate_cognates",
    "evaluate_alignments": "workflow.evaluate_cognates",
    "evaluate_contacts": "workflow.evaluate_contacts",
    "infer_flow": "workflow.flow",
    "simulate": "workflow.simulate",
    "write_report": "workflow.report",
    "export": "workflow.export",
    "to_lingpy": "workflow.export",
    "add_to_writer": "workflow.makecldf",
    "register": "plugin.model",
    "segment_scorer": "plugin.model",
    "Pairwise": "plugin.pairwise",
    "Multiple": "plugin.multiple",
    "Alignments": "plugin.alignments",
    "LexStat": "plugin.lexstat",
    "Partial": "plugin.partial",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .io.collection import without_collection

    with without_collection():
        return getattr(importlib.import_module(f"{__name__}.{_PUBLIC[name]}"), name)


def __dir__() -> list[str]:
    return __all__
