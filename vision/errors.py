"""The error for pictures, films, cameras and dice sets that cannot be used."""


class VisionError(Exception):
    """The message names the file or device at fault, and is shown as it stands."""


class NoCameraError(VisionError):
    """None is plugged in."""
