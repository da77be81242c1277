"""A camera picture and its time, and where such frames come from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from numpy.typing import NDArray

# Any, because OpenCV's own annotations promise no element type.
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
