"""A camera picture and its time."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

# Any, because OpenCV's own annotations promise no element type.
Image: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image  # height × width × 3 bytes: blue, green, red
    at: float  # seconds, on any clock that never runs backwards
