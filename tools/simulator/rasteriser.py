"""Draws a table fast enough for films.

Each body is ray-traced in its own small patch. Shadows are blurred polygons, and hands are shaded
lines. Whatever lies still is drawn once.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from tools.simulator.bodies import BODY, Record
from tools.simulator.hands import Capsule, Hand, HandPose
from tools.simulator.ray_tracer import trace_body
from tools.simulator.sampling import noise
from tools.simulator.tables import Table
from vision.frames import Image

CLOTH_PIXELS = 40  # to a die width
HAND_PIXELS = 11  # to a die width, in the layers for hands and their shadows
_CORNERS = np.array([*product((-1, 1), repeat=3)])
_VEINS = np.clip(0.4 + 0.4 * noise(np.random.default_rng(0), 64, 8), 0, 1)[..., None]

Box = tuple[slice, slice]


class Exposed(NamedTuple):
    """A body, and its poses while the shutter is open. A pose's rows are its centre and axes."""

    body: Record
    poses: Image
    on_hand: bool = False  # it is in front of the hands, not behind them


class Arm(NamedTuple):
    hand: Hand
    pose: HandPose
    later: HandPose  # as the shutter closes


class Rasteriser:
    def __init__(self, table: Table) -> None:
        self._table, self._camera = table, table.camera
        self._marks, self._to_ray = (
            table.marks.astype(np.float32),
            np.linalg.inv(table.camera.matrix),
        )
        self._bounce = float(table.cloth[::16, ::16].mean())
        powers = table.lamps["colour"].mean(axis=1) * table.lamps["way"][:, 2]
        self._level = table.room_light + powers.sum()  # of the light on the bare table
        self._shares = powers / self._level
        self._empty = self._draw_tray()
        clutter = [Exposed(body, pose_of(body)[None]) for body in table.clutter]
        self._draw_bodies(self._empty, clutter)
        self._still: tuple[bytes, Image] = b"", self._empty

    def draw(self, things: Sequence[Exposed], arms: Sequence[Arm] = ()) -> tuple[Image, Image]:
        """The light in each pixel, and the share of it that hands cover, at a smaller size."""
        lying = [each for each in things if len(each.poses) == 1 and not each.on_hand]
        if (key := b"".join(a.body.tobytes() + a.poses.tobytes() for a in lying)) != self._still[0]:
            self._still = key, self._empty.copy()
            self._draw_bodies(self._still[1], lying)
        light = self._still[1].copy()
        self._draw_bodies(
            light, [each for each in things if len(each.poses) > 1 and not each.on_hand]
        )
        shrink = max(1.0, self._camera.die_width / HAND_PIXELS)
        cover = np.zeros([round(side / shrink) for side in light.shape[:2]], np.float32)
        for arm in arms:
            cover = np.maximum(cover, self._draw_arm(light, arm, cover.shape[::-1]))
        self._draw_bodies(light, [each for each in things if each.on_hand])
        return light, cover

    def _draw_tray(self) -> Image:
        table, camera, tray = self._table, self._camera, self._table.tray
        zoom = min(1.0, 1.3 * camera.die_width / CLOTH_PIXELS)
        cloth = cv2.resize(table.cloth, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        step, half = 1 / (CLOTH_PIXELS * zoom), len(cloth) / 2
        on_table = np.array([[step, 0, -half * step], [0, step, -half * step], [0, 0, 0]])
        warp = camera.matrix @ (on_table - np.outer(camera.eye, (0, 0, 1)))
        light = cv2.warpPerspective(cloth, warp, camera.size, borderMode=cv2.BORDER_REFLECT)
        light *= self._level
        if not tray.wall:
            return light
        turns = (np.arange(32) // 8 + np.arange(32) % 8 / 7) * math.pi / 2
        middles = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 8, axis=0)
        middles = middles * (tray.half_width - tray.corner, tray.half_depth - tray.corner)
        rim = middles + (tray.corner + 0.3) * np.c_[np.cos(turns), np.sin(turns)]
        width, heights = round(0.6 * camera.die_width), np.linspace(0, tray.wall, 6)
        rings = [np.c_[rim, np.full(len(rim), height)] for height in heights]
        for lamp, share in zip(table.lamps, self._shares, strict=True):
            mask = np.zeros(light.shape[:2], np.float32)
            shadows = [self._pixels(_cast(ring, lamp)) for ring in rings]
            cv2.polylines(mask, shadows, True, (share,), width, shift=4)
            light *= 1 - _soften(mask, camera.die_width * tray.wall / lamp["hardness"])[..., None]
        for ring, shade in zip(rings, (0.3, 0.4, 0.5, 0.55, 0.6, 1), strict=True):
            colour = (table.wall_colour * shade * self._level).tolist()
            cv2.polylines(light, [self._pixels(ring)], True, colour, width, shift=4)
        return light

    def _draw_bodies(self, light: Image, things: Sequence[Exposed]) -> None:
        for thing in things:
            self._draw_shadow(light, thing)
        eye = self._camera.eye
        for body, poses, _ in sorted(things, key=lambda each: -math.dist(each.poses[0, 0], eye)):
            if box := self._box(_corners(body, poses).reshape(-1, 3)):
                layer = self._trace(body, poses, box)
                light[box] = light[box] * (1 - layer[..., 3:]) + layer[..., :3]

    def _draw_shadow(self, light: Image, thing: Exposed) -> None:
        body, poses, on_hand = thing
        corners = _corners(body, poses[::2], rounded=True)
        floor = max(poses[0, 0, 2] - 0.6, 0) if on_hand else 0
        height = poses[0, 0, 2] - floor
        lamps = zip(self._table.lamps, self._shares, strict=True)
        casts = [(_cast(corners, lamp, floor), s, height / lamp["hardness"]) for lamp, s in lamps]
        beneath = corners * (1, 1, 0) + (0, 0, floor)  # where the room's light is blocked
        casts.append((beneath, 0.35 * min(body["half"][2] / height, 1), 0.25 * body["half"][2]))
        for points, share, softness in casts:
            sigma = softness * self._camera.die_width
            if box := self._box(points.reshape(-1, 3), 2 * sigma):
                mask = np.zeros(light[box].shape[:2], np.float32)
                for outline in self._pixels(points) - 16 * np.array([box[1].start, box[0].start]):
                    one = np.zeros_like(mask)
                    mask += cv2.fillConvexPoly(one, cv2.convexHull(outline), (share,), shift=4)
                light[box] *= 1 - _soften(mask, sigma)[..., None] / len(points)

    def _trace(self, body: Record, poses: Image, box: Box) -> Image:
        """The body's light, multiplied by its coverage, and that coverage."""
        table, camera, (rows, columns) = self._table, self._camera, box
        bodies = np.full(len(poses), body, BODY)
        bodies["centre"], bodies["axes"] = poses[:, 0], poses[:, 1:]
        layer = np.zeros((rows.stop - rows.start, columns.stop - columns.start, 4), np.float32)
        to_ray = self._to_ray @ [[1, 0, columns.start], [0, 1, rows.start], [0, 0, 1]]
        view = tuple(camera.eye.tolist()), to_ray, 1 / camera.die_width
        lighting = table.lamps, float(table.room_light), self._bounce
        trace_body(layer, bodies, *view, *lighting, self._marks, _VEINS)
        return layer

    def _draw_arm(self, light: Image, arm: Arm, size: tuple[int, ...]) -> Image:
        hand, camera, shrink = arm.hand, self._camera, light.shape[1] / size[0]
        ends, capsules = hand.capsules(arm.pose)
        moved, _ = camera.project(np.array([arm.pose[:3], arm.later[:3]]))
        smear = [1 + round(abs(step) / shrink) for step in moved[1] - moved[0]]
        solids = [index for index, capsule in enumerate(capsules) if capsule.is_solid]
        lit = np.ones(size[::-1], np.float32)
        for lamp, share in zip(self._table.lamps, self._shares, strict=True):
            mask = np.zeros_like(lit)
            shadows = (self._pixels(_cast(ends, lamp)) / shrink).astype(int).tolist()
            for index in solids:
                width = 2 * capsules[index].radius * hand.size * camera.die_width / shrink
                start, end = shadows[index]
                cv2.line(mask, start, end, (share,), max(1, round(width)), shift=4)
            lit -= _soften(mask, camera.die_width / shrink * arm.pose.z / lamp["hardness"] / 2)
        layer = cv2.blur(self._paint(hand, ends, capsules, size, shrink), smear)
        kept = lit * (1 - layer[..., 3])
        whole = light.shape[1::-1]
        cv2.multiply(light, cv2.resize(cv2.cvtColor(kept, cv2.COLOR_GRAY2BGR), whole), light)
        cv2.add(light, cv2.resize(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), whole), light)
        return layer[..., 3]

    def _paint(
        self, hand: Hand, ends: Image, capsules: list[Capsule], size: tuple[int, ...], shrink: float
    ) -> Image:
        """Each capsule is lines within lines, which get brighter towards the main lamp."""
        layer = np.zeros((size[1], size[0], 4), np.float32)
        pixels, scales = self._camera.project(ends)
        radii = np.array([capsule.radius for capsule in capsules])
        widths = 2 * radii * hand.size * scales[:, 1] / shrink
        towards = self._table.lamps[0]["way"][:2] * widths[:, None, None]
        rings = [
            (
                (16 * (pixels / shrink + towards * (1 - share) / 3)).astype(int).tolist(),
                np.maximum(widths * share, 1).round().astype(int).tolist(),
                self._level * (1 - hand.roundness * share**3),
            )
            for share in (1, 0.8, 0.5)
        ]
        for index, capsule in enumerate(capsules):
            for lines, thick, shade in rings if capsule.is_solid else rings[:1]:
                colour = [
                    *(capsule.colour * (shade if capsule.is_solid else self._level)).tolist(),
                    1,
                ]
                cv2.line(layer, lines[index][0], lines[index][1], colour, thick[index], shift=4)
        return cv2.GaussianBlur(layer, (3, 3), 0.6)

    def _pixels(self, points: Image) -> Image:
        """In sixteenths, as OpenCV's drawing takes them."""
        return np.clip(16 * self._camera.project(points)[0], -1e5, 1e5).astype(np.int32)

    def _box(self, points: Image, margin: float = 0) -> Box | None:
        pixels, size = self._camera.project(points)[0], self._camera.size
        left, top = np.maximum(pixels.min(axis=0) - margin - 1, 0).astype(int).tolist()
        right, bottom = np.minimum(pixels.max(axis=0) + margin + 2, size).astype(int).tolist()
        return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None


def pose_of(body: Record) -> Image:
    return np.vstack([body["centre"], body["axes"]])


def _corners(body: Record, poses: Image, rounded: bool = False) -> Image:
    points = _CORNERS * body["half"]
    if rounded:
        cut = 0.72 if body["disc"] else min(1, body["reach"] / math.hypot(*body["half"]))
        sides = np.vstack([np.eye(3), -np.eye(3)]) * body["half"]
        points = np.vstack([points * cut * (1 - 0.3 * body["edge"]), sides])
    corners: Image = poses[:, :1] + points @ poses[:, 1:]
    return corners


def _cast(points: Image, lamp: Record, floor: float = 0) -> Image:
    shadow: Image = points - (points[..., 2:] - floor) * lamp["way"] / lamp["way"][2]
    return shadow


def _soften(mask: Image, sigma: float) -> Image:
    box = (1 + 2 * round(sigma),) * 2
    return cv2.blur(cv2.blur(mask, box), box)
