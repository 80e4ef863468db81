"""One pass that applies an analysis and an edit to any region of a photo."""
