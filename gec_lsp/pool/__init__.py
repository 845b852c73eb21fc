"""One pool of workers for a whole team, on Ray Serve. It needs the `pool` extra."""
