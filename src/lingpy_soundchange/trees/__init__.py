"""Sankoff's algorithm and the sum-product algorithm on a tree."""
