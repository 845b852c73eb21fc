"""Scoring and calibrating packs. Needs the `train` extra."""
