"""Word classes from Concepticon's ontological categories, where the user has a copy."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..data import Wordlist
from ..errors import SoundChangeError
from . import catalogs
from .source import Source
from .text import read_delimited


def with_word_classes(source: Source, concepticon: str | PathLike[str] | None) -> Wordlist:
    """The source's wordlist. The dataset's own word classes win over the catalog's."""
    wordlist = source.wordlist
    path = concepticon or (catalogs.configured("concepticon") if source.use_config else None)
    if path is None or any(concept.word_class for concept in wordlist.concepts):
        return wordlist
    file = Path(path) / "concepticondata" / "concepticon.tsv"
    if not file.is_file():
        raise SoundChangeError(
            f"{path} is not a copy of Concepticon: it has no concepticondata/concepticon.tsv."
        )
    columns = ("ID", "ONTOLOGICAL_CATEGORY")
    category = dict(zip(*map(read_delimited(file, required=columns).required, columns)))
    concepts = tuple(
        replace(concept, word_class=category.get(concept.concepticon_id, ""))
        for concept in wordlist.concepts
    )
    if any(concept.word_class for concept in concepts):
        source.notes.say("Word classes are Concepticon's ontological categories")
    return replace(wordlist, concepts=concepts)
