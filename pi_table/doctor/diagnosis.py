"""What one check found."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    GOOD = "ok"
    UNCHECKED = "--"
    BAD = "FIX"


@dataclass(frozen=True)
class Diagnosis:
    health: Health
    text: str  # for a bad one, the fault and then how to mend it


def good(text: str) -> Diagnosis:
    return Diagnosis(Health.GOOD, text)


def unchecked(text: str) -> Diagnosis:
    return Diagnosis(Health.UNCHECKED, text)


def bad(text: str) -> Diagnosis:
    return Diagnosis(Health.BAD, text)
