"""The simulator, ancestral states, PLFI and CLFI beside the figures of Dellert (2019)."""

import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from lingpy_soundchange.evaluation.contacts import (
    f_scores,
    lineages_of,
    phylum_separation,
    score_contacts,
)
from lingpy_soundchange.flow.causal import causal_flow
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.options import STATES, Variant
from lingpy_soundchange.simulation.scenario import simulate_scenario
from lingpy_soundchange.simulation.settings import Settings
from tests.known_answers.scenarios import (
    count_ancestral_sets,
    count_links,
    describe_scenario,
    named_links,
)

from .contacts import SCORES, NorthEuraLex, run_flow, score_cells
from .harness import measure, program, table

BOOK_HISTORIES = {
    "languages": "42.8",
    "extinct languages": "142.6 ± 62.7",
    "set size": "2.164 ± 0.192 (1.801 to 2.656)",
    "share of loans": "0.231 ± 0.087 (0.013 to 0.385)",
    "word age": "2357 ± 134",
    "tree imbalance": "0.698 ± 0.053 (0.587 to 0.820)",
    "detectable contacts": "49.7 ± 23.2",
}
BOOK_STATES = dict(zip(STATES, (0.466, 0.580, 0.588, 0.629, 0.581)))
BOOK_SIMULATED = {Variant.of("plfi"): 0.293, Variant.of("clfi"): 0.329}
# Tables 6.5 and 7.3: the product for each direction, in the order of `_DIRECTIONS`.
_DIRECTIONS = {"plfi": ("ufr", "tss", "vpc", "spc"), "clfi": ("tss", "vci", "ufr", "fci", "vpc")}
BOOK_PRODUCTS = {
    ("plfi", "ml-multi", "fs"): (0.392, 0.349, 0.110, 0.000),
    ("plfi", "ml-multi", "ps"): (0.350, 0.307, 0.134, 0.073),
    ("plfi", "ml-multi", "pc"): (0.247, 0.181, 0.098, 0.120),
    ("plfi", "ml-single", "fs"): (0.324, 0.344, 0.081, 0.043),
    ("plfi", "ml-single", "ps"): (0.290, 0.270, 0.098, 0.047),
    ("plfi", "ml-single", "pc"): (0.176, 0.101, 0.045, 0.096),
    ("clfi", None, "fs"): (0.283, 0.252, 0.242, 0.088, 0.071),
    ("clfi", None, "pc"): (0.140, 0.103, 0.151, 0.137, 0.104),
}


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        costs = _costs(data, Path(scratch))
        variants = _variants(NorthEuraLex(data, Path(scratch)))
    histories, states, simulated = _simulations()
    return f"""## The book's lexical flow

The [scores](flow.md#scoring-a-network) are those of `soundchange.evaluate --contacts`. The book
counts misses differently and used its own cognates, so its figures cannot be set against ours: the
same method, CLFI (fs, ufr), has 0.24 there and over twice that here. Compare methods within a column.

### Simulated histories

Seeds 1 to 50 with default settings: mean, standard deviation and range. Our count of detectable
contacts is stricter than the book's; see [the truth](simulation.md#the-truth).

{histories}

Ancestral cognate sets of the same histories, on the true dated tree (the book's Table 6.1):

{states}

The default variants on the same histories, all counts pooled:

{simulated}

### NorthEuraLex

With detected cognates and the book's tree, against its 203 contacts (Tables 6.5 and 7.3).

{variants}

Whole commands, reading and cognate detection included. The book needs two to six hours for PLFI.

{costs}
"""


def _costs(data: Path, scratch: Path) -> str:
    peer = measure(program("cldf"), "validate", data / "northeuralex/cldf/cldf-metadata.json")
    runs = {"`cldf validate`": peer}
    runs |= {f"`--method {m}`": run_flow(data, scratch, "--method", m) for m in ("clfi", "plfi")}
    return table(
        ["Command", "CPU seconds", "CPU ratio", "Wall ratio", "Peak MB"],
        (
            (
                name,
                f"{c.cpu:.0f}",
                f"{c.cpu / peer.cpu:.2f}",
                f"{c.wall / peer.wall:.2f}",
                f"{c.memory:.0f}",
            )
            for name, c in runs.items()
        ),
    )


def _variants(region: NorthEuraLex) -> str:
    lexicon, rows = CodedLexicon.of(region.wordlist, region.sets, region.tree), []
    for (method, states, skeleton), products in BOOK_PRODUCTS.items():
        for direction, published in zip(_DIRECTIONS[method], products):
            variant = Variant.of(method, states, skeleton, direction)
            links = named_links(lexicon.tree, causal_flow(lexicon, variant).links)
            rows.append((variant, published, *score_cells(region.score(links))))
    return table(["Variant", "Product in the book", *SCORES], rows)


def _simulations() -> tuple[str, str, str]:
    facts, separation = defaultdict(list), []
    states = {method: np.zeros(3) for method in STATES}
    counts = {variant: Counter[str]() for variant in BOOK_SIMULATED}
    for seed in range(1, 51):
        scenario = simulate_scenario(Settings(), seed)
        for name, value in describe_scenario(scenario).items():
            facts[name].append(value)
        for method in STATES:
            states[method] += count_ancestral_sets(scenario, method)
        lexicon = CodedLexicon.of(scenario.wordlist, scenario.sets, scenario.tree)
        lineages = lineages_of(lexicon.tree)
        families = {each.id: lineages[each.id][-1] for each in scenario.wordlist.languages}
        for variant in counts:
            links = causal_flow(lexicon, variant).links
            counts[variant] += count_links(scenario, lexicon.tree, links)
            if variant.method == "clfi":
                separation.append(phylum_separation(named_links(lexicon.tree, links), families))

    def summary(values: list[float]) -> str:
        mean, spread, low, high = (f(values) for f in (np.nanmean, np.nanstd, np.nanmin, np.nanmax))
        digits = 3 if high < 5 else 0
        return f"{mean:.{digits}f} ± {spread:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"

    return (
        table(
            ["Measure", "Ours", "Book"],
            ((n, summary(facts[n]), b) for n, b in BOOK_HISTORIES.items()),
        ),
        table(
            ["Method", "Precision", "Recall", "F", "F in the book"],
            ((m, *f_scores(*states[m]).values(), BOOK_STATES[m]) for m in STATES),
        ),
        table(
            ["Variant", "Product in the book", *SCORES],
            ((v, BOOK_SIMULATED[v], *score_cells(score_contacts(c))) for v, c in counts.items()),
        )
        + f"\n\nCLFI's mean phylum separation is {np.mean(separation):.3f} (book 0.783).",
    )
