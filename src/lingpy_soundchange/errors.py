"""The exceptions that users are meant to see."""

from collections.abc import Mapping, Sequence


class SoundChangeError(ValueError):
    """Bad input or a bad request. The message names the cause and the remedy."""


class SpellingError(SoundChangeError):
    """The forms need an orthography profile. `words` are those of each language."""

    def __init__(self, message: str, words: Mapping[str, Sequence[str]]) -> None:
        super().__init__(message)
        self.words = words
