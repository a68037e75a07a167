from ..learning.training import import_torch

__all__ = ["import_torch"]
