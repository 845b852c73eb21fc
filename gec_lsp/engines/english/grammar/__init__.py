"""What a parse says of agreement and government. Every step may ask."""
