"""Proto-forms on a tree: by parsimony, bottom-up, or by regular sound change."""
