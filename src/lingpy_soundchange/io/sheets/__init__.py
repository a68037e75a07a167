"""Wordlists in one table, as LingPy, EDICTOR and spreadsheets keep them."""
