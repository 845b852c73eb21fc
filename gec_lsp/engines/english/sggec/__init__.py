"""SG-GEC: the model, its two runtimes, and decoding."""
