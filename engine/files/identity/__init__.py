"""Telling one picture from another, and one file from another, whatever their names and tags."""
