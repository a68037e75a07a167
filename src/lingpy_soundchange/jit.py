"""The only module that configures numba: cached kernels, and threads over independent work."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, ClassVar, cast

import numba
from numba.core import event

from .progress import progress


class _CompileNotice(event.Listener):
    """Fires on real compilation only, not when a kernel is loaded from the disk cache."""

    said = False
    actions: ClassVar[list[Callable[[], None]]] = []

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__
        while self.actions and module.startswith(__package__):
            self.actions.pop()()
        if not self.said and module.startswith(__package__):
            self.said = True
            logging.getLogger(__package__).warning(
                "Compiling for this machine. This happens once; later runs start at once."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _NOTICE := _CompileNotice())


def _compiled[Kernel: Callable[..., Any]](function: Kernel, **options: Any) -> Kernel:
    compile_ = numba.njit(
        cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
    )
    return cast(Kernel, compile_(function))


def kernel[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """Compile on first call, cache on disk, and release the GIL so that threads can share it."""
    return _compiled(function)


def fast_kernel[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """A kernel whose sums may be reordered, which lets the compiler vectorise them."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def lean_kernel[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """A kernel that allocates nothing, and so need not count references to its arrays.

    Counting them costs tens of times the work of a small function that takes tuples of arrays.
    """
    return _compiled(function, _nrt=False)


@contextmanager
def when_compiling(action: Callable[[], None]) -> Iterator[None]:
    """Calls `action` once, if a kernel has to be compiled meanwhile."""
    _NOTICE.actions.append(action)
    try:
        yield
    finally:
        _NOTICE.actions.clear()


def thread_count() -> int:
    return int(os.environ.get("NUMBA_NUM_THREADS", numba.config.NUMBA_NUM_THREADS))


def parallel_map[Item, Value](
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
