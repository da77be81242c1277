"""Takes a close look at a spot: is it a die, where are its top's corners, and how does it lean?"""

import math
import statistics
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import run_one, standardised
from vision.reading.detector import Detection
from vision.reading.geometry import Outline, Pyramid
from vision.reading.scores import Evidence, chance, weigh

WIDTHS = 2.2  # of the face, that the network sees
PIXELS = 48
LOOKS = 3  # at most, each aimed by the last
WELL_AIMED = 0.15  # error in place or size that needs no further look; lowering it costs time
HOPELESS = -3  # log odds that need none either; the same

_QUARTER_TURN = np.array([[0, -1], [1, 0]])
_RIM_WIDTHS = 1.4
_RIM = abs(np.hypot(*np.mgrid[-0.7:0.7:32j, -0.7:0.7:32j]) - 0.54) < 0.14


@dataclass(frozen=True, eq=False)
class Candidate:
    outline: Outline
    covered: float  # the share of it that is hidden, or outside the picture
    error: float  # that the network expects of it in place and size, in half widths
    evidence: Evidence
    has_rival: bool = False  # another face of the same cube passes for its top too

    @cached_property
    def log_odds(self) -> float:
        return weigh("prior", self.evidence)

    @cached_property
    def prior(self) -> float:
        """The chance that it is a die, as far as can be told before its face is read."""
        return chance(self.log_odds)


def measure(pyramid: Pyramid, spot: Detection) -> Candidate:
    square = spot.square
    for _ in range(LOOKS):
        top, aim = _look(pyramid, square, spot.log_odds)
        if top.evidence["pose_estimator"] < HOPELESS or aim < WELL_AIMED:
            break
        square = Outline.square(top.outline.centre, top.outline.size)
    return top


def measure_again(pyramid: Pyramid, top: Candidate) -> Candidate:
    """The network sees it all four ways up, and its slips average out."""
    centre, half, detector = top.outline.centre, top.outline.size / 2, top.evidence["detector"]
    squares = [Outline(centre, half * np.linalg.matrix_power(_QUARTER_TURN, n)) for n in range(4)]
    looks = [_look(pyramid, square, detector)[0] for square in squares]
    outlines = [look.outline for look in looks]
    axes = max(looks, key=lambda look: look.log_odds).outline.axes
    centre, lean = np.mean([(each.centre, each.lean) for each in outlines], axis=0)
    pose_estimator = statistics.fmean(look.evidence["pose_estimator"] for look in looks)
    evidence = {"detector": detector, "pose_estimator": pose_estimator}
    spread = max(math.dist(centre, each.centre) for each in outlines) / half
    error = max(statistics.fmean(look.error for look in looks), spread)
    return replace(top, outline=Outline(centre, axes, lean), error=error, evidence=evidence)


def roundness(pyramid: Pyramid, outline: Outline) -> float:
    """How well its rim matches itself after an eighth of a turn, as a chip's does and no die's."""
    rims = [
        pyramid.cut(Outline(outline.centre, axes), _RIM_WIDTHS, len(_RIM))[_RIM].astype(np.float32)
        for axes in (outline.axes, outline.axes @ (np.eye(2) + _QUARTER_TURN) / math.sqrt(2))
    ]
    return float(cv2.matchTemplate(rims[0][None], rims[1][None], cv2.TM_CCOEFF_NORMED).max())


def _look(pyramid: Pyramid, square: Outline, detector: float) -> tuple[Candidate, float]:
    """The top, and how far the square was from it in place or size."""
    patch = standardised(pyramid.cut(square, WIDTHS, PIXELS))
    log_odds, covered, *pose, log_error = run_one("pose_estimator", patch).tolist()
    evidence = {"detector": detector, "pose_estimator": log_odds}
    covered = min(max(covered, 0), 1)
    top = Candidate(outline_from(pose, square), covered, math.exp(log_error), evidence)
    return top, max(map(abs, pose[:3]))


def outline_from(pose: list[float], spot: Outline) -> Outline:
    x, y, log_scale, stretch, shear, cos, sin, *lean = pose
    angle = math.atan2(sin, cos) / 4  # a square looks the same four times in a turn
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    shape = np.eye(2) + np.clip([[stretch, shear], [shear, -stretch]], -0.5, 0.5)
    axes = spot.axes @ shape @ turn * math.exp(log_scale)
    return Outline(spot.centre + spot.axes @ (x, y), axes, spot.axes @ lean * (2 / spot.size))


def pose_of(outline: Outline, spot: Outline) -> Image:
    """What the network should say of an outline: the reverse of `outline_from`."""
    into_spot = np.linalg.inv(spot.axes)
    left, lengths, right = np.linalg.svd(into_spot @ outline.axes)
    shape, turn = left * lengths @ left.T / lengths.mean(), left @ right
    angle = 4 * math.atan2(turn[1, 0], turn[0, 0])
    return np.array(
        [
            *into_spot @ (outline.centre - spot.centre),
            *(math.log(lengths.mean()), shape[0, 0] - 1, shape[0, 1]),
            *(math.cos(angle), math.sin(angle)),
            *into_spot @ outline.lean * (spot.size / 2),
        ]
    )
