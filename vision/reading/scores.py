"""The reader's scores. Each is a chance: a logistic function of a few pieces of evidence.

`tools/fitting` finds the weights, on renders that no network was fitted to.
"""

import json
import math
from functools import cache

from vision.networks import MODELS

WEIGHTS = MODELS / "scores.json"

Evidence = dict[str, float]


def weigh(score: str, evidence: Evidence) -> float:
    """The log odds."""
    own = weights()[score]
    return own["bias"] + sum(own[key] * value for key, value in evidence.items())


def chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


@cache
def weights() -> dict[str, dict[str, float]]:
    saved: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return saved
