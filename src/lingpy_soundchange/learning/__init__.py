"""The one network runtime, weight format and training loop, and the shipped weights."""
