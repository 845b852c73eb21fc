"""How likely each proposal is to be right."""
