"""What the window shows and does, without Qt. All of it lives on the interface thread."""
