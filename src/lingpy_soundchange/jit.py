"""The only module that configures numba: cached kernels, and threads over independent work."""

import logging
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .progress import progress

Kernel = TypeVar("Kernel", bound=Callable[..., Any])
Item = TypeVar("Item")
Value = TypeVar("Value")


class _CompileNotice(event.Listener):
    """Fires on real compilation only, not when a kernel is loaded from the disk cache."""

    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if not self.said and module.startswith(__package__):
            self.said = True
            logging.getLogger(__package__).warning(
                "Compiling for this machine. This happens once; later runs start at once."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def kernel(function: Kernel) -> Kernel:
    """Compile on first call, cache on disk, and release the GIL so that threads can share it."""
    return cast(Kernel, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def fast_kernel(function: Kernel) -> Kernel:
    """A kernel whose sums may be reordered, which lets the compiler vectorise them."""
    options = {"cache": True, "nogil": True, "error_model": "numpy"}
    return cast(Kernel, numba.njit(fastmath={"reassoc", "contract"}, **options)(function))


def lean_kernel(function: Kernel) -> Kernel:
    """A kernel that allocates nothing, and so need not count references to its arrays.

    Counting them costs tens of times the work of a small function that takes tuples of arrays.
    """
    options = {"cache": True, "nogil": True, "error_model": "numpy"}
    return cast(Kernel, numba.njit(_nrt=False, **options)(function))


def thread_count() -> int:
    return int(os.environ.get("NUMBA_NUM_THREADS", numba.config.NUMBA_NUM_THREADS))


def parallel_map(
    function: Callable[[Item], Value], items: Iterable[Item], label: str | None = None
) -> list[Value]:
    """Results in the order of `items`, so nothing depends on the number of threads.

    With a `label`, long work shows a progress bar on a terminal.
    """
    work = list(items)
    with ThreadPoolExecutor(thread_count()) as pool:
        try:
            results = pool.map(function, work)
            return list(progress(results, label, len(work)) if label else results)
        finally:
            pool.shutdown(cancel_futures=True)


def chunks(count: int, size: int) -> list[tuple[int, int]]:
    """The (start, stop) ranges that cover `count` items, `size` at a time."""
    return [(start, min(start + size, count)) for start in range(0, count, size)]
