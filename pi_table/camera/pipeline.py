"""Turns frames and orders into reports. It has no process, thread or clock of its own."""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace

import cv2

from pi_table.camera import messages as m
from pi_table.camera.lesson import LessonPictures
from pi_table.dice_sets import learn_from_throw, load_dice
from pi_table.errors import PiTableError
from pi_table.i18n import _
from pi_table.settings import Settings
from vision.capture.exposure import CameraAdjuster, CameraControls
from vision.capture.quality import is_black, judge_view
from vision.errors import VisionError
from vision.frames import Frame, Image, crop
from vision.reading.reader import Reader
from vision.results import Flaw, Region, Throw, Verdict
from vision.watcher import Watcher

PREVIEW_WIDTH = 320  # pixels
PREVIEW_SECONDS = 0.06  # between previews; each one makes the screen redraw
ADVICE_SECONDS = 1.0
RESTLESS_ADVICE_SECONDS = 5.0  # movement looks like blur, but a poor picture may never rest
JPEG_QUALITY = 85
SURELY_LIT = 24  # the mean level of a few pixels, above which no closer look is needed
GLITCH_SECONDS = 0.2  # black frames are skipped for this long, since some cameras drop the odd one
BLIND_REPORT_SECONDS = 1.5  # then the button takes over; any sooner, and a sleeve would cause it

log = logging.getLogger(__name__)


