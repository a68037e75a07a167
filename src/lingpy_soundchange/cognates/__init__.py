"""Distances between forms, and their clustering into cognate sets."""

from .detection import detect

__all__ = ["detect"]
