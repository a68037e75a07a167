"""Family trees from cognate sets, and places for the languages that a given tree lacks."""
