"""Background work, events, and putting their results into words."""
