"""An edit, and the adjustments that it is made of."""
