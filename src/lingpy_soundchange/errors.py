"""The exceptions that users are meant to see."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager


class SoundChangeError(ValueError):
    """Bad input or a bad request. The message names the cause and the remedy."""


class SpellingError(SoundChangeError):
    """The forms need an orthography profile. `words` are those of each language."""

    def __init__(self, message: str, words: Mapping[str, Sequence[str]]) -> None:
        super().__init__(message)
        self.words = words


@contextmanager
def file_errors(problem: str, remedy: str = "") -> Iterator[None]:
    """Report an OSError as the `problem`, with the system's reason and the `remedy`."""
    try:
        yield
    except OSError as error:
        raise SoundChangeError(f"{problem}: {error.strerror}. {remedy}".rstrip()) from None
