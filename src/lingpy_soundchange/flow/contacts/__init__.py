"""The learned method: evidence for each possible contact, its scores, and the links chosen."""
