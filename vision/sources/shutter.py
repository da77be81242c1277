"""Shares an exposure out between the shutter and the gain."""

import math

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
