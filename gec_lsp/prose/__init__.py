"""From a file's markup to sentences that map back into it."""
