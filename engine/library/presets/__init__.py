"""Presets: named values for some settings (docs/reference/presets.md)."""
