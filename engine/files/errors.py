class PhotoError(Exception):
    """A file cannot be used as a photo. The message is one line, without the path."""
