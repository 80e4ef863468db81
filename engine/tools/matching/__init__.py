"""Bringing photos into line with a reference. `reference.Reference` is the way in."""
