"""Scoring packs. Needs the `train` extra."""
