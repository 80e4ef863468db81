"""Files shipped with the application."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
GRAPHS = Path(__file__).parent / "graphs"
