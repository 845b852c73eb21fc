"""From a sentence and its correction to small, classified, explained edits."""
