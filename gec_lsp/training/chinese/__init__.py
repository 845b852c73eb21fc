"""Making Chinese packs."""
