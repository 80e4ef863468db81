"""Sorts what was dropped on the window into photos, styles and LUTs."""

from collections.abc import Sequence
from pathlib import Path

from app.state.session import Session
from engine.library import styles
from engine.tools.baking import saving as baking


def take_drop(session: Session, paths: Sequence[Path]) -> None:
    luts = [path for path in paths if path.suffix.lower() == baking.SUFFIX]
    style_files = [path for path in paths if path.suffix.lower() == styles.SUFFIX]
    photos = [path for path in paths if path not in luts and path not in style_files]
    for path in style_files:
        session.styles.add(path)
    for path in luts:  # among other files, it is not plain which LUT is meant for which photo
        session.luts.add(path, session.editor.targets if len(luts) == 1 and not photos else [])
    if photos:
        session.catalogue.open(photos)
