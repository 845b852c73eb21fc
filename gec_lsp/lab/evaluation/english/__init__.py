"""Scoring English packs."""
