"""Readers for the corpora that training and evaluation share."""
