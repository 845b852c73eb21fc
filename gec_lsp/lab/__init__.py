"""Making and scoring packs. It needs the `train` extra."""
