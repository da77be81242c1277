"""A camera picture and its time, and where such frames come from."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import VisionError
from vision.results import Region

# Any, because OpenCV's own annotations give no element type.
Image: TypeAlias = NDArray[Any]

MOST_ENLARGED = 1.2  # times, from a reduced decoding; raising it blurs, and lowering it costs time
_JPEG_MODES = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}


class Frame:
    """A picture and its time. Subclasses put off decoding it until it is needed."""

    def __init__(self, image: Image, at: float, exposure: float | None = None) -> None:
        self.at = at  # seconds, on any clock that never runs backwards
        self.exposure = exposure  # microseconds times gain, if the camera lets it be set
        self._decoded = {1: image}  # by how many times smaller each is

    @property
    def image(self) -> Image:
        """Height × width × 3 bytes: blue, green and red."""
        return self._reduced(1)

    @property
    def size(self) -> tuple[int, ...]:
        """Its width and height, or nothing if the camera gave no colour picture."""
        return self.image.shape[1::-1] if self.image.shape[2:] == (3,) else ()

    def part(self, region: Region | None, size: tuple[int, int]) -> Image:
        """A region, shrunk to a size. It costs less than the whole image."""
        left, top, right, bottom = bounds(self.size, region)
        source = self._reduced((right - left) / size[0])
        zoom = source.shape[1] / self.size[0]
        source = source[
            round(top * zoom) : round(bottom * zoom), round(left * zoom) : round(right * zoom)
        ]
        if source.shape[1] < 2 * size[0]:
            return cv2.resize(source, size)
        # Sampling at twice the size and halving costs a fraction of averaging every pixel.
        return resized(cv2.resize(source, (2 * size[0], 2 * size[1])), size)

    def _reduced(self, most: float) -> Image:
        """The whole picture, at most so many times smaller."""
        return self._decoded[1]


class JpegFrame(Frame):
    """As a webcam sends it. A JPEG decodes faster at a half, a quarter or an eighth of its size."""

    def __init__(
        self, jpeg: Image, size: tuple[int, int], at: float, exposure: float | None = None
    ) -> None:
        self.at, self.exposure, self._jpeg, self._size, self._decoded = at, exposure, jpeg, size, {}

    @property
    def size(self) -> tuple[int, ...]:
        return self._size

    def _reduced(self, most: float) -> Image:
        fitting = [times for times in _JPEG_MODES if times <= max(most * MOST_ENLARGED, 1)]
        times = max(self._decoded.keys() & fitting or fitting)
        if times not in self._decoded:
            image = cv2.imdecode(self._jpeg, _JPEG_MODES[times])
            shape = math.ceil(self._size[1] / times), math.ceil(self._size[0] / times), 3
            # A damaged frame is black, and is skipped as any black frame is.
            is_whole = image is not None and image.shape == shape
            self._decoded[times] = image if is_whole else np.zeros(shape, np.uint8)  # type: ignore[assignment]
        return self._decoded[times]


class Source(Protocol):
    """Iterating gives frames. A film ends; a camera goes on, or raises VisionError."""

    def __iter__(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...


MIN_SIDE = 16  # pixels
MAX_SHAPE_ERROR = 0.02  # between a picture and its empty view


@dataclass(frozen=True, eq=False)
class View:
    picture: Image
    left: int
    top: int

    @classmethod
    def of(cls, image: Image, region: Region | None) -> Self:
        left, top, picture = crop(image, region)
        return cls(picture, left, top)

    def of_empty(self, empty: Image, region: Region | None) -> Image:
        """The same part of the empty view, at the same size."""
        return resized(crop(empty, region)[2], (self.picture.shape[1], self.picture.shape[0]))


def crop(image: Image, region: Region | None) -> tuple[int, int, Image]:
    """The region's left and top in pixels, and its part of the image."""
    left, top, right, bottom = bounds(image.shape[1::-1], region)
    return left, top, image[top:bottom, left:right]


def bounds(size: tuple[int, ...], region: Region | None) -> tuple[int, int, int, int]:
    """The region's left, top, right and bottom in a picture of a size."""
    width, height = size
    if min(height, width) < MIN_SIDE:
        raise VisionError(f"A picture of {width}×{height} pixels is too small to show dice.")
    region = region or Region()
    left = min(round(region.left * width), width - MIN_SIDE)
    top = min(round(region.top * height), height - MIN_SIDE)
    right = max(round(region.right * width), left + MIN_SIDE)
    bottom = max(round(region.bottom * height), top + MIN_SIDE)
    return left, top, right, bottom


def require_same_shape(image: Image, empty: Image) -> None:
    (height, width), (empty_height, empty_width) = image.shape[:2], empty.shape[:2]
    if abs(width * empty_height / (height * empty_width) - 1) > MAX_SHAPE_ERROR:
        raise VisionError(
            f"The picture is {width}×{height} and the empty view {empty_width}×{empty_height}. "
            "Take both with the same camera, from the same place."
        )


def resized(image: Image, size: tuple[int, int]) -> Image:
    if image.shape[1::-1] == size:
        return image
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
