"""What a tagger's training has of its own: its labels, its losses and its graphs."""
