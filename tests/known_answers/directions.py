"""Whether a model of sound change knows which way the textbook changes go."""

from collections.abc import Callable

# Changes that handbooks describe as common and whose reverse they describe as rare. `-` is nothing.
TEXTBOOK_CHANGES = tuple(
    (pair.split(">")[0], pair.split(">")[1])
    for pair in """
    p>f p>ɸ f>h ɸ>h s>h x>h k>x k>ʔ q>ʔ t>ʔ q>χ
    k>tʃ g>dʒ t>ts t>tʃ t>s ts>s tʃ>ʃ dʒ>ʒ s>ʃ n>ɲ l>ʎ
    b>β b>v d>ð g>ɣ d>ɾ p>b t>d k>g s>z z>r w>v l>w ʎ>j kʷ>p
    h>- ʔ>- ɣ>- ə>- a>ə ai>e au>o u>y a>ã
    """.split()
)


def wrong_directions(preference: Callable[[str, str], float]) -> list[tuple[str, str]]:
    """The textbook changes that `preference(source, target)` rates no higher than their reverse."""
    return [(a, b) for a, b in TEXTBOOK_CHANGES if preference(a, b) <= preference(b, a)]
