"""Algorithms on a tree; families and trees from cognates; names for ancestors."""
