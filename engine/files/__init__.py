"""Finding photos, and decoding them upright and in the right colours."""
