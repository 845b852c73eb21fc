"""Dropping the proposals that no writer should see."""
