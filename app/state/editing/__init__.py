"""Changing edits, and saving them."""
