"""What is laid over the cropped picture."""
