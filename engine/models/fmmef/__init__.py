"""FMMEF, which fuses exposures."""
