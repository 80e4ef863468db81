"""Edits on disk: a sidecar beside each photo, and a note in the data folder."""
