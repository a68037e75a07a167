"""Whole-process measurements and Markdown tables, shared by all topics."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, over all threads
    memory: float  # peak resident megabytes
    output: str


def measure(*command: object) -> Cost:
    """Run a command to its end, start-up included."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        started = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        output.seek(0)
        text = output.read()
    if status:
        raise RuntimeError(f"{command} failed:\n{text[-2000:]}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(wall, usage.ru_utime + usage.ru_stime, kilobytes / 1024, text)


def program(name: str) -> Path:
    return Path(sys.executable).with_name(name)


def soundchange(command: str, *arguments: object) -> Cost:
    return measure(program("cldfbench"), f"soundchange.{command}", *arguments)


def python(code: str, *arguments: object) -> Cost:
    return measure(sys.executable, "-c", code, *arguments)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats get three decimals."""
    lines = [header, ["---"] * len(header), *rows]
    cells = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
