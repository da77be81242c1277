"""Films a play, frame by frame, with the truth about each frame."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

import cv2
import numpy as np

from tools.simulator.habits.turns import Turn, play_turn
from tools.simulator.physics import RATE, Tray
from tools.simulator.play import AWAY, CrowdedError, DieState, Moment, Play
from tools.simulator.rasteriser import Arm, Exposed, Rasteriser
from tools.simulator.sampling import Rng, pick
from tools.simulator.sensor import Developer
from tools.simulator.tables import Camera, random_camera, random_table
from vision.frames import Frame, Image, JpegFrame

MOST_POSES = 7  # that blur a moving die
FLAT = 0.985  # the cosine of the most that a flat die may lean
_FACE_POINTS = np.mgrid[-0.3:0.31:0.3, -0.3:0.31:0.3].reshape(2, -1).T


@dataclass(frozen=True, eq=False)
class DieTruth:
    centre: Image  # in pixels
    size: float
    visible: float  # the share that is in the picture, and not behind a hand
    pose: Image
    face: str
    state: DieState

    @property
    def is_tumbling(self) -> bool:
        """It is tipped or in the air."""
        is_airborne = self.pose[0, 2] > 0.6 and not self.state.held
        return bool(abs(self.pose[1:, 2]).max() < FLAT or is_airborne)


@dataclass(frozen=True, eq=False)
class FilmFrame:
    image: Image
    at: float
    dice: dict[int, DieTruth]  # those on the table, by number
    hands: Image  # the share of each pixel that they cover, from 0 to 255, at a smaller size
    shot_at: float  # earlier than `at`, if the camera repeats a frame


class FilmCamera:
    """Each call of `frames` films what has been played since the last."""

    def __init__(self, play: Play) -> None:
        self._play, self._sensor, self._camera = play, play.table.sensor, play.table.camera
        self._rng = np.random.default_rng(play.rng.integers(2**32))
        self._rasteriser = Rasteriser(play.table)
        self._developer = Developer(self._sensor, self._camera.size, self._rng)
        self._count = 0
        self._last: FilmFrame | None = None
        self._large: FilmCamera | None = None

    def frames(self, is_wanted: Callable[[float], bool] = lambda at: True) -> Iterator[FilmFrame]:
        sensor = self._sensor
        while (at := self._count / sensor.rate) < self._play.now:
            self._count += 1
            if not is_wanted(at):
                continue
            chance = self._rng.random()
            if self._last and chance < sensor.repeated:
                yield replace(self._last, at=at)
            elif chance < 1 - sensor.dropped or not self._last:
                self._last = self._shoot(at)
                yield self._last

    def doubled(self, frame: FilmFrame) -> Image:
        """The latest frame, shot again at twice the size and compressed as a webcam would."""
        width, height = self._camera.size
        size, die_width = (2 * width, 2 * height), 2 * self._camera.die_width
        if self._large is None:
            self._large = large = copy.copy(self)
            large._camera = replace(self._camera, size=size, die_width=die_width)
            large._rasteriser = Rasteriser(replace(self._play.table, camera=large._camera))
        self._large._developer = self._developer.resized(size)
        return jpeg_of(self._large._shoot(frame.shot_at).image, self._sensor.quality, 0).image

    def _moment(self, at: float) -> Moment:
        return self._play.moments[min(max(round(at * RATE), 0), len(self._play.moments) - 1)]

    def _shoot(self, at: float) -> FilmFrame:
        table, middle = self._play.table, at - self._sensor.shutter / 2
        moment, closing = self._moment(middle), self._moment(middle + self._sensor.shutter)
        later = dict(closing.hands)
        arms = [Arm(hand, pose, later.get(hand, pose)) for hand, pose in moment.hands]
        things = {
            number: Exposed(body, self._poses(number, middle), moment.states[number].on_hand)
            for number, body in enumerate([*table.dice, *table.chips])
            if moment.poses[number, 0, 0] != AWAY
        }
        light, cover = self._rasteriser.draw([*things.values()], arms)
        *shift, turn = moment.jolt + self._developer.shake(at)
        warp = cv2.getRotationMatrix2D(
            np.divide(self._camera.size, 2).tolist(), math.degrees(turn), 1
        )
        warp[:, 2] += np.multiply(shift, self._camera.die_width)
        if any(shift):
            light, cover = (_warped(each, warp, self._camera.size) for each in (light, cover))
        dice = {
            number: self._truth(number, thing, moment.states[number], warp, cover)
            for number, thing in things.items()
            if number in self._play.dice
        }
        hands = cv2.convertScaleAbs(cover, alpha=255)
        return FilmFrame(self._developer.develop(light, at), at, dice, hands, at)

    def _poses(self, number: int, middle: float) -> Image:
        """While the shutter is open on the body's row of the picture."""
        sensor, now = self._sensor, self._moment(middle).poses[number]
        row = np.clip(self._camera.project(now[0])[0][1] / self._camera.size[1], 0, 1)
        times = middle + sensor.readout * (row - 1) + sensor.shutter * np.array([-0.5, 0.5])
        first, last = (self._moment(time).poses[number] for time in times)
        if AWAY in (first[0, 0], last[0, 0]):
            return now[None]
        travel = float(abs(last - first).max()) * self._camera.die_width
        if travel < 1:
            return first[None]
        poses = []
        for tick in np.linspace(times[0], times[1], min(2 + int(travel / 3), MOST_POSES)) * RATE:
            one, other = (self._moment(t / RATE).poses[number] for t in (tick // 1, tick // 1 + 1))
            poses.append(one if other[0, 0] == AWAY else one + (other - one) * (tick % 1))
        return np.array(poses)

    def _truth(
        self, number: int, thing: Exposed, state: DieState, warp: Image, cover: Image
    ) -> DieTruth:
        pose, size = thing.poses[len(thing.poses) // 2], self._camera.size
        centre, width = self._camera.project(thing.poses[:, 0].mean(axis=0))
        centre = warp @ (*centre, 1)
        points = (centre + _FACE_POINTS * width) / size
        x, y = (points[((points >= 0) & (points < 1)).all(axis=1)] * cover.shape[::-1]).T.astype(
            int
        )
        visible = (1 - cover[y, x] * (not thing.on_hand)).sum() / len(_FACE_POINTS)
        face = self._play.face(number, pose)
        return DieTruth(centre, float(width), float(visible), pose, face, state)


class DoubledFrame(Frame):
    """Twice the size of a film's frame, but drawn so only if it is read, which few are."""

    def __init__(self, camera: FilmCamera, frame: FilmFrame) -> None:
        self.at, self.exposure, self._decoded = frame.at, None, {}
        self._camera, self._frame = camera, frame

    @property
    def size(self) -> tuple[int, ...]:
        return tuple(2 * side for side in self._frame.image.shape[1::-1])

    def _reduced(self, most: float) -> Image:
        if most > 1:
            return self._frame.image
        if not self._decoded:
            self._decoded[1] = self._camera.doubled(self._frame)
        return self._decoded[1]


def jpeg_of(image: Image, quality: int, at: float) -> JpegFrame:
    """As a webcam would send it."""
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return JpegFrame(jpeg, (image.shape[1], image.shape[0]), at)


def random_film(
    seed: int,
    turns: int,
    frame: Callable[[Rng, Tray], Camera],
    extreme: bool = False,
    sides: Sequence[float | None] = (None,),
) -> tuple[Play, list[Turn]]:
    """Random turns at a random table. It is played again if a habit finds no room.

    The players sit at `sides` in turn, as for `play_turn`.
    """
    rng = np.random.default_rng(seed)
    while True:
        play = Play(random_table(rng, lambda tray: frame(rng, tray), extreme), rng)
        with suppress(CrowdedError):
            for die in play.dice if rng.random() < 0.6 else ():
                play.heading = rng.uniform(0, 2 * math.pi)
                play.poses[die] = play.flat(die, play.free_places(1)[0])
            play.wait(0.3, 0.5)
            counts = [pick(rng, (1, 2, len(play.dice))) for _ in range(turns)]
            played = [play_turn(play, *each) for each in zip(counts, cycle(sides))]
            play.wait(0.5)
            return play, played


def close_up(die_width: float) -> Callable[[Rng, Tray], Camera]:
    """A camera that sees little more than the tray, as after the kiosk's set-up."""

    def frame(rng: Rng, tray: Tray) -> Camera:
        halves = np.array([tray.half_width, tray.half_depth]) + rng.uniform(0.9, 2.5, 2)
        width, height = (8 * np.round(halves * die_width / 4)).astype(int).tolist()
        return random_camera(rng, (width, height), die_width)

    return frame


def webcam(rng: Rng, tray: Tray) -> Camera:
    """720p, with the tray in the middle."""
    return random_camera(rng, (1280, 720), min(rng.uniform(40, 55), 360 / (tray.half_depth + 1)))


def _warped(picture: Image, warp: Image, full_size: tuple[int, int]) -> Image:
    scaled = warp * (1, 1, picture.shape[1] / full_size[0])
    return cv2.warpAffine(picture, scaled, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
