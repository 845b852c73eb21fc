"""`gec-lsp init`: a first settings file and dictionary for a project."""
