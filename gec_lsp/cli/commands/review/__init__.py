"""`gec-lsp review`: deciding on each finding in a terminal."""
