"""Turns frames and orders into reports. It has no process, thread or clock of its own."""

import logging
import math
from collections.abc import Iterator

import cv2

from pi_table.camera import messages as m
from pi_table.camera.lesson import LessonPictures
from pi_table.dice_sets import learn_from_throw, load_dice
from pi_table.errors import PiTableError
from pi_table.settings import Settings
from vision.errors import VisionError
from vision.frames import Frame, Image
from vision.quality import is_black, judge_view
from vision.reader import Reader
from vision.results import Die, Region, Verdict
from vision.watcher import Watcher

PREVIEW_WIDTH = 320  # pixels
PREVIEW_SECONDS = 0.06  # between previews; each one makes the screen redraw
ADVICE_SECONDS = 1.0
RESTLESS_ADVICE_SECONDS = 5.0  # movement looks like blur, but a poor picture may never rest
JPEG_QUALITY = 85
# Unusable frames are skipped in silence for a moment, since a sleeve may cover the lens. Then
# they are reported, and at last the camera is opened afresh.
BLIND_REPORT_SECONDS = 1.5
BLIND_REOPEN_SECONDS = 15.0

log = logging.getLogger(__name__)


class Observer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._expect = m.Expect(0)
        self._chosen_region: Region | None = None
        self._lesson = LessonPictures()
        self._reader: Reader | None = None
        self._dice_problem = ""
        self._told: dict[type, m.Report] = {m.TrayBusy: m.TrayBusy(False)}
        self._load_dice(settings.dice)
        self.opened("")

    def opened(self, name: str) -> None:
        """A camera has just been opened. Whatever lies in the tray now is never scored."""
        self._name = name
        self._watcher: Watcher | None = None
        self._image: Image | None = None
        self._last_dice: tuple[Die, ...] = ()
        self._dice_wait = False  # a throw in doubt lies in the tray
        self._blind_since: float | None = None
        self._previewed_at = self._advised_at = -math.inf

    def closed(self, state: m.CameraState, why: str = "") -> list[m.Report]:
        self.opened("")
        return list(self._changes(m.TrayBusy(False), m.CameraStatus(state, why)))

    def see(self, frame: Frame) -> list[m.Report]:
        """Raises VisionError when the camera should be opened afresh."""
        image = frame.image
        if image.ndim != 3 or image.shape[2] != 3 or min(image.shape[:2]) < 32:
            return self._blind(frame.at, "The camera gives misshapen pictures.")
        if is_black(image):
            why = "The camera's picture is black. Uncover the lens, or light the tray."
            return [*self._preview(frame), *self._blind(frame.at, why)]
        if self._image is not None and self._image.shape != image.shape:
            self._watcher = None
        self._image, self._blind_since = image, None
        return [*self._preview(frame), *self._watch(frame), *self._advise(frame)]

    def obey(self, order: m.Order) -> list[m.Report]:
        match order:
            case m.Expect():
                self._expect = order
                if self._watcher:
                    self._watcher.expect(order.count)
            case m.Dismiss():
                self._dice_wait = False
                if self._watcher:
                    self._watcher.dismiss()
            case m.SetRegion(region):
                self._chosen_region, self._watcher = region, None
            case m.SetDiceSet(name):
                self._load_dice(name)
            case m.Capture(step):
                if step == 0:
                    self._watcher = None  # the next one starts from this empty tray
                return [self._lesson.capture(step, self._image, self._region)]
            case m.Teach():
                return [self._lesson.teach(order, self._region)]
            case m.Learn():
                return self._learn(order)
            case m.Forget():
                self._reader_is_stale = True
        return []

    @property
    def _region(self) -> Region:
        return self._chosen_region or self._settings.region_for(self._name)

    def _load_dice(self, name: str) -> None:
        self._dice, self._watcher, self._reader_is_stale = name, None, False
        try:
            self._reader = Reader(load_dice(name))
        except (PiTableError, VisionError) as error:
            self._reader, self._dice_problem = None, str(error)

    def _watch(self, frame: Frame) -> Iterator[m.Report]:
        if self._reader_is_stale and not (
            self._dice_wait or (self._watcher and self._watcher.busy)
        ):
            self._load_dice(self._dice)  # only between throws, since the watcher starts afresh
        if self._reader is None:
            yield from self._failed(self._dice_problem)
            return
        if self._watcher is None:
            self._watcher = Watcher(self._reader, self._region)
            self._watcher.expect(self._expect.count)
        throw = self._watcher.see(frame)
        yield from self._changes(m.CameraStatus(m.CameraState.WATCHING, name=self._name))
        if throw is not None:
            self._last_dice = throw.dice or self._last_dice
            self._dice_wait = throw.verdict not in (Verdict.SURE, Verdict.WITHDRAWN)
            _, jpeg = cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
            yield m.ThrowSeen(throw, jpeg.tobytes(), _size(frame.image), self._expect.revision)
        yield from self._changes(m.TrayBusy(self._watcher.busy))

    def _preview(self, frame: Frame) -> Iterator[m.Report]:
        if frame.at - self._previewed_at >= PREVIEW_SECONDS:
            self._previewed_at = frame.at
            width, height = _size(frame.image)
            scale = min(1.0, PREVIEW_WIDTH / max(width, height))
            size = (round(width * scale), round(height * scale))
            small = cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA)
            pixels = cv2.cvtColor(small, cv2.COLOR_BGR2RGB).tobytes()
            yield m.Preview(pixels, size, (width, height))

    def _advise(self, frame: Frame) -> Iterator[m.Report]:
        moving = self._watcher is not None and self._watcher.busy
        if frame.at - self._advised_at >= (RESTLESS_ADVICE_SECONDS if moving else ADVICE_SECONDS):
            self._advised_at = frame.at
            view = judge_view(frame.image, self._region, self._last_dice)
            yield from self._changes(m.ViewAdvice(tuple(flaw.value for flaw in view.flaws)))

    def _blind(self, at: float, why: str) -> list[m.Report]:
        if self._blind_since is None:
            self._blind_since = at
        if at - self._blind_since >= BLIND_REOPEN_SECONDS:
            raise VisionError(why)
        if at - self._blind_since < BLIND_REPORT_SECONDS:
            return []
        # Play goes on by button meanwhile, so dice that land unseen must not be scored later.
        self._watcher = self._image = None
        return list(self._failed(why))

    def _failed(self, why: str) -> Iterator[m.Report]:
        status = m.CameraStatus(m.CameraState.FAILED, why, self._name)
        return self._changes(m.TrayBusy(False), status)

    def _changes(self, *reports: m.Report) -> Iterator[m.Report]:
        for report in reports:
            if self._told.get(type(report)) != report:
                self._told[type(report)] = report
                yield report

    def _learn(self, order: m.Learn) -> list[m.Report]:
        try:
            learn_from_throw(order.dice_set, order.throw, order.faces)
        except PiTableError as error:
            log.warning("%s", error)
            return []
        self._reader_is_stale = True
        return [m.Learnt()]


def _size(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]
