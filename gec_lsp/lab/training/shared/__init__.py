"""What the training of every language uses."""
