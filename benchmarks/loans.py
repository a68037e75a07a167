"""The default method of `soundchange.flow`: contacts, their support, and loanwords."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lingpy_soundchange.evaluation.contacts import (
    contacts_meant,
    count_contacts,
    lineages_of,
    score_contacts,
)
from lingpy_soundchange.flow.links import Link
from lingpy_soundchange.flow.network import infer_network, links_of
from lingpy_soundchange.learning.weights import shipped
from lingpy_soundchange.simulation.scenario import simulate_scenario
from lingpy_soundchange.simulation.settings import Settings
from lingpy_soundchange.workflow.evaluate_contacts import read_contacts
from tests.known_answers.scenarios import count_links, named_links
from training.families import families
from training.held_out import held_out_beliefs
from training.loan_lessons import Curriculum, judged_by
from training.loans import fit_word_judges

from .contacts import SCORES, run_flow, score_cells
from .harness import table
from .loanwords import beside_lingrex, marked_loans

FIRST_SEED = 1001  # no history from here on had a part in training or in choosing settings
_NOISE = {"cognate_errors": 0.3, "lookalikes": 0.2, "synonyms": 0.15, "missing": 0.1}
_NOISY = _NOISE | {"recurrence": 0.2, "rate_variation": 0.7, "unresolved": 0.4}
# Name: the number of histories, their settings, and whether dates and coordinates are known.
CONDITIONS = {
    "Perfect cognates, no forms": (50, {}, True),
    "The same, without dates and coordinates": (50, {}, False),
    "200 concepts": (50, {"concepts": 200}, True),
    "Noisy cognates, no forms": (20, _NOISY, False),
    "Noisy cognates with forms": (20, _NOISY | {"forms": True}, False),
    "Outside training: 12,000 years": (10, {"years": 12_000, "concepts": 500}, True),
    "Outside training: replacement 0.0008": (
        20,
        {"replacement_rate": 0.0008, "concepts": 500},
        True,
    ),
    "Outside training: short, strong contacts": (
        20,
        {"closing_rate": 0.01, "transfer_rate": 0.01, "contact_rate": 0.0005, "concepts": 500},
        True,
    ),
    "No contact": (50, {"contact_rate": 0}, True),
    "No contact, noisy cognates with forms": (
        20,
        _NOISY | {"contact_rate": 0, "forms": True, "concepts": 500},
        False,
    ),
}
_BANDS = (0.9, 0.7, 0.5, 0.4)


def run(data: Path) -> str:
    curriculum = Curriculum(data)
    with tempfile.TemporaryDirectory() as scratch:
        times = beside_lingrex(data, Path(scratch, "seabor")), _time(data, Path(scratch, "north"))
    return page(marked_loans(curriculum), _northeuralex(curriculum), times, _simulations())


def page(words: str, contacts: str, times: Sequence[str], simulations: str) -> str:
    return f"""## Contacts and loanwords

