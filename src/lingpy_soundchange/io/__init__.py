"""Everything that knows pycldf, a file format or a catalog."""
