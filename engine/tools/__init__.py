"""Matching, watching, learning a style, and baking a LUT."""
