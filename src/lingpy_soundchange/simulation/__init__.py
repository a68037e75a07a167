"""Histories of languages with known answers."""

from .scenario import Scenario, simulate_scenario
from .settings import Settings

__all__ = ["Scenario", "Settings", "simulate_scenario"]
