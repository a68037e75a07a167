"""Every command through the command line and through Python, and how the main ones scale."""

import tempfile
from pathlib import Path

from tests.known_answers.families import simulate_words

from .harness import measure, program, python, soundchange, table

DATASETS = ("wichmannmixezoquean", "iecor")
CALLS = {
    "reconstruct": "sc.reconstruct(dataset).write(output)",
    "align": "sc.align(dataset).write(output)",
    "cognates": "sc.detect_cognates(dataset).write(output)",
    "correspondences": "sc.correspondences(dataset).write(output)",
    "flow": "sc.infer_flow(dataset).write(output)",
    "report": "sc.write_report(dataset, output)",
    "export": "sc.export(dataset, output)",
}
SCRIPT = "import sys, lingpy_soundchange as sc; dataset, output = sys.argv[1:]; "
SUFFIXES = {"report": ".html", "export": ".tsv"}
COMMAND_IMPORTS = """
import importlib, pkgutil, time, cldfbench.__main__
started = time.process_time()
import cldfbench_commands.soundchange as commands
for each in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{each.name}")
print(round(1000 * (time.process_time() - started)))
"""


def commands(data: Path, scratch: Path) -> str:
    rows = []
    for command, call in CALLS.items():
        cells, suffix = [], SUFFIXES.get(command, "")
        for name in DATASETS:
            dataset = scratch / f"reconstruct-{name}" if suffix else data / "lexibank" / name
            output = scratch / f"{command}-{name}{suffix}"
            other = output.with_stem(f"python-{output.stem}")
            if name == DATASETS[0]:
                python(SCRIPT + call, dataset, output.with_stem(f"compiled-{output.stem}"))
            costs = (
                soundchange(command, dataset, "--output", output),
                python(SCRIPT + call, dataset, other),
            )
            cells += [f"{cost.cpu:.1f} s, {cost.memory:.0f} MB" for cost in costs]
        rows.append([f"`{command}`", *cells])
    return table(
        ["", *(f"{name}, {way}" for name in DATASETS for way in ("command", "Python"))], rows
    )


def scaling(scratch: Path) -> str:
    rows = []
    for languages, concepts in ((20, 200), (20, 2000), (200, 200)):
        truth = simulate_words(languages=languages, concepts=concepts)
        words, sets = truth.wordlist, truth.sets
        lines = ["DOCULECT\tCONCEPT\tTOKENS\tCOGID"] + [
            f"L{words.language[form]}\t{words.concept[form]}\t{words.segments[form]}\t{index + 1}"
            for form, index in zip(sets.form, sets.set_index)
        ]
        (scratch / "words.tsv").write_text("\n".join(lines), encoding="utf-8")
        costs = [
            soundchange(each, scratch / "words.tsv", "--output", scratch / "scaled")
            for each in ("reconstruct", "cognates", "flow")
        ]
        rows.append(
            [languages, concepts, *(f"{cost.cpu:.1f} s, {cost.memory:.0f} MB" for cost in costs)]
        )
    return table(["Languages", "Concepts", "`reconstruct`", "`cognates`", "`flow`"], rows)


def run(data: Path) -> str:
    start_up = measure(program("cldfbench"), "-h").cpu
    with tempfile.TemporaryDirectory() as folder:
        return f"""## Commands and Python

CPU time and peak memory of whole processes, once compiled, on 1,106 and 25,731 forms. `cldfbench -h`
alone takes {start_up:.1f} s here, and importing our commands is {python(COMMAND_IMPORTS).output.split()[-1]} ms of that.

{commands(data, Path(folder))}

Simulated families with ten times the concepts and ten times the languages, without a tree. Cognates
and flow compare all pairs of languages.

{scaling(Path(folder))}"""
