"""The default method of `soundchange.flow`: contacts, their support, and loanwords."""

import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from lingpy_soundchange.evaluation.contacts import (
    NamedLink,
    contacts_meant,
    f_scores,
    score_contacts,
)
from lingpy_soundchange.flow.network import infer_network
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.simulation.scenario import simulate_scenario
from lingpy_soundchange.simulation.settings import Settings
from lingpy_soundchange.workflow.flow import infer_flow
from tests.known_answers.scenarios import count_links

from .contacts import SCORES, NorthEuraLex, run_flow, score_cells
from .harness import table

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
_NAMED = (("fra", "eng"), ("pes", "uzn"), ("pes", "azj"))


def run(data: Path) -> str:
    return f"""## Contacts and loanwords

The default method of `soundchange.flow`, with default settings. It is trained on simulations only.
Its settings were chosen on simulations and on the Baltic area of NorthEuraLex, and the scores on the
other areas and on `sabor` were seen in development. No choice rests on `seabor`. The [scores](flow.md#scoring-a-network) are those of
`soundchange.evaluate --contacts`.

{_northeuralex(data)}

{_sabor(data)}

{_seabor(data)}

{_simulations()}
"""


def _links(result: Path) -> list[NamedLink]:
    rows = read_delimited(result / "flow.csv", required=(("Source_ID",),))
    return list(zip(*map(rows.required, ("Source_ID", "Target_ID", "Kind"))))


def _northeuralex(data: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        plfi, plfi_links = run_flow(data, Path(scratch), "--method", "plfi"), _links(Path(scratch))
        run_flow(data, Path(scratch), "--method", "clfi")
        clfi_links = _links(Path(scratch))
        ours, links = run_flow(data, Path(scratch)), _links(Path(scratch))
        region = NorthEuraLex(data, Path(scratch))
    listed = read_delimited(data / "northeuralex" / "areas.tsv", required=(("Area",),))
    areas: dict[str, list[str]] = defaultdict(list, {"all": []})
    for area, language in zip(listed.required("Area"), listed.required("Language_ID")):
        areas[area].append(language)
    rows = [
        (area.title(), method, *score_cells(region.score(found, languages)))
        for area, languages in areas.items()
        for method, found in (("default", links), ("PLFI", plfi_links), ("CLFI", clfi_links))
    ]
    arrows = [link[:2] for link in links if link[2] == "directed"]
    found = set().union(*(contacts_meant(*pair, region.gold, region.lineages) for pair in arrows))
    russian = {pair for pair in region.gold if pair[0] == "rus"}
    into_russian = sum(target == "rus" for _, target in arrows)
    named = ", ".join(f"{a} → {b} is {'found' if (a, b) in found else 'missed'}" for a, b in _NAMED)
    return f"""### NorthEuraLex

One run on all 107 languages, with detected cognates and the book's tree. An area's row counts the
links and contacts among its languages and their ancestors. PLFI and CLFI are our
implementations of the book's default variants, scored in the same way.

{table(["Area", "Method", *SCORES], rows)}

Arrows stand for {len(found & russian)} of the {len(russian)} known contacts from Russian;
arrows into Russian: {into_russian}. Of other well-known contacts, {named}.

The whole command takes {ours.cpu / plfi.cpu:.2f} times the CPU time of `--method plfi` and
{ours.wall / plfi.wall:.2f} times its wall time, with a peak of {ours.memory:.0f} MB."""


def _sabor(data: Path) -> str:
    result = infer_flow(data / "sabor")
    forms = zip(*map(result.source.forms.required, ("ID", "Borrowed", "Donor_Language")))
    gold = {form for form, borrowed, donor in forms if (borrowed, donor) == ("True", "Spanish")}
    found = {each.target_form for each in result.borrowings if each.contact.source == "Spanish"}
    scores = f_scores(len(found & gold), len(found - gold), len(gold - found))
    rows = [
        ("Ours, without labels or a tree", *scores.values()),
        ("Best supervised model, as published", "", "", 0.848),
        ("Closest SCA match, as published", "", "", 0.787),
    ]
    return f"""### Spanish loans in `sabor`

All rows of the BorrowingTable whose link starts at Spanish, against the
{len(gold):,} annotated loans.

{table(["Method", "Precision", "Recall", "F1"], rows)}"""


def _seabor(data: Path) -> str:
    result = infer_flow(data / "seabor")
    words = result.source.wordlist
    family = {key: words.languages[at].family for key, at in zip(words.form_ids, words.language)}
    pairs = [(each.source_form, each.target_form) for each in result.borrowings]
    found = {form for pair in pairs if family[pair[0]] != family[pair[1]] for form in pair}
    gold = set(read_delimited(data / "seabor" / "gold.tsv").required("Form_ID"))
    scores = f_scores(len(found & gold), len(found - gold), len(gold - found))
    rows = [("Ours", *scores.values()), ("LingRex's published clusters", "", "", 0.635)]
    return f"""### Loans between families in `seabor`

The words at either end of a loan between two families of South-East Asia, against the {len(gold):,} that
experts marked (List & Forkel 2022). We name a loan only along a link of the network, and so miss most.

{table(["Method", "Precision", "Recall", "F1"], rows)}"""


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
                band = next(band for band in _BANDS if (link.support or 0) >= band)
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
    calibration = [
        (f"{band} and up", c["links"], 1 - c["wrong"] / c["links"]) for band, c in bands.items()
    ]
    return f"""### Fresh simulations

Strict scores, all counts pooled. There are 1,000 concepts, or 500 in the last row and outside
training. Noisy cognates come without dates and coordinates, and have these settings:
{", ".join(f"`{key}` {value}" for key, value in _NOISY.items())}.

{table(header, rows)}

Support over all of these conditions; each link counts in its highest band:

{table(["Support", "Links", "Right"], calibration)}"""
