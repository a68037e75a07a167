"""Histories of languages with known answers."""
