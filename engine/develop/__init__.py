"""The way in: open a photo, analyse it, resolve auto, and render."""
