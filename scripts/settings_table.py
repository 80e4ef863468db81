"""Writes docs/reference/settings.md from the list of adjustments: `python -m scripts.settings_table`."""

from pathlib import Path

from engine.adjust.edit import ADJUSTMENTS

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "settings.md"
INTRODUCTION = """\
# Settings

<!-- Written by `python -m scripts.settings_table`. -->

Every setting is a control in the window, and an option of `export`, `bracket`, `fuse` and `lut`. An option
beats the photo's saved edit, which beats the default.

    flowlight export shoot -o out --warmth 0.2 --shadows 0.4 --crop 0.1,0,0.9,1

The window shows most values as hundredths, so 40 on a slider is 0.4 here. `auto` lets Flowlight choose for
each photo, and `--t 0 --amount 0 --denoise 0` switches the automatic edit off. Highlights, Shadows and
Dehaze act before the automatic look, and Contrast, Lights, Darks and Saturation on top of it.

| Setting | Option | Values | Default | What it does |
|---|---|---|---|---|
"""


def page() -> str:
    rows = []
    for name, one in ADJUSTMENTS.items():
        values = one.values[0].upper() + one.values[1:] + ", or `auto`" * one.has_auto
        rows.append(
            f"| {one.label} | `--{name.replace('_', '-')}` | {values} | {one.default_text} | {one.help} |\n"
        )
    return INTRODUCTION + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
