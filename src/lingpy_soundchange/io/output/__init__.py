"""Everything that puts a file on disk for the user."""
