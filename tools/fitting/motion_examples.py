"""Cuts the motion detector's examples from the films, afresh for every step."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from tools.fitting.augmentation import colour_mix, square_symmetry
from tools.fitting.examples import Example
from tools.fitting.material import StoredFilm, StoredFrame
from tools.simulator.films import DieTruth
from tools.simulator.sampling import Rng, log_uniform, pick
from vision.frames import Image
from vision.throws.motion_detector import CELL, DIE_PIXELS, Motion, network_input

PIXELS = 80
IN_SIGHT, OUT_OF_SIGHT = 0.45, 0.12  # visible shares of a die. Between them, any answer will do.
STILL, MOVED = 0.02, 0.06  # die widths between two frames; the same
MOTION_WEIGHTS = Motion(0.3, 0.6, 0.5, 0.6, 0.5, 0.3)

_CELLS = np.mgrid[: PIXELS // CELL, : PIXELS // CELL][::-1]


def motion_examples(rng: Rng, films: Sequence[StoredFilm]) -> Iterator[Example]:
    lively = [(film, index) for film in films for index in _lively_frames(film)]
    while True:
        film = pick(rng, films)
        film, index = (
            pick(rng, lively)
            if rng.random() < 0.65
            else (film, int(rng.integers(len(film.frames))))
        )
        now = film.frames[index]
        gap = pick(rng, (0.02, 0.045, 0.045, 0.045, 0.045, 0.045, 0.09, 0.2))
        before = next((f for f in film.frames[index::-1] if now.at - f.at > gap), film.frames[0])
        frames = now, before, _reference(rng, film, index)
        pictures = [frame.image for frame in frames]
        for _ in range(3):  # decoding costs more than cutting
            yield _example(rng, frames, pictures, film.die_width)


def _lively_frames(film: StoredFilm) -> Iterator[int]:
    """Those in which a die in sight has moved."""
    for index, (before, now) in enumerate(pairwise(film.frames), 1):
        in_sight = {n: die for n, die in now.dice.items() if die.visible > IN_SIGHT}
        if any(_moved(die, before.dice.get(n)) > MOVED for n, die in in_sight.items()):
            yield index


def _reference(rng: Rng, film: StoredFilm, index: int) -> StoredFrame:
    """Mostly a frame in which the tray might have been read."""
    kind, start = rng.random(), max(index - int(rng.integers(1, pick(rng, (10, 60)))), 0)
    for earlier in range(start, 0, -1) if kind < 0.9 else ():
        frame, before = film.frames[earlier], film.frames[earlier - 1]
        is_still = all(_moved(die, before.dice.get(n)) < STILL for n, die in frame.dice.items())
        if is_still and (kind < 0.3 or not frame.hands_png):
            return frame
    return film.frames[0 if kind < 0.9 else start]


def _example(
    rng: Rng, frames: Sequence[StoredFrame], pictures: Sequence[Image], die_width: float
) -> Example:
    now, size = frames[0], np.array(pictures[0].shape[1::-1])
    usual = rng.uniform(9.5, 14) if rng.random() < 0.75 else log_uniform(rng, 5, 20)
    zoom = (rng.uniform(12, 33) if die_width > 20 else usual) / die_width
    middle = rng.random(2) * size
    if now.dice and rng.random() < 0.8:
        middle = pick(rng, [*now.dice.values()]).centre + rng.uniform(-30, 30, 2) / zoom
    reach = np.minimum(PIXELS / 2 / zoom, size / 2)
    middle, axes = np.clip(middle, reach, size - reach), zoom * square_symmetry(rng)
    shakes = 0, pick(rng, (0,) * 8 + (0.05, 0.2)), pick(rng, (0,) * 6 + (0.05, 0.2, 0.8))
    warps = [
        np.c_[axes, PIXELS / 2 - axes @ (middle + rng.normal(0, shake * die_width, 2))]
        for shake in shakes
    ]
    mix = colour_mix(rng)
    crops = [
        cv2.transform(_cut(picture, warp, zoom), mix * math.exp(rng.normal(0, drift)))
        for picture, warp, drift in zip(pictures, warps, (0, 0.01, 0.06), strict=True)
    ]
    truth, counts = maps = np.zeros((2, 13, *_CELLS.shape[1:]), np.float32)
    counts[:2] = 1
    hands = now.hands
    to_cells = warps[0] / CELL * np.r_[size / hands.shape[::-1], 1]
    truth[1] = (
        cv2.warpAffine(hands, to_cells, _CELLS.shape[1:], borderMode=cv2.BORDER_REPLICATE) / 224
    )
    for number, die in now.dice.items():
        _mark(maps, die, *(frame.dice.get(number) for frame in frames[1:]), warps=warps, zoom=zoom)
    return network_input(*crops).transpose(1, 2, 0), maps.reshape(-1, *_CELLS.shape[1:])


def _cut(picture: Image, warp: Image, zoom: float) -> Image:
    if zoom < 0.6:
        picture = (
            cv2.blur(picture, (3, 3)) if zoom < 0.45 else cv2.GaussianBlur(picture, (3, 3), 0.6)
        )
    return cv2.warpAffine(picture, warp, (PIXELS, PIXELS), borderMode=cv2.BORDER_REPLICATE)


def _mark(
    maps: Image,
    die: DieTruth,
    before: DieTruth | None = None,
    reference: DieTruth | None = None,
    *,
    warps: Sequence[Image],
    zoom: float,
) -> None:
    (truth, counts), centre, size = maps, warps[0] @ (*die.centre, 1), die.size * zoom
    ways = centre[:, None, None] / CELL - _CELLS
    gaps = (ways**2).sum(axis=0)
    if die.visible < IN_SIGHT or gaps.min() > 0.6:
        counts[0, gaps < (size / 6) ** 2] *= die.visible < OUT_OF_SIGHT
        return
    truth[0] = np.maximum(truth[0], np.exp((gaps.min() - gaps) / max(size / 13, 0.7) ** 2))
    was_visible, moved = before.visible if before else 0, _moved(die, before)
    back = (warps[1] @ (*before.centre, 1) - centre) / size if before else np.zeros(2)
    is_seen = was_visible > OUT_OF_SIGHT * 2
    motion = Motion(
        seen_before=is_seen,
        still=is_seen and moved < MOVED,
        rolled=bool(before and before.pose[1:, 2] @ die.pose[1:, 2] < 0.97),
        tumbling=die.is_tumbling,
        held=die.state.held,
        new=reference is None
        or reference.visible < OUT_OF_SIGHT * 2
        or _moved(die, reference) > 0.15,
    )
    weights = MOTION_WEIGHTS._replace(
        still=MOTION_WEIGHTS.still * (not STILL < moved < MOVED),
        rolled=MOTION_WEIGHTS.rolled * is_seen,
    )
    near = gaps < 1.1
    follows = is_seen * 1.2 / (1 + math.hypot(*back) / 2)
    truth[2:4, near] = ways[:, near]
    truth[4:, near] = np.array([math.log(size / DIE_PIXELS), *back, *motion])[:, None]
    counts[2:, near] = (
        np.array([0.5, 0.5, 2, follows, follows, *weights])[:, None] * 1.5 / near.sum()
    )


def _moved(die: DieTruth, before: DieTruth | None) -> float:
    """About as far as any of its corners has, in die widths."""
    if before is None:
        return math.inf
    change = abs(die.pose - before.pose)
    return float(change[0].max() + 0.6 * change[1:].max())
