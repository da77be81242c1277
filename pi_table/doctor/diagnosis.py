"""What one check found."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial


class Health(StrEnum):
    GOOD = "ok"
    UNCHECKED = "--"
    BAD = "FIX"


@dataclass(frozen=True)
class Diagnosis:
    health: Health
    text: str  # for a bad one, the fault and then how to fix it


good = partial(Diagnosis, Health.GOOD)
unchecked = partial(Diagnosis, Health.UNCHECKED)
bad = partial(Diagnosis, Health.BAD)
