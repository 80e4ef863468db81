"""Files shipped with the application."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
PRESETS = Path(__file__).parent / "presets"
GRAPHS = Path(__file__).parent / "graphs"
