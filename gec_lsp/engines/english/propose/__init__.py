"""The sources of edits: the model, and the rules."""
