"""Making and calibrating packs. Needs the `train` extra."""
