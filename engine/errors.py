"""What can be wrong with the machine, as opposed to a photo."""


class DeviceError(Exception):
    """The device that was asked for is not there."""


class KernelError(Exception):
    """A kernel could not be compiled."""
