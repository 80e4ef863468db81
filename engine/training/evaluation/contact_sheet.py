"""A contact sheet: one row for each pair, with a heat map of its error."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

CELL, CAPTION = (320, 240), 18
ROWS_PER_SHEET = 20
HOTTEST = 20  # CIEDE2000
COLUMNS = ("input", "result", "target", f"CIEDE2000, black 0 to yellow {HOTTEST}")
_GREY = (40, 40, 40)


def make_row(caption: str, pictures: Sequence[np.ndarray], difference: np.ndarray) -> Image.Image:
    heat = cv2.applyColorMap((255 * (difference / HOTTEST).clip(0, 1)).astype(np.uint8), cv2.COLORMAP_INFERNO)
    row = Image.new("RGB", (len(COLUMNS) * CELL[0], CELL[1] + CAPTION), _GREY)
    for column, picture in enumerate([*pictures, heat[..., ::-1]]):
        scale = min(CELL[0] / picture.shape[1], CELL[1] / picture.shape[0])
        size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
        row.paste(Image.fromarray(picture).resize((size[0], size[1])), (column * CELL[0], CAPTION))
    ImageDraw.Draw(row).text((4, 3), caption)
    return row


def save_sheet(rows: Sequence[Image.Image], folder: Path) -> None:
    """Under a name that is free."""
    sheet = Image.new("RGB", (rows[0].width, CAPTION + len(rows) * rows[0].height), _GREY)
    for column, title in enumerate(COLUMNS):
        ImageDraw.Draw(sheet).text((4 + column * CELL[0], 3), title)
    for index, row in enumerate(rows):
        sheet.paste(row, (0, CAPTION + index * row.height))
    folder.mkdir(parents=True, exist_ok=True)
    path = next(path for number in count(1) if not (path := folder / f"sheet-{number}.jpg").exists())
    with path.open("xb") as file:
        sheet.save(file, "JPEG", quality=92)
