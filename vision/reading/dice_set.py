"""A dice set is the templates of each face. It is stored as one JSON file."""

import io
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
import PIL.Image

from vision.errors import VisionError
from vision.frames import Image
from vision.results import FACES

FORMAT_VERSION = 1
TEMPLATE_SIZE = 64  # pixels across a face
MAX_FILE_BYTES = 4_000_000
MAX_TEMPLATES = 200  # for one face


@dataclass(frozen=True, eq=False)
class DiceSet:
    """Each template shows a whole face squarely: 0 is the die's body and 255 is ink."""

    templates: Mapping[str, tuple[Image, ...]]

    @property
    def faces(self) -> tuple[str, ...]:
        return tuple(self.templates)


class _Versioned(msgspec.Struct):
    version: int


class _Stored(_Versioned):
    faces: dict[str, Annotated[list[bytes], msgspec.Meta(min_length=1, max_length=MAX_TEMPLATES)]]


def load_dice_set(path: Path) -> DiceSet:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise VisionError(f"Cannot open the dice set {path}: {error.strerror}.") from error
    try:
        return _parse(content)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise VisionError(f"Cannot use the dice set {path}: {error}.") from error


def encode_dice_set(dice_set: DiceSet) -> bytes:
    faces = {
        face: [cv2.imencode(".png", template)[1].tobytes() for template in templates]
        for face, templates in dice_set.templates.items()
    }
    return msgspec.json.format(msgspec.json.encode(_Stored(FORMAT_VERSION, faces))) + b"\n"


def _parse(content: bytes) -> DiceSet:
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    content = content.removeprefix(b"\xef\xbb\xbf")
    version = msgspec.json.decode(content, type=_Versioned).version
    if version != FORMAT_VERSION:
        raise ValueError(f"its format is version {version}, and this one reads {FORMAT_VERSION}")
    faces = msgspec.json.decode(content, type=_Stored).faces
    if unknown := [face for face in faces if face not in FACES]:
        raise ValueError(f"{unknown[0]!r} is not a face")
    if len(faces) < 2:
        raise ValueError("it has fewer than two faces")
    return DiceSet({face: tuple(_template(face, png) for png in faces[face]) for face in faces})


def _template(face: str, png: bytes) -> Image:
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of a huge size, which is refused below
            PIL.Image.open(io.BytesIO(png), formats=["PNG"]) as picture,
        ):
            fits = picture.size == (TEMPLATE_SIZE, TEMPLATE_SIZE)
            template = np.asarray(picture.convert("L")) if fits else None
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError) as error:
        raise ValueError(f"a template of {face} is damaged") from error
    if template is None:
        raise ValueError(f"a template of {face} is not {TEMPLATE_SIZE} pixels square")
    if template.any() and np.ptp(template) < 128:
        raise ValueError(f"a template of {face} is neither blank nor clearly inked")
    return template
