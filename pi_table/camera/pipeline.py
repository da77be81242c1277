"""Turns frames and orders into reports. It has no process, thread or clock of its own."""

import logging
import math
from collections.abc import Iterator

import cv2

from pi_table.camera import messages as m
from pi_table.camera.lesson import LessonPictures
from pi_table.camera.recorder import ClipRecorder
from pi_table.camera.rolls import RollMatcher
from pi_table.dice_sets import learn_from_throw, load_dice
from pi_table.errors import PiTableError
from pi_table.i18n import translatable
from pi_table.settings import Settings
from vision.capture.exposure import CameraAdjuster, CameraControls
from vision.capture.quality import is_black, judge_view
from vision.errors import VisionError
from vision.frames import Frame, Image, bounds, crop
from vision.reading.reader import Reader
from vision.results import Flaw, Region, Throw, Verdict
from vision.throws.throw_detector import ThrowDetector
from vision.throws.tray_reader import TrayReader

PREVIEW_WIDTH = 320  # pixels
JPEG_QUALITY = 85
SMALLEST_FRAME = 32  # pixels
SAME_LIGHT = 0.1  # share by which the brightness may change, with no new advice

# Seconds.
PREVIEW_GAP = 0.06  # each preview makes the screen redraw
ADVICE_GAP = 1.0  # during set-up, and after something has moved
SLOW_ADVICE_GAP = 5.0  # otherwise. Movement looks like blur, but a poor picture may never rest.
BLIND_REPORT = 1.5  # after which the button takes over; any sooner, and a sleeve would cause it

log = logging.getLogger(__name__)


