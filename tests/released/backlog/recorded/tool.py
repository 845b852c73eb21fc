key = "x"  # It opens teh [main] door.
