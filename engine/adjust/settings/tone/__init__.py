"""Light and dark."""
