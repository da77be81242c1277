"""Exposes and focuses for the dice.

A camera's own meter lifts dark felt to mid grey, which burns out white dice, and its focus follows
hands. So the tray is held at a steady brightness as the room changes, and the dice say which.
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from vision.frames import Frame, Image, crop
from vision.results import Die, Flaw, Region
from vision.watcher import Watcher

# Grey levels, from 0 to 255.
FIRST_TRAY = 60  # until dice are seen: two stops below what a camera would choose
DARKEST_TRAY, BRIGHTEST_TRAY = 24, 190
BURNT_DICE, DIM_DICE, GOOD_DICE = 245, 130, 185

GAMMA = 2.2  # light goes as grey to this power
TOLERANCE = 1.5  # times too much or too little light; lowering it lets a coarse webcam see-saw
LARGEST_STEP = 4.0  # times
METER_GAP = 0.4  # seconds; longer than a camera takes to obey
PATIENCE = 3  # meterings for which the light must be wrong, so that a flash changes nothing
LONGEST_WAIT = 4.0  # seconds of motion, after which the light may be its cause


class CameraControls(Protocol):
    def expose(self, exposure: float) -> None:
        """In the units of `Frame.exposure`."""

    def free_focus(self, on: Sequence[Region]) -> None:
        """Lets the camera focus by itself, on these parts if it can."""

    def lock_focus(self) -> bool:
        """False if the lens is still searching."""


class CameraAdjuster:
    def __init__(self, controls: CameraControls) -> None:
        self._controls = controls
        self._wanted_tray = _light(FIRST_TRAY)
        self._wrong_for = PATIENCE
        self._metered_at: float | None = None
        self._is_exposed = self._is_focused = False
        self._focus_parts: Sequence[Region] = ()

    def see(self, frame: Frame, region: Region, watcher: Watcher | None, aiming: bool) -> None:
        """`aiming` means that the camera is being set up, so no focus is final."""
        moving = bool(watcher and watcher.busy)
        self._metered_at = frame.at if self._metered_at is None else self._metered_at
        if frame.at - self._metered_at < (LONGEST_WAIT if moving else METER_GAP):
            return
        self._metered_at = frame.at
        dice = watcher.lying if watcher and not moving else ()
        self._expose(frame, region, dice)
        if aiming or (watcher and watcher.flaw is Flaw.BLURRED):
            self._search(frame.image, dice)
        elif not self._is_focused:
            sharp = any(die.doubt is None for die in dice)
            self._is_focused = sharp and self._controls.lock_focus()
            if not self._is_focused:
                self._search(frame.image, dice)

    def _expose(self, frame: Frame, region: Region, dice: Sequence[Die]) -> None:
        if frame.exposure is None:
            return
        _, _, part = crop(frame.image, region)
        tray = _light(float(np.median(part[::16, ::16].mean(axis=2))))
        if dice and (change := _change_for(dice, frame.image)):
            wanted = min(max(tray * change, _light(DARKEST_TRAY)), _light(BRIGHTEST_TRAY))
            self._wanted_tray, self._wrong_for = wanted, PATIENCE
        step = self._wanted_tray / tray
        is_right = 1 / TOLERANCE < step < TOLERANCE and self._is_exposed
        self._wrong_for = 0 if is_right else self._wrong_for + 1
        if self._wrong_for >= PATIENCE:
            self._controls.expose(frame.exposure * min(max(step, 1 / LARGEST_STEP), LARGEST_STEP))
            self._is_exposed = True

    def _search(self, image: Image, dice: Sequence[Die]) -> None:
        parts = [_top_of(die, image) for die in dice] or self._focus_parts
        if self._is_focused or parts != self._focus_parts:
            self._controls.free_focus(parts)
        self._is_focused, self._focus_parts = False, parts


def _change_for(dice: Sequence[Die], image: Image) -> float | None:
    """The factor by which the dice want more light, if they want a change."""
    tops = [crop(image, _top_of(die, image))[2].max(axis=2).ravel() for die in dice]
    # A glint may burn, but not a die's body. Dice with any bright ink are not dim.
    body, brightest = np.percentile(np.concatenate(tops), (85, 99))
    if body >= BURNT_DICE:
        return 0.5  # by how much is beyond telling
    return _light(GOOD_DICE) / _light(brightest) if brightest < DIM_DICE else None


def _top_of(die: Die, image: Image) -> Region:
    height, width = image.shape[:2]
    x, y, across, down = die.x / width, die.y / height, die.size / width, die.size / height
    edges = x - 0.4 * across, y - 0.4 * down, x + 0.4 * across, y + 0.4 * down
    return Region(*(min(max(edge, 0.0), 1.0) for edge in edges))


def _light(grey: float) -> float:
    return float((max(grey, 1) / 255) ** GAMMA)


LONGEST = 33_333  # microseconds: one frame
CLEAN_GAIN = 4.0  # up to here, noise is a lesser evil than the blur of a longer time


def flicker_period(mains_hz: int) -> int:
    """In microseconds. Lamps flash twice a cycle."""
    return 1_000_000 // (2 * mains_hz)


def time_and_gain(exposure: float, flicker: int, gains: tuple[float, float]) -> tuple[int, float]:
    """The time is whole flashes of the lamps where it can be, since that leaves no bands."""
    least, most = gains
    if exposure < flicker * least or most == least:
        return min(max(round(exposure / least), 1), LONGEST), least
    flashes = math.ceil(exposure / flicker / min(max(CLEAN_GAIN, least), most))
    time = min(flashes, LONGEST // flicker) * flicker
    return time, min(max(exposure / time, least), most)
