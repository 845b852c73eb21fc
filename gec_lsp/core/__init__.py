"""What every part shares. It imports none of them."""
