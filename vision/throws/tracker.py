"""Follows each die from frame to frame. Where a link is in doubt, it keeps each choice's weight."""

import numpy as np

from vision.frames import Image
from vision.throws.model import Pairing
from vision.throws.motion_detector import MOST_DICE, NO_DICE, distances
from vision.throws.scanner import Scan

LEAST_CHANCE = 0.25  # that a missing track has not been linked, below which it ends
RESTED = 0.15  # seconds of lying still, after which a die is waited for while a hand covers it
LONGEST_ABSENCES = 2.5, 0.5  # seconds, of such a die and of any other; less if it was faint
_RADII = np.array([0.4, 1.4, 3.5])  # die widths round a track, in which hands are measured


class Tracks:
    """The tracks after one frame: those that it shows, and then those that are missing.

    Each array has a row for each track. `links` has a column for each track of the frame before,
    so `links @ values` carries anything forward along the tracks.
    """

    def __init__(self, scan: Scan) -> None:
        """With no tracks yet."""
        self.scan, self.dice, self.seen = scan, NO_DICE, 0
        self.links, self.velocities = np.zeros((0, 0)), np.zeros((0, 2))
        self.chances = self.missing_for = self.absent_for = self.still_for = np.zeros(0)
        self.features = self._describe(scan, np.zeros((0, 2)), np.zeros(0))

    def __len__(self) -> int:
        return len(self.dice)

    def pairing(self, scan: Scan) -> Pairing:
        """What the model needs to link a new frame's detections to these tracks."""
        found, known = scan.dice, self.dice
        shifts = (found.centres[:, None] - known.centres) / known.sizes[:, None]
        steps = (found.steps / found.sizes[:, None])[:, None]
        travels = (
            self.velocities * np.minimum(scan.at - self.scan.at + self.missing_for, 0.1)[:, None]
        )
        pairs = np.ones((*shifts.shape[:2], 7))
        for column, expected in enumerate((0, steps, 0.8 * travels), 1):
            pairs[..., column] = squash(4 * _length(shifts - expected))
        pairs[..., 4], pairs[..., 5] = cosine(shifts, steps), cosine(shifts, travels)
        pairs[..., 6] = 4 * np.log(found.sizes[:, None] / known.sizes)
        now = [np.ones(len(found)), found.rows[:, 5:], squash(4 * _length(steps))]
        now += [_cover(scan, found.centres, found.sizes), now[0] * _elapsed(scan, self.scan)]
        return Pairing(np.column_stack(now), self.features, pairs)

    def follow(self, scan: Scan, links: Image) -> None:
        """`links` has a row for each of the scan's dice."""
        found, before, elapsed = scan.dice, self.scan, scan.at - self.scan.at
        unlinked = np.maximum(1 - links.sum(axis=0), 0)
        has_rested = self.still_for > RESTED
        absent_for = self.absent_for + elapsed * (1 - self.cover[:, 0] * has_rested)
        longest = np.where(has_rested, *LONGEST_ABSENCES) * self.dice.scores**2
        is_kept = (self.chances * unlinked > LEAST_CHANCE) & (absent_for < longest + elapsed)
        is_kept &= is_kept.cumsum() <= MOST_DICE  # those that went missing last come first
        # With no link, the network's own idea of where a die was must do.
        shifts = (found.centres[:, None] - self.dice.centres) / (elapsed + self.missing_for)[
            :, None
        ]
        velocities = (links[..., None] * shifts).sum(axis=1)
        velocities += (1 - links.sum(axis=1))[:, None] * found.steps / max(elapsed, 0.01)

        def joined(seen: Image | float, missing: Image) -> Image:
            return np.concatenate([seen + np.zeros(len(found)), missing[is_kept]])

        self.links = np.concatenate([links, np.diag(unlinked)[is_kept]])
        earlier = self.links @ self.velocities, self.links @ self.dice.sizes
        self.velocities = np.concatenate(
            [velocities / found.sizes[:, None], self.velocities[is_kept]]
        )
        self.chances = joined(1, self.chances * unlinked)
        self.missing_for = joined(0, self.missing_for + elapsed)
        self.absent_for = joined(0, absent_for)
        self.still_for = joined(
            (links @ self.still_for + elapsed) * found.motion.still, self.still_for
        )
        self.scan, self.dice, self.seen = scan, found + self.dice[is_kept], len(found)
        self.features = self._describe(before, *earlier)

    def neighbours(self) -> tuple[Image, Image]:
        """How much each other track counts for each: if it is close by, and if it is anywhere."""
        gaps = distances(self.dice.centres, self.dice.centres) / self.dice.sizes
        weights = self.chances * self.dice.scores * (1 - np.eye(len(self)))
        return weights * np.exp(-((gaps / 2) ** 2)), weights * np.exp(-gaps / 8) / 2

    def sources(self) -> Image:
        """A vector towards where each die comes from, if it has only just begun to move.

        The hand counts for more than its velocity, since it may have bounced already.
        """
        backwards = -self.velocities / (_length(self.velocities)[:, None] + 3)
        sources: Image = self.scan.hands.directions_from(self.dice.centres) + 0.7 * backwards
        return sources

    def _describe(self, before: Scan, velocities: Image, sizes: Image) -> Image:
        """The arguments are of the frame before. Speeds are in die widths a second."""
        dice, hands, elapsed = self.dice, self.scan.hands, self.scan.at - before.at
        self.cover = _cover(self.scan, dice.centres, dice.sizes)
        hand_step = (hands.centre - before.hands.centre) * bool(hands.area and before.hands.area)
        hand_velocities = hand_step / (max(elapsed, 0.01) * dice.sizes[:, None])
        linked, velocity = self.links.sum(axis=1), self.velocities
        margins = np.minimum(dice.centres, self.scan.size - dice.centres).min(axis=1)
        speeds = _length(np.array([velocity, velocity - velocities, hand_velocities])) / 4
        others = np.array([velocities, hand_velocities, 9 * hands.directions_from(dice.centres)])
        times = np.array([self.missing_for, self.absent_for, self.still_for])
        scene = (
            1,
            _elapsed(self.scan, before),
            4 * hands.area,
            10 * (hands.area - before.hands.area),
        )
        columns = (
            np.ones((len(dice), 1)) * scene,
            dice.rows[:, 5:],
            self.cover,
            squash(speeds).T,
            cosine(velocity / 10, others / 10).T,
            squash(10 * np.minimum(times, 2)).T,
            squash(4 * _length(dice.steps) / dice.sizes),
            self.missing_for == 0,
            self.chances,
            linked,
            self.links.max(axis=1, initial=0),
            4 * (linked - sizes / dice.sizes).clip(-0.5, 0.5),
            np.exp(-abs(margins) / dice.sizes),
        )
        return np.column_stack(columns)


def squash(values: Image) -> Image:
    """So that small values differ more than large ones."""
    squashed: Image = np.log1p(values) / 2
    return squashed


def _cover(scan: Scan, places: Image, sizes: Image) -> Image:
    return scan.hands.around(places, sizes[:, None] * _RADII)


def _elapsed(scan: Scan, before: Scan) -> float:
    return min(15 * (scan.at - before.at), 2)


def _length(vectors: Image) -> Image:
    lengths: Image = np.hypot(vectors[..., 0], vectors[..., 1])
    return lengths


def cosine(one: Image, other: Image) -> Image:
    """Of the angle between them, but less for short vectors, whose direction is only noise."""
    cosines: Image = (one * other).sum(axis=-1) / (_length(one) + 0.2) / (_length(other) + 0.2)
    return cosines
