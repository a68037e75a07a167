"""The array-backed wordlist, cognate sets, alignments and tree that every algorithm takes."""

from .alignments import Alignments
from .cognates import CognateSets
from .ragged import Ragged
from .tree import Tree
from .wordlist import Concept, Language, Wordlist

__all__ = ["Alignments", "CognateSets", "Concept", "Language", "Ragged", "Tree", "Wordlist"]
