"""A GPU, through torch."""
