"""Exports and fusions."""
