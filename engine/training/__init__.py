"""Training and scoring. Inference never imports this package."""
