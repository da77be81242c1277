"""What one check found."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    GOOD = "ok"
    UNCHECKED = "--"
    BAD = "FIX"


@dataclass(frozen=True)
class Finding:
    health: Health
    text: str  # for a bad one, the fault and then how to mend it


def good(text: str) -> Finding:
    return Finding(Health.GOOD, text)


def unchecked(text: str) -> Finding:
    return Finding(Health.UNCHECKED, text)


def bad(text: str) -> Finding:
    return Finding(Health.BAD, text)
