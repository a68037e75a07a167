"""Alignments, cognates, proto-forms, sound laws and lexical flow for wordlists."""
