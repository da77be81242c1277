"""Names the package to install when PyPI's OpenCV cannot load a system library."""

_PACKAGE_OF_LIBRARY = {
    "libGL.so": "libgl1",
    "libglib-2.0.so": "libglib2.0-0",
    "libgthread-2.0.so": "libglib2.0-0",
    "libxcb.so": "libxcb1",
    "libX11.so": "libx11-6",
    "libXext.so": "libxext6",
    "libSM.so": "libsm6",
    "libICE.so": "libice6",
}


def remedy(error: ImportError) -> str:
    """Raises the error again if it is of any other kind."""
    for library, package in _PACKAGE_OF_LIBRARY.items():
        if library in str(error):
            return f"OpenCV needs {library}. Run: sudo apt install {package}"
    raise error
