"""Colour, and black and white."""
