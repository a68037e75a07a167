import contextlib
import io
import logging
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from cldfbench.__main__ import main
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real datasets; tests that ask for it are skipped where there is none."""
    if not os.environ.get("SOUNDCHANGE_DATA"):
        pytest.skip("SOUNDCHANGE_DATA is not set")
    return Path(os.environ["SOUNDCHANGE_DATA"]).resolve()


@pytest.fixture(scope="session")
def cli():
    """Run `cldfbench soundchange.COMMAND ...` and return its exit code, stdout and stderr."""

    def run(command, *arguments):
        out, err = io.StringIO(), io.StringIO()
        words = ["--no-config", f"soundchange.{command}", *map(str, arguments)]
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(words, log=logging.getLogger("tests"))
        return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())

    return run
