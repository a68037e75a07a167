import ast
import subprocess
import sys
from pathlib import Path

import pytest

import lingpy_soundchange

PACKAGE = Path(lingpy_soundchange.__file__).parent
ALGORITHMS = (
    "sounds data phylogeny alignment cognates change reconstruction flow simulation evaluation"
)
OUTER = {"pycldf", "csvw", "cldfbench", "lingpy", "workflow", "plugin", "report", "cli"}


@pytest.mark.parametrize("folder", ALGORITHMS.split())
def test_algorithms_neither_print_nor_know_formats(folder):
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                assert OUTER.isdisjoint(name.name.split(".")[0] for name in node.names), path
            elif isinstance(node, ast.ImportFrom):
                assert (node.module or "").split(".")[0] not in OUTER | {"io"}, path
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                assert node.func.id not in ("print", "open"), path


def loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_command_modules_import_nothing_heavy():
    modules = loaded_by(
        "import importlib, pkgutil, cldfbench_commands.soundchange as commands\n"
        "for each in pkgutil.iter_modules(commands.__path__):\n"
        "    module = importlib.import_module(f'{commands.__name__}.{each.name}')\n"
        "    assert module.__doc__ and module.run"
    )
    assert modules.isdisjoint({"numpy", "numba", "pycldf", "lingpy", "scipy"})


def test_using_the_model_imports_no_torch():
    assert "torch" not in loaded_by(
        "import lingpy_soundchange as sc; sc.load_model().outcomes('p')"
    )


def test_every_public_name_resolves():
    assert all(callable(getattr(lingpy_soundchange, name)) for name in lingpy_soundchange.__all__)
