"""The neural sound-change model: how likely any sound is to become any other."""

from .model import ChangeModel
from .storage import load_model

__all__ = ["ChangeModel", "load_model"]
