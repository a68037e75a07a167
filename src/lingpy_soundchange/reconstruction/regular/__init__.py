"""Reconstruction by regular sound change: whole words on the tree, with laws for each branch."""
