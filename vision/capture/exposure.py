"""Sets the exposure and the focus to suit the dice.

A camera's own meter lifts dark felt to mid grey, which burns out white dice, and its autofocus
follows hands. So the tray is held at a steady brightness as the room's light changes, and the dice
decide which brightness that is.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from vision.frames import Frame, bounds, crop
from vision.results import Die, Flaw, Region
from vision.throws.throw_detector import ThrowDetector

# Grey levels, from 0 to 255.
FIRST_TRAY = 60  # until dice are seen: two stops below what a camera would choose
DARKEST_TRAY, BRIGHTEST_TRAY = 24, 190
BURNT_DICE, DIM_DICE, GOOD_DICE = 245, 130, 185

# Ratios of grey levels.
TOLERANCE = 1.2  # to the wanted level; lowering it makes more corrections
TOO_DARK = 1.5  # by which manual exposure may fall short; raising it accepts darker pictures
UNBURN = 0.73  # applied while the dice are burnt out, which hides by how much

FIRST_POWER = 1.5  # a correction is the ratio of grey levels to this power, until one overshoots
LARGEST_STEP = 4.0  # times the exposure
PATIENCE = 3  # meterings for which the light must be wrong, so that a flash changes nothing
MOST_CORRECTIONS = 6  # in a row, after which manual exposure has done all that it can

# Seconds.
METER_GAP = 0.4  # longer than a camera takes to apply a setting
LONGEST_WAIT = 4.0  # of motion, after which the light may be its cause
RETRY_MANUAL = 120.0  # after a return to automatic; lowering it spoils the picture more often

LONGEST_TIME = 33_333  # microseconds: one frame
CLEAN_GAIN = 4.0  # up to here, noise does less harm than the blur of a longer time


class CameraControls(Protocol):
    def expose(self, exposure: float) -> None:
        """Sets a manual exposure, in the units of `Frame.exposure`."""

    def auto_expose(self) -> bool:
        """Returns to automatic exposure. False if that reaches no further than manual."""

    def free_focus(self, on: Sequence[Region]) -> None:
        """Lets the camera focus by itself, on these parts if it can."""

    def lock_focus(self) -> bool:
        """False if the lens is still searching."""


class CameraAdjuster:
    def __init__(self, controls: CameraControls) -> None:
        self._controls = controls
        self._exposure = _ExposureLoop(controls)
        self._metered_at: float | None = None
        self._dice_metered: tuple[Sequence[Region], float] | None = None
        self._for_dice: float | None = None
        self._is_focused = False
        self._focus_parts: Sequence[Region] = ()

    def see(
        self, frame: Frame, region: Region, detector: ThrowDetector | None, aiming: bool
    ) -> None:
        """`aiming` means that the camera is being set up, so no focus is final."""
        moving = bool(detector and detector.busy)
        self._metered_at = frame.at if self._metered_at is None else self._metered_at
        if frame.at - self._metered_at < (LONGEST_WAIT if moving else METER_GAP):
            return
        self._metered_at = frame.at
        dice = detector.lying if detector and not moving else ()
        tops = [_top_of(die, frame, region) for die in dice]
        if frame.exposure is not None:
            tray = max(float(np.median(frame.part(region, (40, 30)).mean(axis=2))), 1)
            if self._dice_metered != (tops, frame.exposure):  # they need the frame at full size
                self._dice_metered, self._for_dice = (
                    (tops, frame.exposure),
                    _change_for(tops, frame),
                )
            self._exposure.correct(frame.exposure, tray, self._for_dice, frame.at)
        if aiming or (detector and detector.flaw is Flaw.BLURRED):
            self._search(tops)
        elif not self._is_focused:
            sharp = any(die.doubt is None for die in dice)
            self._is_focused = sharp and self._controls.lock_focus()
            if not self._is_focused:
                self._search(tops)

    def _search(self, tops: Sequence[Region]) -> None:
        parts = tops or self._focus_parts
        if self._is_focused or parts != self._focus_parts:
            self._controls.free_focus(parts)
        self._is_focused, self._focus_parts = False, parts


class _ExposureLoop:
    """Needs no knowledge of the tone curve: each overshoot halves the corrections that follow."""

    def __init__(self, controls: CameraControls) -> None:
        self._controls = controls
        self._wanted: float = FIRST_TRAY
        self._automatic: float | None = None  # the tray's level before manual exposure began
        self._gave_up_at: float | None = None
        self._for_dice: float | None = None  # at the last metering
        self._wrong_for = 0  # meterings
        self._errors: list[float] = []  # of the corrections in a row, as log ratios
        self._stuck: float | None = None  # the level at which corrections stopped helping

    def correct(self, exposure: float, tray: float, for_dice: float | None, now: float) -> None:
        """`tray` is a grey level, and `for_dice` the ratio by which the dice want it changed."""
        if self._gave_up_at is not None:
            if not (for_dice and now - self._gave_up_at > RETRY_MANUAL):
                return
            self._gave_up_at = self._automatic = None
        if for_dice and not self._for_dice:  # a new aim, of which earlier attempts say nothing
            self._stuck, self._errors = None, []
        self._for_dice = for_dice
        if self._stuck and _is_near(tray, self._stuck):
            return
        self._stuck = None
        if for_dice:
            self._wanted = min(max(tray * for_dice, DARKEST_TRAY), BRIGHTEST_TRAY)
        if self._automatic is None:
            self._automatic, self._wrong_for = tray, PATIENCE
        elif _is_near(tray, self._wanted):
            self._wrong_for, self._errors = 0, []
            return
        self._wrong_for += PATIENCE if for_dice else 1
        if len(self._errors) >= MOST_CORRECTIONS:
            self._stuck, self._wrong_for, self._errors = tray, 0, []
            too_bright = tray > TOLERANCE * max(self._wanted, self._automatic)
            if (too_bright or tray < self._wanted / TOO_DARK) and self._controls.auto_expose():
                self._gave_up_at, self._stuck = now, None
        elif self._wrong_for >= PATIENCE:
            self._errors.append(error := math.log(self._wanted / tray))
            overshoots = sum(one * other < 0 for one, other in pairwise(self._errors))
            step = math.exp(error * FIRST_POWER / 2**overshoots)
            self._controls.expose(exposure * min(max(step, 1 / LARGEST_STEP), LARGEST_STEP))


def flicker_period(mains_hz: int) -> int:
    """In microseconds. Lamps flash twice in each cycle of the mains."""
    return 1_000_000 // (2 * mains_hz)


def time_and_gain(exposure: float, flicker: int, gains: tuple[float, float]) -> tuple[int, float]:
    """Splits an exposure. A time of whole flicker periods leaves no bands in the picture."""
    least, most = gains
    if most == least:
        periods = max(round(exposure / least / flicker), 1)
    elif exposure < flicker * least:
        return max(round(exposure / least), 1), least
    else:
        periods = math.ceil(exposure / flicker / min(max(CLEAN_GAIN, least), most))
    time = min(periods, LONGEST_TIME // flicker) * flicker
    return time, min(max(exposure / time, least), most)


def _is_near(level: float, other: float) -> bool:
    return 1 / TOLERANCE < level / other < TOLERANCE


def _change_for(tops: Sequence[Region], frame: Frame) -> float | None:
    """The ratio by which the dice should be brighter, if they are burnt out or dim."""
    if not tops:
        return None
    levels = [crop(frame.image, top)[2].max(axis=2).ravel() for top in tops]
    # A glint may burn out, but not a die's body. Dice with any bright ink are not dim.
    body, brightest = np.percentile(np.concatenate(levels), (85, 99))
    if body >= BURNT_DICE:
        return UNBURN
    return GOOD_DICE / max(float(brightest), 1) if brightest < DIM_DICE else None


def _top_of(die: Die, frame: Frame, region: Region) -> Region:
    (width, height), (left, top, _, _) = frame.size, bounds(frame.size, region)
    x, y, across, down = (
        (left + die.x) / width,
        (top + die.y) / height,
        die.size / width,
        die.size / height,
    )
    edges = x - 0.4 * across, y - 0.4 * down, x + 0.4 * across, y + 0.4 * down
    return Region(*(min(max(edge, 0.0), 1.0) for edge in edges))
