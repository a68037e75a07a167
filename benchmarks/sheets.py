"""The smaller benchmarks as a field linguist would keep them: a wide sheet of running IPA."""

import csv
import tempfile
from pathlib import Path

import lingpy_soundchange as sc
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.sounds import sounds_of

from .harness import table

_MOST_LANGUAGES = 20


def write_wide_sheet(dataset: Path, path: Path) -> Path:
    """A row for each cognate set and a column for each language."""
    source = sc.read(dataset)
    wordlist, sets = source.wordlist, source.cognates
    sets = sets.select(~wordlist.loan[sets.form] & (sets.stop > sets.start))
    languages, token = [each.id for each in wordlist.languages], wordlist.token.tolist()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["COGID", "Gloss", *languages])
        for index, set_id in enumerate(sets.ids):
            cells = [[] for _ in languages]
            for member in sets.members(index):
                form, at = sets.form[member], wordlist.sounds.offsets[sets.form[member]]
                first, last = token[at + sets.start[member]], token[at + sets.stop[member] - 1]
                written = wordlist.segments[form].split()[first : last + 1]
                word = "".join("-" if each == "+" else "".join(sounds_of(each)) for each in written)
                cells[wordlist.language[form]].append(word)
            gloss = wordlist.concepts[wordlist.concept[form]].name
            writer.writerow([set_id, gloss, *map(", ".join, cells)])
    return path


def run(data: Path) -> str:
    rows = []
    for name in read_delimited(data / "reconstruction" / "benchmarks.tsv").required("name"):
        benchmark = data / "reconstruction" / name
        if len(sc.read(benchmark).wordlist.languages) > _MOST_LANGUAGES:
            continue
        with tempfile.TemporaryDirectory() as folder:
            datasets = benchmark, write_wide_sheet(benchmark, Path(folder) / "wide.csv")
            results = (sc.reconstruct(each, tree=benchmark / "tree.nwk") for each in datasets)
            gold = benchmark / "gold-Proto.tsv"
            rows.append([name, *(sc.evaluate_forms(r, gold, node="Proto")["ned"] for r in results)])
    means = (sum(row[at] for row in rows) / len(rows) for at in (1, 2))
    return f"""
## Wide sheets

Each benchmark of up to {_MOST_LANGUAGES} languages, rewritten with a row for each cognate set, a column for each
language, and no spaces between the sounds. The figures are NED at the root, tones included.

{table(["Benchmark", "Curated CLDF", "Wide sheet"], [*rows, ["Mean", *means]])}
"""
