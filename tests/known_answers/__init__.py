"""Histories and changes whose answers are known, for the tests and the benchmarks."""
