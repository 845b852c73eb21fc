"""Saying why a fix is needed."""
