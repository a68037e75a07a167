"""Information content, sound correspondences, and pairwise and multiple alignment."""

from .sets import align_sets

__all__ = ["align_sets"]
