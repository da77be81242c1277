"""Errors that the user can put right."""


class PiTableError(Exception):
    """Bad input or a missing part. The message names the cause and is shown as it stands."""


def explain_missing_library(error: ImportError) -> str:
    """PyPI's OpenCV needs libraries that a system without a desktop lacks. Other errors go on."""
    if ".so" not in str(error):
        raise error
    return f"OpenCV cannot load ({error}). Run: sudo apt install libgl1 libglib2.0-0"
