"""Proto-forms where some of the expert's forms are given as decisions."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

import lingpy_soundchange as sc
from lingpy_soundchange.reconstruction.comparative.constraints import Constraints, GivenForm
from lingpy_soundchange.reconstruction.comparative.family import Settlement
from lingpy_soundchange.reconstruction.comparative.known import spelled_out
from lingpy_soundchange.reconstruction.methods import compare
from lingpy_soundchange.sounds import Inventory
from lingpy_soundchange.workflow.evaluate import read_gold

from . import peers
from .reconstruction import by_tuning, reflexes, toneless_error

NAMES = """walworthpolynesian carvalhopurus girardprototakanan chacontukanoan yanglalo chuukic
micronesian bizic burmish bai japanese korean turkic norse slavic""".split()
DRAWS = 5


def ratios(folder: Path) -> list[float]:
    gold = read_gold(folder / "gold-Proto.tsv")
    plain = sc.reconstruct(folder, tree=folder / "tree.nwk")
    extend = partial(Inventory.extended, symbols=[s for forms in gold.values() for s in forms[0]])
    comparison = compare(
        plain.source.wordlist, plain.evidence, plain.placed.tree, sc.load_model(), extend
    )
    [family], ids, inventory = comparison.families, plain.evidence.sets.ids, comparison.inventory
    consensus = peers.consensus([row for row in reflexes(folder) if row[1] in gold])
    set_of, keys = family.survey.columns.set_of, sorted(gold.keys() & set(ids))

    def ratio(given: Iterable[str], withheld: Iterable[str] = ()) -> float:
        forms = [
            GivenForm(ids.index(key), family.root, tuple(map(inventory.index, gold[key][0])))
            for key in given
            if key in keys
        ]
        root = Settlement(family, Constraints(forms)).ancestors[family.root]
        words = spelled_out(root.labels, np.arange(len(set_of)), set_of, root.extras)
        rest = {key: gold[key] for key in gold.keys() - {*given, *withheld}}
        ours = {ids[index]: inventory.spell(word) for index, word in words.items()}
        return toneless_error(ours, rest) / toneless_error(consensus, rest)

    questions = [question.cognateset for question in plain.questions]
    draws = [np.random.default_rng(seed).permutation(keys).tolist() for seed in range(DRAWS)]
    return [
        ratio([]),
        np.mean([ratio(each[:6]) - ratio([], each[:6]) for each in draws]),
        np.mean([ratio(each[:20]) for each in draws]),
        ratio(questions[:20]),
        ratio([key for key in questions if key in gold][:20]),
        np.mean([ratio(each[len(keys) // 10 :]) for each in draws]),
    ]


def run(data: Path) -> str:
    rows = {name: ratios(data / "reconstruction" / name) for name in NAMES}
    header = [
        "None",
        "Change by 6 at random",
        "20 at random",
        "First 20 questions",
        "First 20 answers",
        "Nine tenths",
    ]
    return f"""## Proto-forms with decisions

Toneless NED of the other sets, over that of LingPy's consensus, when some of the expert's forms are
given. Random choices are drawn {DRAWS} times. A question for which the expert has no form stays open, or, for
the first 20 answers, gives way to the next.

{by_tuning(header, rows, "Mean", lambda rows: rows.mean(axis=0))}"""
