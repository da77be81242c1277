"""Loads photographs, and refuses those that are damaged or too large."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from vision.errors import VisionError
from vision.frames import Image

MAX_PIXELS = 25_000_000  # a larger picture would not decode within the memory budget
PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
_FORMATS = ["BMP", "JPEG", "PNG", "TIFF", "WEBP"]
_ENOUGH = (1400, 1400)  # the reader shrinks anything larger, and JPEG can do that as it decodes


def load_picture(path: Path) -> Image:
    """The picture, upright, in blue, green and red. A very large one comes back smaller."""
    require_content(path)
    too_large = f"{path} is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels."
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, "r", _FORMATS) as file:
            if file.width * file.height > MAX_PIXELS:
                raise VisionError(too_large)
            file.draft("RGB", _ENOUGH)
            file.load()
            return _pixels(file)
    except PIL.Image.DecompressionBombError as error:
        raise VisionError(too_large) from error
    except PIL.UnidentifiedImageError as error:
        raise VisionError(f"{path} is not a JPEG, PNG, WebP, TIFF or BMP picture.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise VisionError(f"{path} is damaged: {error}.") from error


def is_picture(path: Path) -> bool:
    """Whether a file is meant as a picture rather than a film, by its name or else its header."""
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return True
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, "r", _FORMATS):
            return True
    except PIL.Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False


def require_content(path: Path) -> None:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise VisionError(f"{path} is empty.")
    except OSError as error:
        raise VisionError(f"Cannot open {path}: {error.strerror}.") from error


def _pixels(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.mode != "RGB":
        picture = picture.convert("RGB")
    if (factor := min(picture.size) // _ENOUGH[0]) > 1:
        picture = picture.reduce(factor)
    upright = PIL.ImageOps.exif_transpose(picture) or picture
    return cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR)
