"""The figures of each photo, printed as one table."""

import csv
import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

Figures = dict[str, float]


class Scored(NamedTuple):
    path: Path
    figures: Figures
    failure: str = ""


def print_table(results: Sequence[Scored], with_range: bool) -> None:
    """A figure that could not be taken is nan, and is left out of the last rows."""
    if not (rows := [(result.path.name, result.figures) for result in results if result.figures]):
        return
    columns = {name: [row[name] for _, row in rows if not math.isnan(row[name])] for name in rows[0][1]}
    summaries: dict[str, Callable[[list[float]], float]] = {"mean": fmean}
    if with_range:
        summaries |= {"least": min, "largest": max}
    for label, summary in summaries.items():
        rows.append((label, {name: summary(values or [math.nan]) for name, values in columns.items()}))
    table = csv.writer(sys.stdout, "excel-tab", lineterminator="\n")
    table.writerow(["photo", *columns])
    table.writerows([label, *(f"{figures[name]:.3f}" for name in columns)] for label, figures in rows)
