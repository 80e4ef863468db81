"""What can go wrong. Each message is one line, and names no folder."""

MAX_PIXELS = 250_000_000
DAMAGED = "the file is damaged or cut off"


class PhotoError(Exception):
    """A file cannot be used as a photo."""


class LutError(Exception):
    """A .cube file is malformed, unreadable or missing."""


class MissingLutError(LutError):
    """An edit names a LUT that this computer does not have."""


class DeviceError(Exception):
    """The device that was asked for is not there."""


class KernelError(Exception):
    """A kernel could not be compiled."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PhotoError(f"{width}x{height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")


def reason(error: OSError) -> str:
    """The system's own words, without the number and the path."""
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]
