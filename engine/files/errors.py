"""Why a file cannot be used as a photo."""

MAX_PIXELS = 250_000_000
DAMAGED = "the file is damaged or cut off"


class PhotoError(Exception):
    """A file cannot be used as a photo. The message is one line, without the path."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PhotoError(f"{width}x{height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")


def reason(error: OSError) -> str:
    """The system's own words, without the number and the path."""
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]
