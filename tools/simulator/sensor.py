"""What a room and a cheap camera make of the light, in a still picture or in a film."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tools.simulator.sampling import Rng, log_uniform, noise, pick
from vision.frames import Image

GAMMA = 2.2
_NOISE_MARGIN = 64  # pixels by which one field of noise is shifted from frame to frame


def develop(rng: Rng, light: Image, size: tuple[int, int], softness: float = 1) -> Image:
    light = light * _room_light(rng, light.shape[1])[: len(light)]
    light = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
    blur = softness * rng.uniform(0.3, pick(rng, (0.7, 1.2, 1.2, 1.7)))
    light = cv2.GaussianBlur(light, (0, 0), blur)
    if rng.random() < 0.08:  # a shaking camera
        end = rng.integers(5, size=2).tolist()
        streak = cv2.line(np.zeros((5, 5), np.float32), (2, 2), end, (1,))
        light = cv2.filter2D(light, -1, streak / streak.sum())
    cast = np.exp(rng.normal(0, pick(rng, (0.05, 0.12, 0.3)), 3))
    exposure = pick(
        rng, (log_uniform(rng, 0.6, 1.3), log_uniform(rng, 0.6, 1.3), log_uniform(rng, 0.1, 2.6))
    )
    exposure = min(exposure, 0.9 / float(light.mean()))
    light = cv2.transform(light, np.diag(cast * exposure))
    grain = cv2.GaussianBlur(rng.standard_normal(light.shape, np.float32), (3, 3), 0.6)
    light += grain * log_uniform(rng, 0.006, 0.07) * cv2.sqrt(np.maximum(light, 0) + 0.004)
    picture = cv2.pow(np.clip(light, 0, 1), rng.uniform(0.85, 1.4) / GAMMA)
    sharpening = pick(rng, (0, rng.uniform(0, 1.1)))
    soft = cv2.GaussianBlur(picture, (0, 0), 1.3)
    picture = cv2.addWeighted(picture, 1 + sharpening, soft, -sharpening, 0)
    picture = cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
    if rng.random() < 0.3:  # a webcam smears colour to hide its noise
        luma, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
        smear = softness * rng.uniform(0.6, 2)
        smeared = [cv2.GaussianBlur(plane, (0, 0), smear) for plane in chroma]
        picture = cv2.cvtColor(cv2.merge([luma, *smeared]), cv2.COLOR_YCrCb2BGR)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 98))]
    saved: Image = np.asarray(cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], 1))
    return saved


def _room_light(rng: Rng, size: int) -> Image:
    """Guests' shadows and coloured spots, with edges from hard to soft."""
    light = np.ones((size, size, 3), np.float32)
    for _ in range(pick(rng, (0, 0, 0, 1, 1, 2))):
        patch = np.clip(noise(rng, size, log_uniform(rng, 70, 200)) * log_uniform(rng, 1, 60), 0, 1)
        tint = pick(rng, (np.full(3, rng.uniform(-0.68, -0.2)),) * 3 + (rng.uniform(-0.3, 1, 3),))
        light *= cv2.merge([1 + patch * np.float32(part) for part in tint])
    return light


@dataclass(frozen=True)
class Sensor:
    """A film camera, and the room's light as time passes."""

    rate: float = 15  # frames a second
    shutter: float = 0.01  # seconds
    readout: float = 0.0  # seconds from the top row to the bottom one
    exposure: float = 1.0
    tint: tuple[float, ...] = (1, 1, 1)
    blur: float = 0.6  # pixels
    grain: float = 0.012
    gamma: float = GAMMA
    sharpening: float = 0.0
    quality: int = 85  # of its JPEG compression
    is_automatic: bool = False  # its exposure follows the picture's mean
    dropped: float = 0.0  # the share of frames
    repeated: float = 0.0
    room: str = "steady"  # one of ROOMS
    shake: str = "none"  # one of SHAKES


def random_sensor(rng: Rng, extreme: bool) -> Sensor:
    rate, dim = pick(rng, (15, 15, 20, 30, 30, 30, *(10,) * extreme)), rng.random() < 0.25
    return Sensor(
        rate,
        shutter=min(pick(rng, (0.004, 0.01, 0.02, 0.025, 0.033, *(0.06,) * extreme)), 1 / rate),
        readout=rng.uniform(0, 0.03),
        exposure=log_uniform(
            rng, *((0.1 if extreme else 0.2, 0.4) if dim else (0.6, 1.6 + extreme))
        ),
        tint=tuple(np.exp(rng.normal(0, pick(rng, (0.05, 0.12, 0.3)), 3))),
        blur=rng.uniform(0.4, 1.1),
        grain=log_uniform(rng, 0.015, 0.035) if dim else log_uniform(rng, 0.004, 0.016),
        gamma=rng.uniform(1.7, 2.5),
        sharpening=pick(rng, (0, rng.uniform(0, 0.8))),
        quality=int(rng.integers(55, 95)),
        is_automatic=rng.random() < 0.4,
        dropped=pick(rng, (0, 0, 0, 0.03, 0.1)),
        repeated=pick(rng, (0,) * 7 + (0.05,)),
        room=pick(rng, ["steady"] * 8 + [*ROOMS]),
        shake=pick(rng, ["none"] * (4 if extreme else 9) + [*SHAKES]),
    )


def _bands(x: Image, y: Image, now: float, seed: Image) -> Image:
    """From an LED lamp and a rolling shutter."""
    wave = np.sin(y * (10 + 20 * seed[0]) + now * 70 * seed[1])
    return np.dstack([1 + (0.08 + 0.17 * seed[2]) * wave] * 3)


