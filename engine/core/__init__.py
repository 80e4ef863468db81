"""What everything else builds on: colour, geometry, picture types and errors."""
