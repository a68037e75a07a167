"""The one exception that users are meant to see."""


class SoundChangeError(ValueError):
    """Bad input or a bad request. The message names the cause and the remedy."""
