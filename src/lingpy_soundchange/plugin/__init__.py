"""Everything that knows LingPy: a sound-class model, a scorer, and drop-in classes."""
