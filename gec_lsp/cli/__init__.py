"""The `gec-lsp` command."""
