"""The networks and methods, and what is decided with them."""
