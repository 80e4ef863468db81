"""Exchanging looks with other programs, as .cube files."""
