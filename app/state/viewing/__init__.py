"""What is rendered for the screen."""
