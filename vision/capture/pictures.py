"""Loads photographs, and refuses those that are damaged or too large."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import pi_heif
import PIL.Image
import PIL.ImageOps
import pillow_avif  # noqa: F401 (teaches Debian's Pillow to open AVIF)

from vision.errors import VisionError
from vision.frames import Image

# Phones save up to 200 megapixels, as JPEG. That shrinks as it decodes; the others cannot.
MAX_JPEG_PIXELS, MAX_PIXELS = 250_000_000, 64_000_000
PICTURE_SUFFIXES = {
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif"),
    *(".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"),
}
KINDS = "JPEG, HEIC, PNG, WebP, AVIF, GIF, TIFF or BMP"
_PILLOW_FORMATS = ["BMP", "GIF", "JPEG", "PNG", "TIFF", "WEBP", "AVIF"]
_ENOUGH = 1400  # pixels on the shorter side; the reader shrinks anything larger

PIL.Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS


def load_picture(path: Path) -> Image:
    """The picture, upright, in blue, green and red. A very large one comes back smaller."""
    require_content(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _load_heic(path) if _is_heic(path) else _load_with_pillow(path)
    except PIL.Image.DecompressionBombError as error:
        raise _too_large(path) from error
    except PIL.UnidentifiedImageError as error:
        raise VisionError(f"{path} is not a {KINDS} picture.") from error
    except (OSError, EOFError, RuntimeError, SyntaxError, ValueError) as error:
        raise VisionError(f"{path} is damaged: {' '.join(str(error).split())}.") from error


def is_picture(path: Path) -> bool:
    """Whether a file is meant as a picture rather than a film, by its header or else its name."""
    try:
        with warnings.catch_warnings(action="ignore"), _open(path) as file:
            return not (file.format == "GIF" and getattr(file, "is_animated", False))
    except PIL.Image.DecompressionBombError:
        return True
    except (OSError, RuntimeError, ValueError):
        return path.suffix.lower() in PICTURE_SUFFIXES or (path.is_file() and _is_heic(path))


def require_content(path: Path) -> None:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise VisionError(f"{path} is empty.")
    except OSError as error:
        raise VisionError(f"Cannot open {path}: {error.strerror}.") from error


def _open(path: Path) -> PIL.Image.Image:
    return PIL.Image.open(path, "r", _PILLOW_FORMATS)


def _load_with_pillow(path: Path) -> Image:
    with _open(path) as picture:
        limit = MAX_JPEG_PIXELS if picture.format in ("JPEG", "MPO") else MAX_PIXELS
        if picture.width * picture.height > limit:
            raise _too_large(path)
        picture.draft("RGB", (_ENOUGH, _ENOUGH))
        picture.load()
        if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
            picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
        if picture.mode != "RGB":
            picture = picture.convert("RGB")
        if (factor := min(picture.size) // _ENOUGH) > 1:
            picture = picture.reduce(factor)
        upright = PIL.ImageOps.exif_transpose(picture) or picture
        return cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR)


def _is_heic(path: Path) -> bool:
    with path.open("rb") as file:
        return str(pi_heif.get_file_mimetype(file.read(64))).startswith("image/hei")


def _load_heic(path: Path) -> Image:
    """Not as a plug-in of Pillow's: that would copy every pixel, and needs a newer Pillow."""
    file = pi_heif.open_heif(path, bgr_mode=True, remove_stride=False)
    width, height = file.size
    if width * height > MAX_PIXELS:
        raise _too_large(path)
    pixels = np.atleast_3d(np.asarray(file))[:, :width]
    factor = max(1, min(width, height) // _ENOUGH)
    small = cv2.resize(pixels, (width // factor, height // factor), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(small, cv2.COLOR_GRAY2BGR if small.ndim == 2 else cv2.COLOR_BGRA2BGR)


def _too_large(path: Path) -> VisionError:
    return VisionError(
        f"{path} is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels, "
        f"or {MAX_JPEG_PIXELS // 1_000_000} for a JPEG."
    )
