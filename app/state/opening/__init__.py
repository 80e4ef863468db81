"""Finding the photos of a shoot, as it opens and as they arrive."""
