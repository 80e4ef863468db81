"""What is kept, and which way up."""
