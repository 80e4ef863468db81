"""Decoding RAW."""
