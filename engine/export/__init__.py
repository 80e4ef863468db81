"""Naming, encoding and safely writing finished photos."""
