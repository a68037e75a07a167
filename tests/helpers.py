"""Small datasets of our own, for tests of reading, writing and reconstructing."""

import csv
import logging
from pathlib import Path

import pycldf

CASES = Path(__file__).with_name("cases")
# Four related languages: B has k > ʔ, C has p > f, and D has lost h.
WORDS = {
    "fish": ["i k a", "i ʔ a", "i k a", "i k a"],
    "louse": ["k u t u", "ʔ u t u", "k u t u", "k u t u"],
    "bird": ["m a n u k a", "m a n u ʔ a", "m a n u k a", "m a n u k a"],
    "stone": ["p a t u", "p a t u", "f a t u", "p a t u"],
    "fire": ["a p i", "a p i", "a f i", "a p i"],
    "moon": ["p u l a h i", "p u l a h i", "f u l a h i", "p u l a i"],
    "tree": ["k a h u", "ʔ a h u", "k a h u", "k a u"],
    "road": ["h a l a", "h a l a", "h a l a", "a l a"],
}
TREE = "((A,B)AB,(C,D)CD)Root;"


def forms_of(words=WORDS, languages="ABCD"):
    return [
        {
            "ID": f"{language}-{concept}",
            "Language_ID": language,
            "Parameter_ID": concept,
            "Segments": word,
        }
        for concept, row in words.items()
        for language, word in zip(languages, row)
    ]


def write_cldf(folder, forms=None, cognates=None, languages=None, rename=None):
    """Cells are written as given, valid or not. By default each concept is one cognate set.

    `cognates=[]` writes no CognateTable. `rename` gives standard columns other names.
    """
    forms = [{"Form": "x"} | form for form in forms or forms_of()]
    if cognates is None:
        cognates = [
            {"Form_ID": form["ID"], "Cognateset_ID": form["Parameter_ID"]} for form in forms
        ]
    ids = {
        key: dict.fromkeys(form[key] for form in forms) for key in ("Language_ID", "Parameter_ID")
    }
    listed = {each["ID"]: each for each in languages or ()}
    tables = {
        "FormTable": forms,
        "LanguageTable": list(({key: {"ID": key} for key in ids["Language_ID"]} | listed).values()),
        "ParameterTable": [{"ID": key} for key in ids["Parameter_ID"]],
        "CognateTable": [{"ID": str(n)} | row for n, row in enumerate(cognates, 1)],
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    dataset = pycldf.Wordlist.in_dir(folder, empty_tables=True)
    for component, rows in tables.items():
        if not rows:
            continue
        table = dataset.add_component(component)
        names = [column.name for column in table.tableSchema.columns]
        extra = [key for key in dict.fromkeys(k for row in rows for k in row) if key not in names]
        dataset.add_columns(table, *extra)
        for old, new in (rename or {}).items():
            if old in names:
                dataset.rename_column(table, old, new)
        with (Path(folder) / str(table.url)).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow([column.name for column in table.tableSchema.columns])
            csv.DictWriter(file, names + extra).writerows(rows)
    return dataset.write_metadata(Path(folder) / "cldf-metadata.json").parent


def tsv_text(words=WORDS, languages="ABCD"):
    lines = ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID"]
    for cogid, (concept, row) in enumerate(words.items(), 1):
        for language, word in zip(languages, row):
            lines.append(f"{len(lines)}\t{language}\t{concept}\t{word}\t{cogid}")
    return "\n".join(lines) + "\n"


def write(path, text):
    Path(path).write_text(text, encoding="utf-8", newline="")
    return Path(path)


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {
        str(p.relative_to(folder)): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()
    }


def is_valid(folder):
    dataset = pycldf.Dataset.from_metadata(Path(folder) / "cldf-metadata.json")
    return dataset.validate(log=logging.getLogger("tests"))


def notes(source):
    return "\n".join(map(str, source.notes))
