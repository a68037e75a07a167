"""The loanwords behind a network of contacts."""
