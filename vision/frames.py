"""A camera picture and its time, and where such frames come from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import VisionError
from vision.results import Region

# Any, because OpenCV's own annotations prior no element type.
Image: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image  # height × width × 3 bytes: blue, green, red
    at: float  # seconds, on any clock that never runs backwards
    exposure: float | None = None  # microseconds times gain, if the camera lets it be set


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

    def in_whole(self, points: Image) -> Image:
        placed: Image = points + np.array([self.left, self.top])
        return placed


def crop(image: Image, region: Region | None) -> tuple[int, int, Image]:
    """The region's left and top in pixels, and its part of the image."""
    height, width = image.shape[:2]
    if min(height, width) < MIN_SIDE:
        raise VisionError(f"A picture of {width}×{height} pixels is too small to show dice.")
    region = region or Region()
    left = min(round(region.left * width), width - MIN_SIDE)
    top = min(round(region.top * height), height - MIN_SIDE)
    right = max(round(region.right * width), left + MIN_SIDE)
    bottom = max(round(region.bottom * height), top + MIN_SIDE)
    return left, top, image[top:bottom, left:right]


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
