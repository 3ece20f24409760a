"""Projects, their pairs, and who may do what in them."""
