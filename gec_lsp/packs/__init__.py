"""Packs: their manifests and weights, and building them on the base model."""
