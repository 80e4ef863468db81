"""The meter: it looks at a photo, and sets the sliders that are on auto."""
