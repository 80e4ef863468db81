"""Noticing photos as they arrive in a folder, and exporting each of them once."""
