"""Segments to sounds, and sounds to feature vectors."""

from .inventory import CONSONANT, FEATURES, GAP, TONE, UNKNOWN, VOWEL, Inventory
from .lookup import Resolver
from .segments import BOUNDARIES, encode, sounds_of

__all__ = [
    "BOUNDARIES",
    "CONSONANT",
    "FEATURES",
    "GAP",
    "TONE",
    "UNKNOWN",
    "VOWEL",
    "Inventory",
    "Resolver",
    "encode",
    "sounds_of",
]
