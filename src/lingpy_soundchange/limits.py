"""Sizes past which input is refused at once. All lie well above any published wordlist."""

MAX_WORD_SEGMENTS = 250
MAX_SET_WORDS = 20_000
MAX_SOUNDS = 4_000
MAX_TREE_DEPTH = 400
MAX_TREE_NODES = 100_000
MAX_CELL_CHARACTERS = 10_000_000
