"""One engine for each language: sentences in, edits out."""
