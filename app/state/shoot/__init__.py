"""The open photos, and the preferences."""
