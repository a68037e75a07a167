"""What the summary of a simulation tells."""

from ..simulation.scenario import Scenario


def describe_scenario(scenario: Scenario) -> dict[str, float]:
    loans = [bool(scenario.etymologies.loans(word)) for word in scenario.stage.tolist()]
    detectable = sum(contact.kind != "minor" for contact in scenario.contacts)
    return {"share of loans": sum(loans) / len(loans), "detectable contacts": detectable}
