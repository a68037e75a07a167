"""Make a dataset whose history is known."""

import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..io.simulated import history_tables, write_wordlist
from ..io.source import open_source
from ..io.tables import Table
from ..io.tree_tables import tree_tables
from ..simulation.scenario import Scenario, simulate_scenario
from ..simulation.settings import Settings
from .result import Result


@dataclass(frozen=True, eq=False)
class Simulation(Result):
    command = "simulate"

    scenario: Scenario
    scratch: Any  # the temporary folder of `source`, which lives as long as this result

    def tables(self) -> list[Table]:
        scenario = self.scenario
        tree = tree_tables(scenario.tree, scenario.wordlist, "the simulation's true tree")
        return [*tree, *history_tables(scenario)]

    def describe(self) -> list[str]:
        scenario, wordlist = self.scenario, self.scenario.wordlist
        loans = sum(bool(scenario.etymologies.loans(word)) for word in scenario.stage.tolist())
        detectable = sum(contact.kind != "minor" for contact in scenario.contacts)
        return [
            f"Simulated {len(wordlist.languages):,} languages in {len(scenario.tree.roots):,} "
            f"families: {len(wordlist):,} forms for {len(wordlist.concepts):,} concepts, in "
            f"{len(scenario.sets):,} cognate sets.",
            f"{loans / len(wordlist):.0%} of the words were borrowed at some time, and "
            f"{detectable:,} contacts are detectable.",
            "The truth is in tree.nwk, contacts.tsv, histories.csv and lects.csv.",
        ]


def simulate(*, seed: int = 1, **settings: Any) -> Simulation:
    """The keywords are the fields of `simulation.settings.Settings`; any other is an error."""
    chosen = Settings(**settings)
    scenario = simulate_scenario(chosen, seed)
    scratch = tempfile.TemporaryDirectory(prefix="soundchange-")
    source = open_source(write_wordlist(scenario, Path(scratch.name)), use_config=False)
    return Simulation(source, asdict(chosen) | {"seed": seed}, scenario, scratch)
