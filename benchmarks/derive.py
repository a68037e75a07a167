"""Derive the benchmarks of reconstruction from published datasets.

Each row of the table names a `source` in DATA and the `ancestor` whose words are the gold. Its
reflexes are the languages of the Glottolog `clade`, or all, less those that are reconstructed,
marked as historical or named in `without`. `cognates` is the column of the forms that holds the
judgements, if no table does. A gold form needs reflexes in two languages, and is dropped if it
has a cover symbol, unless `covers` is `kept`.
"""

import argparse
import csv
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import newick
import pycldf

FAMILIES = Path(__file__).with_name("families.tsv")
Row = dict[str, str]
_FORM = ("ID", "Language_ID", "Parameter_ID", "Form", "Segments")
_LANGUAGE = ("ID", "Name", "Latitude", "Longitude", "Glottocode")
_RECONSTRUCTED = re.compile("(pre.?)?proto", re.IGNORECASE)
_NO_SOUND = re.compile("[A-Z]|<<")  # a cover symbol, or what the orthography profile left unread


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def write_rows(path: Path, header: Sequence[str], rows: Sequence[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        delimiter = "\t" if path.suffix == ".tsv" else ","
        writer = csv.DictWriter(file, header, extrasaction="ignore", delimiter=delimiter)
        writer.writerows([dict(zip(header, header)), *rows])


def read_source(path: Path) -> tuple[list[Row], list[Row], list[Row]]:
    """The languages, concepts and forms of a Lexibank repository or a LingPy table."""
    if path.is_dir():
        languages, concepts, forms = (
            read_rows(path / "cldf" / f"{name}.csv")
            for name in ("languages", "parameters", "forms")
        )
        return languages, concepts, forms
    forms, numbers = read_rows(path), {}
    for row in forms:
        row["Parameter_ID"] = numbers.setdefault(row["CONCEPT"], str(len(numbers) + 1))
        row |= {"Language_ID": row["DOCULECT"], "Form": row["FORM"], "Segments": row["TOKENS"]}
    languages = [{"ID": name, "Name": name} for name in dict.fromkeys(f["DOCULECT"] for f in forms)]
    return languages, [{"ID": key, "Name": name} for name, key in numbers.items()], forms


def judgements_in(forms: Sequence[Row], column: str) -> Iterator[Row]:
    """Several IDs in a cell belong to the morphemes of the form, if their numbers agree."""
    for form in forms:
        keys, segments = form[column].split(), form["Segments"].split()
        marks = [0, *(at for at, each in enumerate(segments, 1) if each == "+"), len(segments) + 1]
        slices = [f"{start + 1}:{stop - 1}" for start, stop in pairwise(marks)]
        if len(keys) in (1, len(slices)):
            for key, part in zip(keys, slices if len(keys) > 1 else [""]):
                if key != "0":
                    yield {"Form_ID": form["ID"], "Cognateset_ID": key, "Segment_Slice": part}


@cache
def lineages(glottolog: Path) -> dict[str, list[str]]:
    """Per Glottocode: the codes from its family down to itself. A dialect follows its language."""
    found: dict[str, list[str]] = {}
    text = (glottolog / "classification.nex").read_text(encoding="utf-8")
    for tree in re.findall(r"= \[&R\] (.+;)", text):
        for node in newick.loads(tree)[0].walk():
            found[node.name] = [*(found[node.ancestor.name] if node.ancestor else []), node.name]
    for row in read_rows(glottolog / "languages.csv"):
        language = row["Language_ID"]
        found.setdefault(row["ID"], [*found.get(language, filter(None, [language])), row["ID"]])
    return found


def tree_of(paths: dict[str, list[str]], label: str = "") -> newick.Node:
    """From each language's lineage. Of a chain of nodes with one child, the lowest stays."""
    groups = defaultdict(dict)
    for language, path in paths.items():
        groups[path[0] if path else (language,)][language] = path[1:]
    children = [
        newick.Node(code[0]) if isinstance(code, tuple) else tree_of(members, code)
        for code, members in groups.items()
    ]
    return (
        children[0] if len(children) == 1 else newick.Node.create(name=label, descendants=children)
    )


def derive(recipe: Row, data: Path, folder: Path) -> None:
    source = data / recipe["source"]
    languages, concepts, forms = read_source(source)
    forms = {form["ID"]: form for form in forms if form["Segments"]}
    judgements = (
        judgements_in(list(forms.values()), recipe["cognates"])
        if recipe["cognates"]
        else read_rows(source / "cldf" / "cognates.csv")
    )
    spoken = {form["Language_ID"] for form in forms.values()}
    spoken -= {recipe["ancestor"], *recipe["without"].split()}
    paths = {
        row["ID"]: lineages(data / "glottolog").get(row.get("Glottocode"), [])
        for row in languages
        if row["ID"] in spoken
        and not _RECONSTRUCTED.match(row["Name"])
        and row.get("historical") != "true"
    }
    paths = {key: path for key, path in paths.items() if recipe["clade"] in ("", *path)}

    reflexes, witnesses, gold = [], defaultdict(set), []
    for row in (row for row in judgements if row["Form_ID"] in forms):
        form, key = forms[row["Form_ID"]], row["Cognateset_ID"]
        if form["Language_ID"] in paths:
            reflexes.append(row | {"ID": str(len(reflexes) + 1)})
            witnesses[key].add(form["Language_ID"])
        elif form["Language_ID"] == recipe["ancestor"]:
            start, _, stop = (row.get("Segment_Slice") or "1:999").partition(":")
            segments = form["Segments"].split()[int(start) - 1 : int(stop or start)]
            gold.append((key, " ".join(segments)))
    gold = sorted({each for each in gold if len(witnesses[each[0]]) > 1})
    if recipe.get("covers") != "kept":
        gold = [each for each in gold if not _NO_SOUND.search(each[1])]

    (folder / "cldf").mkdir(parents=True, exist_ok=True)
    dataset = pycldf.Wordlist.in_dir(folder / "cldf", empty_tables=True)
    for component, header, rows in (
        ("FormTable", _FORM, [form for form in forms.values() if form["Language_ID"] in paths]),
        ("LanguageTable", _LANGUAGE, [row for row in languages if row["ID"] in paths]),
        ("ParameterTable", ("ID", "Name"), concepts),
        ("CognateTable", ("ID", "Form_ID", "Cognateset_ID", "Segment_Slice"), reflexes),
    ):
        table = dataset.add_component(component)
        columns = table.tableSchema.columns
        dataset.remove_columns(table, *(each.name for each in columns if each.name not in header))
        write_rows(folder / "cldf" / str(table.url), header, rows)
    dataset.write_metadata(folder / "cldf" / "cldf-metadata.json")
    header = ("Cognateset_ID", "Segments")
    write_rows(folder / "gold-Proto.tsv", header, [dict(zip(header, each)) for each in gold])
    shared = sum(len(set(codes)) == 1 for codes in zip(*filter(None, paths.values())))
    tree = tree_of({language: path[shared:] for language, path in paths.items()})
    tree.name = "Proto"
    (folder / "tree.nwk").write_text(f"{tree.newick};\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.derive", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    parser.add_argument("output", type=Path, help="a new folder, as a rule DATA/reconstruction")
    parser.add_argument("--table", type=Path, default=FAMILIES, help="other benchmarks to derive")
    args = parser.parse_args()
    for recipe in read_rows(args.table):
        derive(recipe, args.data, args.output / recipe["name"])
    shutil.copyfile(args.table, args.output / "benchmarks.tsv")


if __name__ == "__main__":
    main()
