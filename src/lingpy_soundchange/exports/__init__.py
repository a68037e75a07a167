"""A result as a manuscript, a workbook, or a matrix for phylogenetic software."""
