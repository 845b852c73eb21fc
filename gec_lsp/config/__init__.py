"""Settings and their sources, dictionaries, and ignored findings."""
