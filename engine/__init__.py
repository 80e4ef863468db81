"""Pixels: reading, analysing, rendering and writing photos."""
