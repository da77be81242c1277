"""One camera's view over time: its footage, its empty tray, and the dice that lie in it."""

import statistics
from dataclasses import replace

import cv2

from vision.frames import Frame, View
from vision.reading.findings import PLAIN, Finding
from vision.reading.geometry import Outline
from vision.reading.reader import Reader
from vision.results import Die, Doubt, Region
from vision.watching.arrival import arrivals, lies_in_both
from vision.watching.backdrop import DIE_RADIUS, without_dice
from vision.watching.footage import Footage, Shot
from vision.watching.hands import find_hands
from vision.watching.leaning import Leaning
from vision.watching.motion import MIN_MOVING, Motion, in_motion, stirs
from vision.watching.sight import Sight
from vision.watching.tray import Track, Tray

GUESSED_WIDTH = 1 / 12  # of the view's shorter side, for a die, until one has been seen
AFTERMATH = 0.2  # seconds of stillness that are kept in the footage
COCKED = 0.4  # sine of a die's lean; lowering it troubles flat dice under a wide lens


class Scene:
    def __init__(self, reader: Reader, region: Region | None, frame: Frame) -> None:
        self.reader, self._region, self._frame = reader, region, frame
        self._view = View.of(frame.image, region)
        self._footage = Footage(Shot(self._view.picture, frame.at))
        self._known_width: float | None = None
        self._read: Shot | None = None  # in which the dice were last found
        self.motion, self.sight = Motion(), Sight()
        self.leaning = Leaning(max(frame.image.shape))
        # What lies there at first may be dice or a cloth's pattern. It stays in the backdrop,
        # which hides it from the reader, until it is moved.
        self._first = reader.inspect(self._view.picture).findings
        self.tray = Tray(self._first)
        self.looked_at = frame.at
        self._empty = self._view.picture.copy()
        self._backdrop = Shot(self._empty, frame.at)

    @property
    def learnt_at(self) -> float:
        return self._backdrop.at

    def is_dozing(self, frame: Frame) -> bool:
        """Nothing has happened of late, and at a glance this frame shows nothing new."""
        uneventful = self.learnt_at > max(self.motion.moved_at, self.sight.swung_at)
        return uneventful and not stirs(frame.image, self._frame.image)

    def continues_with(self, frame: Frame) -> bool:
        return frame.at >= self._frame.at and frame.image.shape == self._frame.image.shape

    def see(self, frame: Frame) -> bool:
        """False if the frame shows nothing of the present."""
        view = View.of(frame.image, self._region)
        shot, last = Shot(view.picture, frame.at), self._footage.now
        if not self.sight.see(shot) or self.motion.is_stall(shot, last):
            return False
        self._frame, self._view = frame, view
        self.motion.see(shot, last, self._backdrop, self._die_width)
        self._footage.add(shot, keep_last=last.at - self.motion.moved_at <= AFTERMATH)
        return True

    def look(self, rest: float, any_size: bool = False) -> bool:
        """Reads the tray and follows its dice. False if one has not lain still for `rest`."""
        now, size = self._footage.now, None if any_size else self._known_width
        self.looked_at = now.at
        if self.tray.is_at_peace and self._read and not in_motion(now.changed_since(self._read)):
            return True
        dice = self.reader.inspect(self._view.picture, self._empty, size=size).findings
        # What has not changed for as long as the footage shows is no hand, but a stale backdrop.
        foreign = now.changed_since(self._backdrop) & now.changed_since(self._footage.shots[0])
        width = statistics.median([die.top.outline.size for die in dice] or [self._die_width])
        hands = find_hands(foreign, width / now.shrink)

        def is_in_hand(outline: Outline) -> bool:
            return bool(now.round_die(hands, outline, 0.3).any())

        new = [die for die in self.tray.newcomers(dice) if not is_in_hand(die.top.outline)]
        ways = arrivals([die.top.outline for die in new], self._footage, rest)
        if ways is None:
            return False
        dice += [die for die in self._first if lies_in_both(die.top.outline, now, self._backdrop)]
        self.tray.update(dice, dict(zip(new, ways, strict=True)), is_in_hand, now.at)
        self._read = now
        self._first = [track.die for track in self.tray.tracks if track.die in self._first]
        for die in new:
            if not die.doubt:
                self.leaning.note(die.top.outline)
                self._known_width = width
        return True

    def review_sight(self) -> None:
        """Looks for a cause, if a die is in doubt or something new lies there that is no die."""
        now = self._footage.now
        unexplained = now.changed_since(self._backdrop)
        outlines = [die.top.outline for die in self._dice if die.p_die > PLAIN]
        for outline in outlines:
            now.round_die(unexplained, outline, 1.5 * DIE_RADIUS)[:] = 0
        _, _, blobs, _ = cv2.connectedComponentsWithStats(unexplained)
        things = [max(blob[2:4]) * now.shrink for blob in blobs[1:] if blob[4] >= MIN_MOVING]
        widths = [outline.size for outline in outlines]
        if things and not widths and not self._known_width:
            widths = [max(things)]  # the dice may be too small to be found at all
        doubted = any(die.doubt for die in self._dice)
        self.sight.review(self._view.picture, widths, troubled=doubted or bool(things))

    def learn_backdrop(self) -> None:
        outlines = [die.top.outline for die in self._dice]
        self._empty = without_dice(self._view.picture, outlines, self._empty)
        self._backdrop = Shot(self._empty, self._frame.at)

    def die(self, track: Track) -> Die:
        die, lean = track.die.placed(self._view), self.leaning.lean(track.outline)
        return replace(die, doubt=Doubt.COCKED) if lean > COCKED else die

    @property
    def _dice(self) -> list[Finding]:
        """Those that are no part of the backdrop."""
        return [track.die for track in self.tray.tracks if track.die not in self._first]

    @property
    def _die_width(self) -> float:
        return self._known_width or GUESSED_WIDTH * min(self._view.picture.shape[:2])
