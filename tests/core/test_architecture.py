import argparse
import ast
import importlib
import inspect
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import networkx as nx
import pytest

import lingpy_soundchange
from lingpy_soundchange import cli

PACKAGE = Path(lingpy_soundchange.__file__).parent
# From the bottom up. Nothing imports from a layer above its own.
ALGORITHMS = [
    "errors limits notes progress jit",
    "sounds data learning trees",
    "alignment change",
    "cognates laws reconstruction flow simulation evaluation",
]
LAYERS = [*ALGORITHMS, "io", "findings", "plugin report", "exports", "workflow", "cli __init__"]
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names.split()}
# The drop-in `Alignments` must have the name of LingPy's class.
REPEATED_CLASSES = {"Alignments"}
FORMATS = {"pycldf", "csvw", "cldfbench", "cldfcatalog", "lingpy", "csv", "json", "pickle"}
FILE_MODULES = {"io", "shutil", "tempfile", "zipfile", "gzip", "subprocess", "importlib.resources"}
FILE_CALLS = {
    *("open", "read_text", "read_bytes", "write_text", "write_bytes", "iterdir", "glob", "rglob"),
    *("load", "loadtxt", "fromfile", "save", "savez", "savez_compressed", "mkdir", "unlink"),
}
READS_WEIGHTS = "learning.weights"


@cache
def modules():
    """By their dotted name within the package, that of `__init__` included."""
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in PACKAGE.rglob("*.py")
    }


def imports(module):
    """The dotted names of all that it imports, also inside functions; ours start with a dot."""
    for node in ast.walk(modules()[module]):
        if isinstance(node, ast.Import):
            yield from (each.name.removeprefix(PACKAGE.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = ["", *module.split(".")[: -node.level]] if node.level else []
            base = ".".join([*start, *filter(None, [node.module])]).removeprefix(PACKAGE.name)
            yield from (f"{base}.{each.name}" for each in node.names)


def own_imports():
    """Pairs of a module and one that it imports, each as a list of names."""
    for module in modules():
        for name in imports(module):
            owner = name.rpartition(".")[0]
            options = (name, f"{name}.__init__", owner, f"{owner}.__init__")
            found = [each[1:] for each in options if each[:1] == "." and each[1:] in modules()]
            if found and found[0] != "__init__":
                yield module.split("."), found[0].split(".")


def test_every_package_has_its_layer():
    assert {name.partition(".")[0] for name in modules()} <= LAYER_OF.keys()


def test_no_layer_imports_from_above():
    upwards = [
        (".".join(module), ".".join(other))
        for module, other in own_imports()
        if LAYER_OF[module[0]] < LAYER_OF[other[0]]
    ]
    assert not upwards


def test_no_packages_or_modules_import_each_other():
    """Within each folder, no chain of imports leads from a module or subfolder back to it."""
    graph = nx.DiGraph()
    for module, other in own_imports():
        if module != other:
            depth = 1 + [a == b for a, b in zip(module, other)].index(False)
            graph.add_edge(".".join(module[:depth]), ".".join(other[:depth]))
    assert graph.has_edge("flow.network", "flow.loans")
    assert not list(nx.simple_cycles(graph))


@pytest.mark.parametrize("package", " ".join(ALGORITHMS).split())
def test_algorithms_touch_no_file_print_nothing_and_know_no_format(package):
    for module in (name for name in modules() if name.partition(".")[0] == package):
        barred = FORMATS | {"print"}
        if module != READS_WEIGHTS:
            barred |= FILE_MODULES | FILE_CALLS
        imported = [name.split(".") for name in imports(module)]
        used = {".".join(parts[:depth]) for parts in imported for depth in (1, 2)}
        for node in ast.walk(modules()[module]):
            if isinstance(node, ast.Call):
                used.add(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
        assert not used & barred, module


def test_no_two_classes_have_one_name():
    names = Counter(
        node.name
        for tree in modules().values()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert {name for name, count in names.items() if count > 1} <= REPEATED_CLASSES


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


@pytest.mark.parametrize(
    ("command", "function"),
    {
        **{name: name for name in ("align", "correspondences", "export", "predict")},
        **{name: name for name in ("reconstruct", "train")},
        "cognates": "detect_cognates",
        "flow": "infer_flow",
        "report": "write_report",
        "tree": "infer_tree",
    }.items(),
)
def test_every_option_reaches_a_parameter(command, function):
    """`cli.call` would pass over one whose name differs."""
    own, shared = argparse.ArgumentParser(), argparse.ArgumentParser()
    importlib.import_module(f"cldfbench_commands.soundchange.{command}").register(own)
    cli.add_dataset(shared)
    options, reading = (vars(each.parse_args(["words"])).keys() for each in (own, shared))
    used_by_the_command = {"in_place", "output", "overwrite", "dot", "graphml", "no_experts"}
    names = {name.removesuffix("_path") for name in options - reading - used_by_the_command}
    assert names <= inspect.signature(getattr(lingpy_soundchange, function)).parameters.keys()


def test_using_the_model_imports_no_torch():
    assert "torch" not in loaded_by(
        "import lingpy_soundchange as sc; sc.load_model().outcomes('p')"
    )


def test_every_public_name_resolves():
    assert all(callable(getattr(lingpy_soundchange, name)) for name in lingpy_soundchange.__all__)
