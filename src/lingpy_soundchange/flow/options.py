"""The choices of method. Imported by the command line, so free of heavy imports."""

from dataclasses import dataclass

from ..errors import SoundChangeError

METHODS = ("learned", "plfi", "clfi")
STATES = ("majority", "mp-single", "mp-multi", "ml-single", "ml-multi")
SKELETONS = ("fs", "pc", "ps")
DIRECTIONS = {"plfi": ("ufr", "tss", "vpc", "spc"), "clfi": ("tss", "ufr", "vpc", "fci", "vci")}
MAX_BOOTSTRAP = 10_000


@dataclass(frozen=True)
class Variant:
    """A method with all of its choices made. Those that it does not have are empty."""

    method: str = "learned"
    states: str = ""
    skeleton: str = ""
    direction: str = ""

    @classmethod
    def of(
        cls,
        method: str,
        states: str | None = None,
        skeleton: str | None = None,
        direction: str | None = None,
    ) -> Variant:
        """Fill in the defaults, which are the best variants of the book."""
        if method not in METHODS:
            raise SoundChangeError(f"There is no method {method!r}. Use {', '.join(METHODS)}.")

        def choose(option: str, value: str | None, choices: tuple[str, ...]) -> str:
            if value is not None and value not in choices:
                remedy = f"Use {', '.join(choices)}" if choices else "Leave it out"
                raise SoundChangeError(
                    f"--method {method} has no --{option} {value}. {remedy}, or use another method."
                )
            return value or (choices[0] if choices else "")

        return cls(
            method,
            choose("states", states, STATES[::-1] if method == "plfi" else ()),
            choose("skeleton", skeleton, SKELETONS if method in DIRECTIONS else ()),
            choose("direction", direction, DIRECTIONS.get(method, ())),
        )

    def __str__(self) -> str:
        choices = ", ".join(filter(None, (self.states, self.skeleton, self.direction)))
        return f"{self.method.upper()} ({choices})" if choices else f"the {self.method} method"
