key = "x"  # It opens bana [main] door.