The default method of `soundchange.flow`, with default settings. The shipped weights have
[seen](flow-methods.md#training) most real datasets below, so the figures to go by are those of weights
trained without the scored families. Even so they are on the high side: inputs and thresholds were
chosen with these figures in view, except for `crossandean` and `utoaztecan`, and the cognate
detector has seen the cognates, though not the loan marks, of the first four datasets.

### Marked loans

Loan marks and the experts' cognates are hidden. For each dataset, the judges of single words, the
weights of concepts and the calibration are fitted without any dataset that shares a family with it.
The reviser of links is the shipped one, and the calibration learns from the scores of other
datasets, whose judges have seen this one.
The Lexibank datasets score all listed words against their marks. The best published F1 is 0.848 on
`sabor` (supervised) and 0.635 on `seabor` (LingRex).

{words}

### NorthEuraLex

All 107 languages, with detected cognates and the book's tree; the
[scores](flow.md#scoring-a-network) are those of `soundchange.evaluate --contacts`. In the first row,
each link is judged by a reviser that saw no contact of either end's family, and words by judges that
saw no marked loan of any family of NorthEuraLex.

{contacts}

### Time

{times[0]}

{times[1]}

{simulations}
"""


def _northeuralex(curriculum: Curriculum) -> str:
    data, base = curriculum.data, curriculum.northeuralex
    judges = fit_word_judges(curriculum.words, families(base.wordlist, data))
    blind, seen = judged_by(base, judges), judged_by(base, shipped("loans"))
    held_out = links_of(blind, held_out_beliefs(blind, curriculum.contacts(judges)))
    tree, gold = base.descent.lexicon.tree, read_contacts(data / "northeuralex" / "contacts.tsv")
    lineages, rows = lineages_of(tree), []
    for name, links in (("Left out", held_out), ("Shipped", links_of(seen, seen.beliefs()))):
        named = named_links(tree, links)
        arrows = [
            contacts_meant(a, b, gold, lineages) for a, b, kind in named if kind == "directed"
        ]
        russian = sum(source == "rus" for source, _ in set().union(*arrows))
        cells = score_cells(score_contacts(count_contacts(named, gold, lineages)))
        rows.append((name, *cells, russian))
    bands = {band: Counter[str]() for band in _BANDS}
    for link in held_out:
        bands[_band(link)] += count_contacts(named_links(tree, [link]), gold, lineages)
    header = ["Weights", *SCORES, f"From Russian, of {sum(a == 'rus' for a, _ in gold)}"]
    return f"""{table(header, rows)}

Support in the first row. A link counts as wrong unless the book lists it, and the list lacks some
well-known contacts, such as Russian to Komi-Zyrian.

{_calibration(bands)}"""


def _time(data: Path, output: Path) -> str:
    cost = run_flow(data, output)
    return f"On NorthEuraLex it takes {cost.cpu:.0f} CPU seconds and {cost.memory:,.0f} MB."


def _band(link: Link) -> float:
    return next(band for band in _BANDS if (link.support or 0) >= band)


def _calibration(bands: dict[float, Counter[str]]) -> str:
    rows = [
        (f"{b} and up", c["links"], 1 - c["wrong"] / max(c["links"], 1)) for b, c in bands.items()
    ]
    return table(["Support", "Links", "Right"], rows)


def _simulations() -> str:
    rows, bands = [], {band: Counter[str]() for band in _BANDS}
    for name, (count, settings, is_placed) in CONDITIONS.items():
        counts, sure = Counter[str](), Counter[str]()
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            scenario = simulate_scenario(Settings(**settings), seed)
            wordlist, tree = scenario.wordlist, scenario.tree
            if not is_placed:
                languages = tuple(replace(each, latitude=None) for each in wordlist.languages)
                wordlist = replace(wordlist, languages=languages)
                tree = replace(tree, length=np.full(len(tree), np.nan))
            network = infer_network(wordlist, scenario.sets, tree)
            for link in network.links:
                one = count_links(scenario, network.tree, [link])
                band = _band(link)
                bands[band] += one
                sure += one if band == _BANDS[0] else Counter()
            counts += count_links(scenario, network.tree, network.links)
        scores, has_contacts = score_contacts(counts), counts["contacts"] > 0
        cells = (
            [*scores["directed"].values(), scores["skeleton"]["f"]] if has_contacts else [""] * 4
        )
        share = 1 - sure["wrong"] / sure["links"] if has_contacts else ""
        rows.append((name, count, *cells, f"{counts['wrong'] / count:.2f}", share))
    header = ["Condition", "Histories", "Directed precision", "Directed recall", "Directed F"]
    header += ["Skeleton F", "False links each", "Right at support 0.9 and up"]
    return f"""### Fresh simulations

Strict scores, all counts pooled. There are 1,000 concepts, or 500 in the last row and outside
training. Noisy cognates come without dates and coordinates, and have these settings:
{", ".join(f"`{key}` {value}" for key, value in _NOISY.items())}.

{table(header, rows)}

Support over all of these conditions; each link counts in its highest band:

{_calibration(bands)}"""
