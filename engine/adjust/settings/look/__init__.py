"""The automatic look, and the user's LUT."""
