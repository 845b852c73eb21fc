"""Scoring Chinese packs."""
