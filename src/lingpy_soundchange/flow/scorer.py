from ..learning.weights import VERSION as FORMAT_VERSION

__all__ = ["FORMAT_VERSION"]
