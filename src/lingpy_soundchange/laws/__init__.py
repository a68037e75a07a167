"""Sound laws as ordered rewrite rules: their notation, their application and their induction."""
