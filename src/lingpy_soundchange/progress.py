"""Progress bars, shown only on a terminal and only once work has taken a while."""

from collections.abc import Iterable

from tqdm import tqdm


def progress[Item](items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    return tqdm(items, desc=label, total=total, disable=None, delay=1.5, leave=False)
