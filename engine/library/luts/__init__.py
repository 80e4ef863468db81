"""The user's .cube files."""
