"""Rebuilds the weights of the aligner and the cognate scorer. Run `python -m training --help`."""
