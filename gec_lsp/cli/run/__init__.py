"""One run of the checker over many files."""
