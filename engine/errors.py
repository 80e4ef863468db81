"""Errors that a caller can catch without waiting for torch to load."""


class DeviceError(Exception):
    """The device that was asked for is not there."""
