"""What every area of the window is built from."""
