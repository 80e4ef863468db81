"""Making a photo level and upright, by the straight lines in it."""