def _disco(x: Image, y: Image, now: float, seed: Image) -> Image:
    spots = []
    for pace, phase, size in seed.reshape(3, -1)[:, :3]:
        across, down = 0.5 + 0.55 * np.sin((0.5 + 2 * pace) * now * np.array([1, 1.3]) + 9 * phase)
        gap = np.hypot(x - across, y - down) - 0.05 - 0.15 * size
        spots.append(0.55 + (0.5 + seed[3]) * np.clip(0.5 - gap * (8 + 90 * seed[7]), 0, 1))
    return np.dstack(spots)


def _television(x: Image, y: Image, now: float, seed: Image) -> Image:
    shot = np.roll(seed, int(2.5 * now) * 5)
    glow: Image = 0.7 + (1.2 - x)[..., None] * 0.5 * shot[0] * (0.4 + 0.6 * shot[1:4])
    return glow


def _dusk(x: Image, y: Image, now: float, seed: Image) -> Image:
    return np.full((*x.shape, 3), max(1.2 - now / (10 + 10 * seed[0]), 0.25))


def _switched(x: Image, y: Image, now: float, seed: Image) -> Image:
    is_off = int(now / (1.5 + 3 * seed[0])) % 2
    return np.full((*x.shape, 3), 0.3 + 0.5 * seed[1:4] if is_off else 1.0)


def _guests_shadow(x: Image, y: Image, now: float, seed: Image) -> Image:
    edge = x + (seed[0] - 0.5) * y - 0.5 - 0.5 * math.sin((0.5 + 2 * seed[1]) * now)
    return np.dstack([0.72 + 0.28 * np.tanh(edge * (5 + 40 * seed[2] ** 2))] * 3)


# Each gives the light at places and a time, from twelve random numbers.
ROOMS: dict[str, Callable[[Image, Image, float, Image], Image]] = {
    "bands": _bands,
    "disco": _disco,
    "television": _television,
    "dusk": _dusk,
    "switched": _switched,
    "shadows": _guests_shadow,
}


def _wander(now: float, seed: Image, pace: float) -> Image:
    rates, phases = seed.reshape(2, 2, 3)
    wander: Image = np.sin(pace * (0.3 + rates) * [[1], [2.7]] * now + 9 * phases).sum(axis=0)
    return wander


# Each gives a shift in die widths and a turn in radians, likewise.
SHAKES: dict[str, Callable[[float, Image], Image]] = {
    "bass": lambda now, seed: _wander(now, seed, 90) * (0.04, 0.04, 0) * math.exp(-5 * (now % 0.5)),
    "hand-held": lambda now, seed: _wander(now, seed, 2) * (0.3, 0.3, 0.015) * (0.2 + seed[0]),
}


class Developer:
    """Turns the light of each frame into its picture."""

    def __init__(self, sensor: Sensor, size: tuple[int, int], rng: Rng) -> None:
        self._sensor, self._size, self._rng, self._seed = sensor, size, rng, rng.random(12)
        self._y, self._x = np.mgrid[: size[1] : 4, : size[0] : 4] / size[0]
        self._aim: float | None = None
        self._gain = 1.0

    def resized(self, size: tuple[int, int]) -> "Developer":
        """The same camera at this moment, with more pixels or fewer."""
        other = copy.copy(self)
        other._size, other._rng = size, np.random.default_rng(self._rng.integers(2**32))
        return other

    def shake(self, now: float) -> Image:
        return SHAKES.get(self._sensor.shake, lambda *_: np.zeros(3))(now, self._seed)

    def develop(self, light: Image, now: float) -> Image:
        sensor, (width, height) = self._sensor, self._size
        if room := ROOMS.get(sensor.room):
            glow = room(self._x, self._y, now, self._seed).astype(np.float32)
            light = cv2.multiply(light, cv2.resize(glow, self._size))
        mean = float(light[::16, ::16].mean()) + 1e-4
        self._aim = self._aim or mean
        if sensor.is_automatic:
            self._gain += ((self._aim / mean) ** 0.6 - self._gain) * 3 / sensor.rate
        gain = min(sensor.exposure, 0.75 / self._aim) * self._gain
        light = cv2.transform(light, np.diag(sensor.tint) * gain)
        # A photon count's noise is the same size everywhere after a square root.
        root = cv2.sqrt(cv2.GaussianBlur(light, (5, 5), sensor.blur))
        top, left = self._rng.integers(_NOISE_MARGIN, size=2)
        grain = _noise(self._size)[top : top + height, left : left + width]
        picture = cv2.addWeighted(root, 255, grain, 128 * sensor.grain, 0, dtype=cv2.CV_8U)
        tones = 255 * np.linspace(0, 1, 256) ** (2 / sensor.gamma)
        picture = cv2.LUT(picture, tones.round().astype(np.uint8))
        if sensor.sharpening:
            soft = cv2.GaussianBlur(picture, (5, 5), 1.3)
            picture = cv2.addWeighted(picture, 1 + sensor.sharpening, soft, -sensor.sharpening, 0)
        return picture


@lru_cache(maxsize=4)
def _noise(size: tuple[int, int]) -> Image:
    shape = size[1] + _NOISE_MARGIN, size[0] + _NOISE_MARGIN, 3
    white = np.random.default_rng(0).standard_normal(shape, np.float32)
    return 2 * cv2.GaussianBlur(white, (3, 3), 0.6)
