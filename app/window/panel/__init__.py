"""The settings beside the photo."""
