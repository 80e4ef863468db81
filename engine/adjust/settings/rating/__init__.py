"""What changes no pixel."""
