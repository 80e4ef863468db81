"""Scoring the pictures that export would make."""
