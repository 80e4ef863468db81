"""What users store: edits, styles, LUTs and preferences."""
