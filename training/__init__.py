"""Rebuilds everything shipped that is fitted to data. Run `python -m training --help`."""
