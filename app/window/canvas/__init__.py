"""The photo, large."""
