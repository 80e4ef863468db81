"""A control for each output option."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox

from app.window.widgets.controls import Choice, Label, check_box, described
from app.window.widgets.layouts import STRETCH, row
from engine.export.options import FORMATS, IF_EXISTS, PROFILES, SHARPEN_FOR, ExportOptions

_FORMATS = {name: kind.label for name, kind in FORMATS.items()}
_IF_EXISTS = "Add a number to the new one", "Skip the photo", "Replace that export"
_SHARPEN_FOR = "Off", "For a screen", "For print"
_USUAL_EDGE = 2048


class OptionsForm(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, form: QFormLayout) -> None:
        super().__init__(parent)
        self.format = Choice("Format", "The kind of file", _FORMATS)
        self.bits = Choice("Bit depth", "PNG and TIFF can hold 16 bits", {8: "8 bits", 16: "16 bits"})
        self.quality = _number("Quality", "Of JPEG, WebP and AVIF, from 1 to 100", 100)
        self.shrink = check_box("Limit the long edge to", "Photos are never enlarged")
        self.long_edge = _number("Long edge", "In pixels", 99_999)
        crisp = "Restores the crispness that shrinking or printing takes away"
        self.sharpen_for = Choice(
            "Sharpen for output", crisp, dict(zip(SHARPEN_FOR, _SHARPEN_FOR, strict=True))
        )
        self.profile = Choice("Colour profile", "sRGB suits screens and most labs", PROFILES)
        fields = "Made from {name}, {sequence}, {date} and {camera}. A / makes a subfolder."
        self.name = described(QLineEdit(), "File name", fields)
        earlier = "When this photo's earlier export is there. An original is never replaced."
        self.if_exists = Choice("If already exported", earlier, dict(zip(IF_EXISTS, _IF_EXISTS, strict=True)))
        self.keep_location = check_box("Keep the location", "Keeps GPS and place names")
        self.lens_correction = check_box("Lens correction for RAWs", "Straightens a RAW as the window does")

        form.addRow("Format", row(self.format, self.bits, STRETCH, Label("Quality"), self.quality))
        form.addRow("Size", row(self.shrink, self.long_edge, Label("pixels"), STRETCH))
        form.addRow("Sharpen", self.sharpen_for)
        form.addRow("Colour", self.profile)
        form.addRow("", row(self.keep_location, 12, self.lens_correction, STRETCH))
        form.addRow("If it exists", self.if_exists)
        form.addRow("File name", self.name)
        for choice in (self.format, self.bits, self.sharpen_for, self.profile, self.if_exists):
            choice.currentIndexChanged.connect(self._follow)
        for box in (self.shrink, self.keep_location, self.lens_correction):
            box.toggled.connect(self._follow)
        for field in (self.quality, self.long_edge, self.name):
            field.textChanged.connect(self._follow)

    def options(self) -> ExportOptions:
        """Raises `ValueError`."""
        return ExportOptions(
            format=self.format.currentData(),
            bits=self.bits.currentData(),
            quality=self.quality.value(),
            long_edge=self.long_edge.value() if self.shrink.isChecked() else None,
            sharpen_for=self.sharpen_for.currentData(),
            profile=self.profile.currentData(),
            name=self.name.text(),
            if_exists=self.if_exists.currentData(),
            keep_location=self.keep_location.isChecked(),
            lens_correction=self.lens_correction.isChecked(),
        )

    def show_options(self, options: ExportOptions) -> None:
        self.format.choose(options.format)
        self.bits.choose(options.bits)
        self.quality.setValue(options.quality)
        self.shrink.setChecked(options.long_edge is not None)
        self.long_edge.setValue(options.long_edge or _USUAL_EDGE)
        self.sharpen_for.choose(options.sharpen_for)
        self.profile.choose(options.profile)
        self.name.setText(options.name)
        self.if_exists.choose(options.if_exists)
        self.keep_location.setChecked(options.keep_location)
        self.lens_correction.setChecked(options.lens_correction)

    def _follow(self) -> None:
        lossless = FORMATS[self.format.currentData()].has_16_bits
        if not lossless:
            self.bits.choose(8)
        self.bits.setEnabled(lossless)
        self.quality.setEnabled(not lossless)
        self.long_edge.setEnabled(self.shrink.isChecked())
        self.changed.emit()


def _number(name: str, tip: str, most: int) -> QSpinBox:
    box = described(QSpinBox(minimum=1, maximum=most), name, tip)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setFixedWidth(64)
    return box
