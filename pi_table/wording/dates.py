"""Dates, which a Pi without a clock battery may have wrong."""

from datetime import UTC, datetime


def local_time(clock: int) -> datetime | None:
    """None if the kiosk's clock showed no possible date."""
    try:
        return datetime.fromtimestamp(clock, UTC).astimezone()
    except (OverflowError, OSError, ValueError):
        return None