class CameraPipeline:
    """Without `previews` it sends no live picture, and no advice on one."""

    def __init__(self, settings: Settings, previews: bool = True) -> None:
        self.status = m.CameraStatus(m.CameraState.STARTING)
        self._order = m.Watch(0, 0, settings.dice, settings)
        self._previews = previews
        self._lesson = LessonPictures()
        self._recorder = ClipRecorder()
        self.opened("")
        self._load_dice()

    def opened(self, name: str, controls: CameraControls | None = None) -> None:
        """A camera has just been opened. Whatever lies in the tray now is never scored."""
        self.blind_seconds = 0.0
        self._name = name
        self._recorder.frames.clear()
        self._adjuster = CameraAdjuster(controls) if controls else None
        self._detector: ThrowDetector | None = None
        self._matcher = RollMatcher()
        self._frame: Frame | None = None  # the last that was of use, unless that was long ago
        self._size: tuple[int, ...] = ()
        self._die_widths: list[float] = []
        self._brightness = math.inf  # of the view that was last judged
        self._dice_wait = False  # a throw in doubt lies in the tray
        self._blind_since: float | None = None
        self._previewed_at = self._advised_at = self._busy_at = -math.inf

    def closed(self, state: m.CameraState, why: str = "") -> list[m.Report]:
        if state is m.CameraState.ENDED:  # the process ends with it
            self._recorder.wait()
        self.opened("")
        return self._tell(m.CameraStatus(state, why))

    def skips(self, frame: Frame) -> bool:
        """Whether a frame needs no work for now. If it does, it must go to `process`."""
        is_usual = self._blind_since is None and frame.size == self._size
        if is_skipped := bool(is_usual and self._detector and self._detector.skips(frame)):
            self._hold(frame)
        return is_skipped

    def process(self, frame: Frame) -> list[m.Report]:
        if self.skips(frame):
            return []
        if len(frame.size) != 2 or min(frame.size) < SMALLEST_FRAME:
            return self._blind(frame.at, translatable("The camera gives misshapen pictures."), None)
        if frame.size != self._size:
            self._size, self._detector = frame.size, None
            self._recorder.frames.clear()
        self._hold(frame)
        # The detector goes first, since the others can use what it has decoded.
        throw = self._detect(frame)
        if throw or (self._detector and self._detector.busy):
            self._recorder.frames.note_movement(frame.at)
        if self._adjuster:
            self._adjuster.see(frame, self._region, self._detector, self._order.whole_picture)
        small = self._shrunk(frame)
        reports = [*self._preview(frame, small)]
        if is_black(small):
            why = translatable(
                "The camera's picture is black. Uncover the lens, or light the tray."
            )
            return reports + self._blind(frame.at, why, Flaw.DARK)
        self._frame, self._blind_since, self.blind_seconds = frame, None, 0.0
        return [*reports, *self._tell(self._status_at(frame, small)), *self._reported(throw, frame)]

    def handle(self, order: m.Order) -> list[m.Report]:
        match order:
            case m.Watch():
                before, region, self._order = self._order, self._region, order
                if order.dice_set != before.dice_set:
                    self._detector = None
                    self._load_dice()
                # Once play has gone on without the camera, what lies there is no new throw.
                missed_a_turn = self._frame is None and order.revision != before.revision
                if self._region != region or missed_a_turn:
                    self._detector = None
                if self._region != region:
                    self._recorder.frames.clear()
                self._dice_wait &= order.count == before.count
                self._matcher.expect(order.count)
            case m.Dismiss():
                self._dice_wait = False
                self._matcher.dismiss()
            case m.TrayIsEmpty():
                self._detector = None  # the next one starts from this view
            case m.Capture(step):
                image = self._frame.image if self._frame else None
                return [self._lesson.capture(step, image, self._region)]
            case m.Teach():
                self._reader_is_stale, self._detector = True, None
                return [self._lesson.teach(order, self._region)]
            case m.Learn():
                return self._learn(order)
            case m.Forget():
                self._reader_is_stale = True
            case m.KeepClip():
                self._recorder.keep(order, self._region)
        return []

    @property
    def _region(self) -> Region:
        order = self._order
        return Region() if order.whole_picture else order.settings.region_for(self._name)

    def _hold(self, frame: Frame) -> None:
        order = self._order
        if order.holds_frames and order.count != 0 and not order.whole_picture:
            self._recorder.frames.add(frame)

    def _load_dice(self) -> None:
        self._reader_is_stale = False
        try:
            self._reader: Reader | str = Reader(load_dice(self._order.dice_set))
        except (PiTableError, VisionError) as error:
            self._reader, self._detector = str(error), None
        else:
            if self._detector:
                self._detector.tray.reader = self._reader

    def _detect(self, frame: Frame) -> Throw | None:
        if self._reader_is_stale and not (self._dice_wait or self.status.busy):
            self._load_dice()  # only between throws, since it takes a moment
        if isinstance(self._reader, str):
            return None
        if self._detector is None:
            self._detector = ThrowDetector(TrayReader(self._reader), self._region)
            self._matcher = RollMatcher()
            self._matcher.expect(self._order.count)
        self._matcher.cup = self._order.settings.cup
        state = self._detector.see(frame)
        return self._matcher.update(state) if state else None

    def _status_at(self, frame: Frame, small: Image) -> m.CameraStatus:
        if self._detector is None:
            return m.CameraStatus(m.CameraState.FAILED, str(self._reader), self._name)
        busy, flaw = self._detector.busy, self._detector.flaw
        advice = self._advice(frame, small, busy)
        return m.CameraStatus(m.CameraState.WATCHING, "", self._name, busy, flaw, advice, frame.at)

    def _reported(self, throw: Throw | None, frame: Frame) -> Iterator[m.Report]:
        if throw is not None:
            self._die_widths = [die.size for die in throw.dice] or self._die_widths
            self._dice_wait = throw.verdict not in (Verdict.SURE, Verdict.WITHDRAWN)
            order, tray = self._order, crop(frame.image, self._region)[2]
            # A throw's picture is stored, so it never shows more than the tray.
            jpeg = b"" if order.whole_picture else _jpeg(tray)
            yield m.ThrowSeen(throw, jpeg, _size(tray), order.revision, order.dice_set)

    def _tray_size(self) -> tuple[int, int]:
        left, top, right, bottom = bounds(self._size, self._region)
        return right - left, bottom - top

    def _shrunk(self, frame: Frame) -> Image:
        width, height = self._tray_size()
        scale = min(1.0, (PREVIEW_WIDTH if self._previews else 64) / max(width, height))
        return frame.part(self._region, (math.ceil(width * scale), math.ceil(height * scale)))

    def _preview(self, frame: Frame, small: Image) -> Iterator[m.Report]:
        if self._previews and frame.at - self._previewed_at >= PREVIEW_GAP:
            self._previewed_at = frame.at
            pixels = cv2.cvtColor(small, cv2.COLOR_BGR2RGB).tobytes()
            yield m.Preview(pixels, _size(small), self._tray_size())

    def _advice(self, frame: Frame, small: Image, busy: bool) -> tuple[Flaw, ...]:
        """Judging the view is costly, so one that has not changed is not judged again."""
        self._busy_at = frame.at if busy else self._busy_at
        is_stale = self._order.whole_picture or self._busy_at > self._advised_at
        gap = ADVICE_GAP if is_stale and not busy else SLOW_ADVICE_GAP
        if not self._previews or frame.at - self._advised_at < gap:
            return self.status.advice
        brightness = sum(cv2.mean(small))
        if not is_stale and math.isclose(brightness, self._brightness, rel_tol=SAME_LIGHT):
            return self.status.advice
        self._advised_at, self._brightness = frame.at, brightness
        return judge_view(frame.image, self._region, self._die_widths).flaws

    def _blind(self, at: float, why: str, flaw: Flaw | None) -> list[m.Report]:
        since = self._blind_since = at if self._blind_since is None else self._blind_since
        self.blind_seconds = at - since
        if self.blind_seconds < BLIND_REPORT:
            return []
        self._frame = None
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