class CameraPipeline:
    """Without `previews` it sends no live picture, and no advice on one."""

    def __init__(self, settings: Settings, previews: bool = True) -> None:
        self.status = m.CameraStatus(m.CameraState.STARTING)
        self._order = m.Watch(0, 0, settings.dice, settings)
        self._previews = previews
        self._lesson = LessonPictures()
        self.opened("")
        self._load_dice()

    def opened(self, name: str, controls: CameraControls | None = None) -> None:
        """A camera has just been opened. Whatever lies in the tray now is never scored."""
        self.blind_seconds = 0.0
        self._name = name
        self._adjuster = CameraAdjuster(controls) if controls else None
        self._watcher: Watcher | None = None
        self._image: Image | None = None
        self._shape: tuple[int, ...] = ()
        self._die_widths: list[float] = []
        self._dice_wait = False  # a throw in doubt lies in the tray
        self._blind_since: float | None = None
        self._previewed_at = self._advised_at = -math.inf

    def closed(self, state: m.CameraState, why: str = "") -> list[m.Report]:
        self.opened("")
        return self._tell(m.CameraStatus(state, why))

    def process(self, frame: Frame) -> list[m.Report]:
        image = frame.image
        if image.ndim != 3 or image.shape[2] != 3 or min(image.shape[:2]) < 32:
            return self._blind(frame.at, _("The camera gives misshapen pictures."), None)
        if self._adjuster:
            self._adjuster.see(frame, self._region, self._watcher, self._order.whole_picture)
        if max(cv2.mean(image[::64, ::64])) < SURELY_LIT and is_black(image):
            why = _("The camera's picture is black. Uncover the lens, or light the tray.")
            reports = [*self._preview(frame), *self._blind(frame.at, why, Flaw.DARK)]
            if self._watcher and self.blind_seconds > GLITCH_SECONDS:
                reports += self._reported(self._watcher.see(frame), frame)
            return reports
        if self._shape != image.shape:
            self._shape, self._watcher = image.shape, None
        self._image, self._blind_since, self.blind_seconds = image, None, 0.0
        return [*self._preview(frame), *self._watch(frame)]

    def handle(self, order: m.Order) -> list[m.Report]:
        match order:
            case m.Watch():
                before, region, self._order = self._order, self._region, order
                if order.dice_set != before.dice_set:
                    self._watcher = None
                    self._load_dice()
                # Once play has gone on without the camera, what lies there is no new throw.
                missed_a_turn = self._image is None and order.revision != before.revision
                if self._region != region or missed_a_turn:
                    self._watcher = None
                self._dice_wait &= order.count == before.count
                if self._watcher:
                    self._watcher.expect(order.count)
            case m.Dismiss():
                self._dice_wait = False
                if self._watcher:
                    self._watcher.dismiss()
            case m.TrayIsEmpty():
                self._watcher = None  # the next one starts from this view
            case m.Capture(step):
                return [self._lesson.capture(step, self._image, self._region)]
            case m.Teach():
                self._reader_is_stale, self._watcher = True, None
                return [self._lesson.teach(order, self._region)]
            case m.Learn():
                return self._learn(order)
            case m.Forget():
                self._reader_is_stale = True
        return []

    @property
    def _region(self) -> Region:
        return (
            Region() if self._order.whole_picture else self._order.settings.region_for(self._name)
        )

    def _load_dice(self) -> None:
        self._reader_is_stale = False
        try:
            self._reader: Reader | str = Reader(load_dice(self._order.dice_set))
        except (PiTableError, VisionError) as error:
            self._reader, self._watcher = str(error), None
        else:
            if self._watcher:
                self._watcher.read_with(self._reader)

    def _watch(self, frame: Frame) -> Iterator[m.Report]:
        if self._reader_is_stale and not (self._dice_wait or self.status.busy):
            self._load_dice()  # only between throws, since it takes a moment
        if isinstance(self._reader, str):
            yield from self._tell(m.CameraStatus(m.CameraState.FAILED, self._reader, self._name))
            return
        if self._watcher is None:
            self._watcher = Watcher(self._reader, self._region)
            self._watcher.expect(self._order.count)
        self._watcher.cup = self._order.settings.cup
        throw = self._watcher.see(frame)
        busy, flaw = self._watcher.busy, self._watcher.flaw
        status = m.CameraStatus(m.CameraState.WATCHING, "", self._name, busy, flaw, at=frame.at)
        yield from self._tell(replace(status, advice=self._advice(frame, busy)))
        yield from self._reported(throw, frame)

    def _reported(self, throw: Throw | None, frame: Frame) -> Iterator[m.Report]:
        if throw is not None:
            self._die_widths = [die.size for die in throw.dice] or self._die_widths
            self._dice_wait = throw.verdict not in (Verdict.SURE, Verdict.WITHDRAWN)
            order, (left, top, tray) = self._order, crop(frame.image, self._region)
            dice = tuple(replace(die, x=die.x - left, y=die.y - top) for die in throw.dice)
            # A throw's picture is stored, so it never shows more than the tray.
            jpeg = b"" if order.whole_picture else _jpeg(tray)
            throw = replace(throw, dice=dice)
            yield m.ThrowSeen(throw, jpeg, _size(tray), order.revision, order.dice_set)

    def _preview(self, frame: Frame) -> Iterator[m.Report]:
        if self._previews and frame.at - self._previewed_at >= PREVIEW_SECONDS:
            self._previewed_at = frame.at
            __, __, tray = crop(frame.image, self._region)
            width, height = _size(tray)
            scale = min(1.0, PREVIEW_WIDTH / max(width, height))
            size = (max(round(width * scale), 1), max(round(height * scale), 1))
            small = cv2.resize(tray, size, interpolation=cv2.INTER_AREA)
            pixels = cv2.cvtColor(small, cv2.COLOR_BGR2RGB).tobytes()
            yield m.Preview(pixels, size, (width, height))

    def _advice(self, frame: Frame, busy: bool) -> tuple[Flaw, ...]:
        pause = RESTLESS_ADVICE_SECONDS if busy else ADVICE_SECONDS
        if not self._previews or frame.at - self._advised_at < pause:
            return self.status.advice
        self._advised_at = frame.at
        return judge_view(frame.image, self._region, self._die_widths).flaws

    def _blind(self, at: float, why: str, flaw: Flaw | None) -> list[m.Report]:
        since = self._blind_since = at if self._blind_since is None else self._blind_since
        self.blind_seconds = at - since
        if self.blind_seconds < BLIND_REPORT_SECONDS:
            return []
        self._image = None
        return self._tell(
            m.CameraStatus(m.CameraState.FAILED, why, self._name, flaw=flaw, at=since)
        )

    def _tell(self, status: m.CameraStatus) -> list[m.Report]:
        before, self.status = self.status, status
        return [status] if status != before else []

    def _learn(self, order: m.Learn) -> list[m.Report]:
        try:
            learn_from_throw(order.dice_set, order.throw, order.faces)
        except PiTableError as error:
            log.warning("%s", error)
            return []
        self._reader_is_stale = True
        return [m.Learnt()]


def _jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _size(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]
