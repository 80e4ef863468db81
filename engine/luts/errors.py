"""Why a LUT cannot be used."""


class LutError(Exception):
    """A .cube file is malformed, unreadable or missing. The message is one line, and names no folder."""


class MissingLutError(LutError):
    """An edit names a LUT that this computer does not have."""
