"""The one kind of error that is the user's to mend."""


class PiTableError(Exception):
    """Bad input or a missing part. The message names the cause and is shown as it stands."""
