"""One function per command: read, run the algorithms, and return a result that can be written."""
