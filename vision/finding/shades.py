"""The ways of turning colour into grey under which ink is sought."""

from collections.abc import Callable
from typing import TypeAlias

import cv2

from vision.finding.changes import strongest_channel
from vision.frames import Image

Shade: TypeAlias = Callable[[Image], Image]


def whiteness(picture: Image) -> Image:
    """Every colour is dark. This suits most dice, where either the body or the ink is white."""
    blue, green, red = cv2.split(picture)
    return cv2.min(cv2.min(blue, green), red)


def brightness(picture: Image) -> Image:
    """For one colour on another, and for anything under a coloured lamp."""
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def strength(picture: Image) -> Image:
    """Every colour is light. This is for black ink on a deep red or blue."""
    return strongest_channel(picture)


def highlights(picture: Image) -> Image:
    """Parts white ink from a body that glare has made pale."""
    white = whiteness(picture)
    return cv2.multiply(white, white, scale=1 / 255)


USUAL_SHADES: tuple[Shade, ...] = (whiteness, brightness)
SHADES = (*USUAL_SHADES, strength, highlights)
