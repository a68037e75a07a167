"""The simulated histories that the scorer learns from, with the right answer for each candidate."""

from dataclasses import dataclass, replace

import numpy as np

from lingpy_soundchange.data import Tree
from lingpy_soundchange.flow.contacts.evidence import ContactEvidence, PairMeasures
from lingpy_soundchange.flow.descent import Descent
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.relations import Relations
from lingpy_soundchange.simulation.scenario import Scenario, simulate_scenario
from lingpy_soundchange.simulation.settings import Settings

HISTORIES = 1650
# Further histories of three kinds that chance alone draws too seldom.
_QUIET, _CLEAN, _COLONIAL = range(1200, 1240), range(1240, 1520), range(1520, HISTORIES)
FIRST_SEED = 1_000_000  # far from those of tests and benchmarks
_WORTH_REPORTING = 0.01  # loans per concept
_FEWEST_LOANS = 3


@dataclass(frozen=True, eq=False)
class Lesson:
    evidence: ContactEvidence
    exact: np.ndarray
    holds: np.ndarray


def training_scenario(number: int) -> Scenario:
    return simulate_scenario(training_settings(number), FIRST_SEED + number)


def training_settings(number: int) -> Settings:
    """Most have some or all of the flaws of real data; the rest are as clean as the book's."""
    rng = np.random.default_rng(FIRST_SEED + number)

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    def up_to(high: float) -> float:
        return float(rng.uniform(0, high)) if rng.random() < 0.85 else 0.0

    settings = Settings(concepts=int(rng.choice([100, 150, 200, 300, 500, 700, 1000, 1000])))
    if rng.random() > 0.25 and number not in _CLEAN:
        grid = int(rng.integers(6, 18))
        settings = replace(
            settings,
            grid=grid,
            years=int(between(3500, 7000)),
            families=int(rng.integers(1, grid * 1.8)) if rng.random() < 0.85 else 1,
            split_rate=between(0.0004, 0.001),
            contact_rate=between(0.00005, 0.0004),
            replacement_rate=between(0.00015, 0.00045),
            transfer_rate=between(0.0004, 0.004),
            weak_contacts=up_to(3),
            empires=int(up_to(grid / 2)),
            rate_variation=up_to(1.3),
            recurrence=up_to(0.4),
            cognate_errors=up_to(0.55),
            lookalikes=up_to(0.4),
            synonyms=up_to(0.3),
            missing=up_to(0.5) ** 2,
            unsampled=up_to(0.9) ** 1.5,
            unresolved=up_to(0.6),
            forms=bool(rng.random() < 0.75),
        )
    if number in _COLONIAL:
        grid = int(rng.integers(4, 7))
        settings = replace(
            settings,
            grid=grid,
            families=int(rng.integers(grid, grid**2 // 2)),
            split_rate=between(0.00003, 0.0003),
            closing_rate=between(0.0003, 0.002),
            empires=int(rng.integers(1, 3)),
        )
    if rng.random() < 0.06 or number in _QUIET:
        settings = replace(settings, contact_rate=0, empires=0)
    return settings


def lesson_of(scenario: Scenario) -> Lesson:
    lexicon = CodedLexicon.of(scenario.wordlist, scenario.sets, scenario.tree)
    evidence = PairMeasures(Descent.of(lexicon), scenario.wordlist).evidence()
    exact, holds = true_contacts(scenario, lexicon)
    pairs = evidence.donor, evidence.recipient
    return Lesson(evidence, exact[pairs], holds[pairs])


def true_contacts(scenario: Scenario, lexicon: CodedLexicon) -> tuple[np.ndarray, np.ndarray]:
    """Per pair of nodes: it is a contact worth reporting; a link between the two holds."""
    loans = _loan_counts(scenario, lexicon.tree)
    above = Relations(lexicon.tree).is_above.astype(np.float32)
    exact = loans >= max(_WORTH_REPORTING * lexicon.concept_count, _FEWEST_LOANS)
    return exact, above.T @ (loans >= _FEWEST_LOANS) @ above > 0


def _loan_counts(scenario: Scenario, tree: Tree) -> np.ndarray:
    node = [tree.ids.index(each) for each in scenario.tree.ids]
    counts = np.zeros((len(tree), len(tree)))
    for contact in scenario.contacts:
        counts[node[contact.source], node[contact.target]] = contact.words
    return counts
