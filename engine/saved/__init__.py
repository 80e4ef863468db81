"""Edits on disk: a sidecar beside each photo, and a copy in the user's data folder."""
