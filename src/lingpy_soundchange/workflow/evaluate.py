"""Scores of reconstructed proto-forms against an expert's."""

import dataclasses
import unicodedata
from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np

from ..data.mappings import grouped
from ..errors import SoundChangeError
from ..evaluation.forms import score_forms
from ..io.source import Source, open_source
from ..io.text import read_delimited
from ..sounds import sounds_of
from .ancestors import find_language
from .reconstruct import Reconstruction

Gold = dict[str, list[list[str]]]


def evaluate_forms(
    result: Any,
    gold: str | PathLike[str] | None = None,
    *,
    proto_language: str | None = None,
    node: str | None = None,
    only: str | PathLike[str] | None = None,
) -> dict[str, float]:
    """Score the forms of one node, by default the highest that has any.

    `result` is a `Reconstruction` or a dataset that holds one. The expert's forms are a table
    `gold` with Cognateset_ID and Segments, or a `proto_language` of the dataset. `only` is a
    table whose Cognateset_ID column picks the sets to score.
    """
    if (gold is None) == (proto_language is None):
        raise SoundChangeError("Give either a gold file or a proto-language of the dataset.")
    if isinstance(result, Reconstruction):
        source = result.source
        predicted = {key: plain_sounds(form.segments) for key, form in result.at(node).items()}
    else:
        source = open_source(result)
        predicted = _written_forms(source, node)
    expert = (
        read_gold(gold) if gold is not None else _forms_of_language(source, str(proto_language))
    )
    if only is not None:
        wanted = set(read_delimited(only, required=["Cognateset_ID"]).required("Cognateset_ID"))
        expert = {key: variants for key, variants in expert.items() if key in wanted}
    if expert.keys().isdisjoint(predicted):
        raise SoundChangeError("The gold forms and the proto-forms have no cognate set in common.")
    return dataclasses.asdict(score_forms(predicted, expert))


def read_gold(path: str | PathLike[str]) -> Gold:
    table = read_delimited(path, required=["Cognateset_ID", "Segments"])
    words = (plain_sounds(cell.split()) for cell in table.required("Segments"))
    return grouped(pair for pair in zip(table.required("Cognateset_ID"), words) if pair[1])


def plain_sounds(segments: Iterable[str]) -> list[str]:
    return [unicodedata.normalize("NFC", sound) for each in segments for sound in sounds_of(each)]


def _written_forms(source: Source, node: str | None) -> dict[str, list[str]]:
    source.require_current("protoforms.csv")
    table, nodes = source.table("protoforms.csv"), source.table("nodes.csv")
    if table is None or nodes is None:
        raise SoundChangeError(f"{source.name} has no proto-forms. Run soundchange.reconstruct.")
    at = table.required("Node_ID")
    written = list(filter(set(at).__contains__, nodes.required("ID"))) if node is None else []
    node = written[0] if written else node
    if node not in at:
        some = ", ".join(list(dict.fromkeys(at))[:5])
        raise SoundChangeError(f"There is no proto-form at the node {node!r}. Try one of {some}.")
    rows = zip(table.required("Cognateset_ID"), at, table.required("Segments"))
    return {key: plain_sounds(segments.split()) for key, each, segments in rows if each == node}


def _forms_of_language(source: Source, name: str) -> Gold:
    """Only sets with a reflex count: nothing can be reconstructed for the others."""
    wordlist, sets = source.wordlist, source.cognates
    language = find_language(wordlist, name)
    if sets is None:
        return {}
    own, words = wordlist.language[sets.form] == language, sets.words(wordlist)
    set_index = sets.set_index
    reflected = np.isin(set_index, set_index[~own & wordlist.attested[sets.form]])
    return grouped(
        (sets.ids[set_index[member]], plain_sounds(wordlist.inventory.spell(words[member])))
        for member in np.flatnonzero(own & reflected & (words.lengths > 0)).tolist()
    )
