"""A photo's look as a .cube file."""
