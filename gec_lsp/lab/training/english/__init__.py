"""Training and calibrating English packs."""
