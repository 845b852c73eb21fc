"""Finding, reading and fixing the files that a command is given."""
