"""Cuts the examples for the reader's networks from the stills, afresh for every step."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import cv2
import numpy as np

from tools.fitting.augmentation import colour_mix, square_symmetry, streaked
from tools.simulator.sampling import Rng, log_uniform, pick
from tools.simulator.stills import Still, Truth
from vision.frames import Image
from vision.networks import logarithmic, standardised
from vision.reading import detector, pose_estimator, segmenter
from vision.reading.dice_set import TEMPLATE_SIZE
from vision.reading.geometry import Outline, Pyramid, cut

DETECTOR_PIXELS = 64
STREAKED = 0.35  # share of the segmenter's examples
DICE = 0.65  # share of the pose estimator's examples
WORST = 0.38  # error of a spot in place or log size; half of a six is 0.25 from its middle
IN_SIGHT = 0.45  # share of a face that may be covered, for it to count as a die
OUT_OF_SIGHT = 0.8  # the same, for it to count as none. Between the two, any answer will do.

Example = tuple[Image, Image]  # what the network sees, and what it should say
Subject = Callable[[], Example]  # each call cuts the same thing in another way
_CELLS = np.mgrid[: DETECTOR_PIXELS // detector.CELL, : DETECTOR_PIXELS // detector.CELL][::-1]


class Examples:
    def __init__(self, rng: Rng, scenes: Sequence[Still]) -> None:
        self._rng, self._scenes = rng, scenes
        self._pyramids = {scene: Pyramid(scene.picture) for scene in scenes}
        dice = [(scene, die) for scene in scenes for die in scene.dice]
        self._in_sight = [(scene, die) for scene, die in dice if die.covered < IN_SIGHT]
        self._in_full = [(scene, die) for scene, die in dice if die.covered < 0.05]
        self._lookalikes: list[tuple[Still, Outline]] = []

    def for_detector(self) -> Subject:
        rng, scene = self._rng, pick(self._rng, self._scenes)
        known = rng.random() < 0.85
        width = log_uniform(
            rng, *((9.5, 27) if known else pick(rng, ((3.5, 6), (38, 90), (38, 90))))
        )
        return partial(self._maps, scene, width, known, rng.random(2))

    def _maps(self, scene: Still, width: float, known: bool, place: Image) -> Example:
        """Of nearness to a centre, whether that counts, the way there, and the width."""
        zoom = width / scene.die_width
        corner = place * (np.array(scene.picture.shape[1::-1]) * zoom - DETECTOR_PIXELS)
        corner += self._rng.uniform(-1, 1, 2) * detector.CELL
        window = Outline.square((corner + DETECTOR_PIXELS / 2) / zoom - 0.5, DETECTOR_PIXELS / zoom)
        maps = np.zeros((5, *_CELLS.shape[1:]), np.float32)
        maps[1] = 1
        for die in scene.dice if known else ():
            centre = ((die.outline.centre + 0.5) * zoom - 0.5 - corner) / detector.CELL
            if centre.min() < -4 or centre.max() > len(maps[0]) + 4:
                continue
            ways = centre[:, None, None] - _CELLS
            gaps = (ways**2).sum(axis=0)
            whole = centre.min() > -0.5 and centre.max() < len(gaps) - 0.5
            if whole and die.covered < IN_SIGHT:
                maps[0] = np.maximum(maps[0], np.exp((gaps.min() - gaps) / (width / 14) ** 2))
                near = gaps < 2
                maps[2:4, near] = ways[:, near]
                maps[4, near] = math.log(die.outline.size * zoom / detector.USUAL)
            elif die.covered < OUT_OF_SIGHT:
                maps[1, gaps < (width / 8) ** 2] = 0
        return logarithmic(self._patch(scene, window, 1, DETECTOR_PIXELS)), maps

    def collect_lookalikes(self) -> None:
        """Keeps the detector's mistakes, which are what the pose estimator must refuse."""
        for scene in self._scenes:
            zoom = log_uniform(self._rng, 4, 48) / scene.die_width
            source = cv2.resize(scene.picture, None, None, zoom, zoom, cv2.INTER_AREA)
            for spot in (each.square for each in detector.detect(source)):
                placed = Outline.square((spot.centre + 0.5) / zoom - 0.5, spot.size / zoom)
                if _is_no_die(placed, scene):
                    self._lookalikes.append((scene, placed))

    def for_pose_estimator(self) -> Subject:
        if self._rng.random() < DICE:
            return partial(self._pose, *pick(self._rng, self._in_sight))
        return partial(self._no_pose, *self._no_die())

    def _pose(self, scene: Still, die: Truth) -> Example:
        """That it is a die, the share that is covered, and its pose."""
        spot = self._roughly(die.outline, pick(self._rng, (0.4, 0.4, 1, 1, 1.5, 2.5)))
        answer = np.array([1, die.covered, *pose_estimator.pose_of(die.outline, spot)], np.float32)
        return self._surroundings(scene, spot), answer

    def _no_pose(self, scene: Still, spot: Outline) -> Example:
        near = self._roughly(spot, 0.6)
        spot = near if _is_no_die(near, scene) else spot
        return self._surroundings(scene, spot), np.zeros(11, np.float32)

    def for_segmenter(self) -> Subject:
        drawn = [pick(self._rng, self._in_full) for _ in range(pick(self._rng, (1, 1, 2)))]
        return partial(self._ink, *max(drawn, key=lambda each: _intricacy(each[1])))

    def _ink(self, scene: Still, die: Truth) -> Example:
        """A few outlines are far out, so that the network keeps the ink that shows it."""
        rng = self._rng
        error, miss = rng.uniform(0.3, 1.5), 0.25 if rng.random() < 0.1 else 0.06
        slip = square_symmetry(rng) @ (np.eye(2) + rng.normal(0, 0.035 * error, (2, 2)))
        slip *= math.exp(rng.normal(0, 0.05 * error))
        shift, (true, half) = rng.normal(0, miss * error, 2), (die.outline, TEMPLATE_SIZE / 2)
        outline = Outline(true.centre + true.axes @ shift, true.axes @ slip)
        on_mark = Outline(half - 0.5 + half * shift, half * slip)
        ink = cut(die.make.marks[die.side], on_mark, segmenter.WIDTHS, segmenter.PIXELS)
        ink = ink / np.float32(255)
        patch = self._patch(scene, outline, segmenter.WIDTHS, segmenter.PIXELS)
        return standardised(streaked(rng, patch, ink) if rng.random() < STREAKED else patch), ink

    def _no_die(self) -> tuple[Still, Outline]:
        rng = self._rng
        while True:
            scene, kind = pick(rng, self._scenes), rng.random()
            size = scene.die_width * log_uniform(rng, 0.35, 4.5)
            if kind < 0.5:
                scene, spot = pick(rng, self._lookalikes)
            elif kind < 0.65 and len(scene.clutter):
                spot = Outline.square(rng.choice(scene.clutter), size)
            elif kind < 0.88 and scene.dice:
                beside = rng.normal(0, pick(rng, (0.1, 0.6)) * scene.die_width, 2)
                spot = Outline.square(pick(rng, scene.dice).outline.centre + beside, size)
            else:
                spot = Outline.square(rng.random(2) * scene.picture.shape[1::-1], size)
            if _is_no_die(spot, scene):
                return scene, spot

    def _roughly(self, outline: Outline, error: float) -> Outline:
        """As the detector might give it, and turned or mirrored at random."""
        rng, angle = self._rng, pick(self._rng, (0, self._rng.uniform(0, np.pi / 2)))
        turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        x, y, log_scale = np.clip(rng.normal(0, error, 3) * (0.08, 0.08, 0.13), -WORST, WORST)
        half = outline.size * math.exp(log_scale) / 2
        centre = outline.centre + outline.size * np.array([x, y]) * min(1, WORST / math.hypot(x, y))
        return Outline(centre, half * turn @ square_symmetry(rng))

    def _surroundings(self, scene: Still, spot: Outline) -> Image:
        return standardised(self._patch(scene, spot, pose_estimator.WIDTHS, pose_estimator.PIXELS))

    def _patch(self, scene: Still, outline: Outline, widths: float, pixels: int) -> Image:
        patch = self._pyramids[scene].cut(outline, widths, pixels)
        return cv2.transform(patch, colour_mix(self._rng))


def _intricacy(die: Truth) -> float:
    mark = die.make.marks[die.side]
    return cv2.norm(mark[1:], mark[:-1], cv2.NORM_L1)


def _is_no_die(spot: Outline, scene: Still) -> bool:
    def may_be(die: Truth) -> bool:
        alike = 0.55 < spot.size / die.outline.size < 1.8
        return alike and die.covered < OUT_OF_SIGHT and die.outline.depth(spot.centre) < 0.95

    return not any(map(may_be, scene.dice))
