"""Exposure brackets: making them from one photo, finding them in a shoot, and fusing them."""
