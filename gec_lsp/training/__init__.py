"""Making packs. Needs the `train` extra."""
