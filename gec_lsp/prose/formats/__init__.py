"""One module for each format, and the table that names them."""
